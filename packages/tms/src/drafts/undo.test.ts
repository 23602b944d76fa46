import { changes } from "@proctor/db/sessions";
import { sampleTenant } from "@proctor/testkit";
import { desc, eq } from "drizzle-orm";
import { expect, it } from "vitest";
import { caseOperations } from "../cases/operations.ts";
import { draftOperations } from "./operations.ts";

const kinds = [...caseOperations, ...draftOperations].flatMap(({ undo }) => undo ?? []);

const draftOf = (title) => ({
  suite: "Checkout",
  title,
  steps: [{ action: `Try ${title}`, expected: "The total is $2.00" }],
});
const retitle = (key, title, expectedVersion = 1) => ({
  key,
  expectedVersion,
  title,
  reason: "Why",
});

/** Takes back the agent's journal, newest first, and gives the keys that had to stay. */
async function undo(tenant, agent) {
  const { session } = await agent.call("get_project");
  const author = { personId: tenant.lead.person.id, via: "person", sessionId: null, client: null };
  return tenant.transaction(async (db) => {
    const journal = await db
      .select()
      .from(changes)
      .where(eq(changes.sessionId, session.id))
      .orderBy(desc(changes.id));
    const kept = [];
    for (const { kind, key, detail } of journal) {
      const context = { db, author, now: tenant.clock.now() };
      if (await kinds.find((known) => known.kind === kind).undo(context, key, detail))
        kept.push(key);
    }
    return kept;
  });
}

it("withdraws a session's drafts, but not those that a person has taken up", async () => {
  const tenant = await sampleTenant();
  const agent = await tenant.agent();
  for (const title of ["Gifts", "Vouchers", "Invoices", "Refunds"])
    await agent.call("draft_case", draftOf(title));
  await agent.call("propose_edit", retitle("D-1", "Gift wrap"));
  await agent.call("withdraw_draft", { key: "D-4" });
  const decisions = [
    { draft: "D-2", verdict: "promote" },
    { draft: "D-3", verdict: "request_changes", comment: "Say more." },
  ];
  await tenant.lead.call("review_drafts", { decisions });

  expect(await undo(tenant, agent)).toEqual(["D-3", "D-2"]);
  const { drafts } = await tenant.lead.call("list_drafts");
  expect(drafts.map(({ state }) => state)).toEqual([
    "withdrawn",
    "changes_requested",
    "promoted",
    "withdrawn",
  ]);
  expect((await tenant.lead.call("search_cases", { query: "gifts refunds" })).total).toBe(0);
});

it("puts back an earlier session's draft that this one revised, tried and withdrew", async () => {
  const tenant = await sampleTenant();
  await (await tenant.agent()).call("draft_case", draftOf("Gifts"));
  const before = await tenant.lead.call("get_draft", { key: "D-1" });
  const agent = await tenant.agent();
  await agent.call("propose_edit", retitle("D-1", "Spoiled"));
  await agent.call("report_trial", { key: "D-1", steps: [{ step: 1, status: "passed" }] });
  await agent.call("withdraw_draft", { key: "D-1" });

  expect(await undo(tenant, agent)).toEqual([]);
  expect(await tenant.lead.call("get_draft", { key: "D-1" })).toEqual({ ...before, version: 3 });
});

it("restores approved bulk changes, except where a person has edited since", async () => {
  const tenant = await sampleTenant();
  const { lead } = tenant;
  await lead.call("set_policy", {
    tools: { bulk_update_cases: "approve", archive_cases: "approve" },
  });
  const agent = await tenant.agent({ scopes: ["read", "critical"] });
  const approved = async (tool, input) => {
    const { approval } = await agent.refusal(tool, input);
    await lead.call("decide_approval", { id: approval, verdict: "approve" });
    await agent.call(tool, input);
  };
  const keys = ["TC-1", "TC-2"];
  await approved("bulk_update_cases", { keys, priority: "low" });
  await approved("bulk_update_cases", { keys, suite: "Catalogue" });
  await approved("archive_cases", { keys: ["TC-1"] });
  await lead.call("update_case", { key: "TC-2", expectedVersion: 3, title: "Mine" });

  expect(await undo(tenant, agent)).toEqual(["TC-2", "TC-2"]);
  expect((await lead.call("search_cases", { query: "TC-1" })).cases).toMatchObject([
    { suite: "Account", priority: "critical" },
  ]);
  expect(await lead.call("get_case", { key: "TC-2" })).toMatchObject({ title: "Mine", version: 4 });
});

it("leaves a revised draft in its suite, which has been renamed since", async () => {
  const tenant = await sampleTenant();
  await (await tenant.agent()).call("draft_case", draftOf("Gifts"));
  const agent = await tenant.agent();
  await agent.call("propose_edit", retitle("D-1", "Spoiled"));
  await tenant.lead.call("move_suite", { suite: "Checkout", path: "Till" });

  expect(await undo(tenant, agent)).toEqual([]);
  expect(await tenant.lead.call("get_draft", { key: "D-1" })).toMatchObject({
    title: "Gifts",
    suite: "Till",
  });
});
