import { grants } from "@proctor/db/identity";
import { changes, replays } from "@proctor/db/sessions";
import { newTenant, signedInVisitor } from "@proctor/testkit";
import { expect, test } from "vitest";
import { fingerprint } from "./replay.ts";

const draft = {
  suite: "Cart",
  title: "An empty cart cannot be checked out",
  steps: [{ action: "Open the cart", expected: 'The "Check out" button is disabled' }],
};

async function setUp() {
  const tenant = await newTenant();
  await tenant.lead.call("create_suite", { path: "Cart" });
  return { tenant, agent: await tenant.agent() };
}

test("identical writes sent at once have one effect and spend one write", async () => {
  const { agent } = await setUp();
  const reordered = Object.fromEntries(Object.entries(draft).reverse());

  const answers = await Promise.all(
    [draft, reordered, draft, reordered].map((input) => agent.call("draft_case", input)),
  );

  expect(answers.map(({ key }) => key)).toEqual(["D-1", "D-1", "D-1", "D-1"]);
  expect(answers.filter(({ replayed }) => replayed)).toHaveLength(3);
  expect((await agent.call("get_project")).session.left).toEqual({
    reads: 4996,
    writes: 39,
    results: 1000,
  });
});

test("a write runs again once its first effect no longer stands", async () => {
  const { tenant, agent } = await setUp();
  await agent.call("draft_case", draft);
  await tenant.lead.call("review_drafts", {
    decisions: [{ draft: "D-1", verdict: "reject", comment: "Not now" }],
  });

  const again = await agent.call("draft_case", draft);
  expect(again.key).toBe("D-2");
  expect(again.replayed).toBeUndefined();
});

test("a stopped session still learns that its last write went through", async () => {
  const { tenant, agent } = await setUp();
  await tenant.lead.call("set_policy", { budgets: { writes: 1 } });
  await agent.call("draft_case", draft);
  await agent.refusal("withdraw_draft", { key: "D-1" });

  expect(await agent.call("draft_case", draft)).toMatchObject({ key: "D-1", replayed: true });
});

test("an idempotency key repeats its answer, for its own grant and input only", async () => {
  const { tenant } = await setUp();
  const headers = { "idempotency-key": "k-1" };
  const first = await tenant.lead.call("create_case", draft, headers);

  expect(await tenant.lead.call("create_case", draft, headers)).toEqual({
    ...first,
    replayed: true,
  });
  expect(
    await tenant.lead.refusal("create_case", { ...draft, title: "Other" }, headers),
  ).toMatchObject({
    code: "invalid_input",
    message: expect.stringContaining("Idempotency-Key"),
  });
  const colleague = await tenant.member("lead");
  expect((await colleague.call("create_case", { ...draft, title: "Other" }, headers)).key).toBe(
    "TC-2",
  );
});

test("a token is never shown a second time", async () => {
  const { lead } = await newTenant();
  const request = ["create_token", { label: "once", scopes: ["read"] }, { "idempotency-key": "k" }];
  await lead.call(...request);

  expect((await lead.refusal(...request)).code).toBe("duplicate");
  expect((await lead.call("list_tokens")).tokens).toHaveLength(1);
});

test("an idempotency key holds even when its first use was itself a replay", async () => {
  const { agent } = await setUp();
  const headers = { "idempotency-key": "k" };
  await agent.call("draft_case", draft);
  await agent.call("draft_case", draft, headers);
  await agent.call("withdraw_draft", { key: "D-1" });

  expect(await agent.call("draft_case", draft, headers)).toMatchObject({
    key: "D-1",
    replayed: true,
  });
});

test("what is kept for an idempotency key cannot confirm a guess at a password", async () => {
  const tenant = await newTenant();
  const visitor = await signedInVisitor(tenant);
  const input = { password: "correct horse battery" };
  await visitor.post(`/api/v1/${tenant.org.key}/set_password`, input, { "idempotency-key": "k" });

  const db = tenant.gateway.database.reader({ orgId: tenant.org.id });
  const guesses = (await db.select().from(grants)).map(({ id }) =>
    fingerprint([id, undefined], "set_password", input),
  );
  const kept = await db.select().from(replays);
  expect(kept).toMatchObject([{ answer: null }]);
  expect(guesses).not.toContain(kept[0].call);
});

test("work that was begun for a replay leaves no number, journal entry or event behind", async () => {
  const { tenant, agent } = await setUp();
  await agent.call("draft_case", draft);
  await agent.call("draft_case", draft);
  await agent.call("withdraw_draft", { key: "D-1" });
  await agent.call("draft_case", draft);

  const { events } = await tenant.lead.call("search_audit", { tool: "draft_case" });
  expect(events.map(({ changed, replayed }) => replayed || changed)).toEqual([
    ["D-2"],
    true,
    ["D-1"],
  ]);
  const journal = await tenant.transaction((db) => db.select().from(changes).orderBy(changes.id));
  expect(journal.map(({ key }) => key)).toEqual(["D-1", "D-1", "D-2"]);
});
