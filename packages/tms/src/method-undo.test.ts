import { ciRun, errors, newTenant } from "@proctor/testkit";
import { expect, it } from "vitest";

async function afterASession() {
  const tenant = await newTenant();
  const { lead } = tenant;
  const agent = await tenant.agent();
  const run = await ciRun(lead, { a: errors.refused, b: null });
  await agent.call("draft_design", {
    feature: "Cart",
    uxStates: ["empty"],
    suite: "Cart",
    newSuite: true,
  });
  await agent.call("triage_failure", {
    run,
    failure: "R-1/1.1",
    ticket: "https://github.com/acme/shop/issues/1",
  });
  const diff = "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n";
  const { digest } = await agent.call("propose_fix", {
    title: "Wait",
    rationale: "Too early",
    diff,
    baseline: run,
  });
  await agent.call("propose_knowledge", { kind: "decision", title: "Retries", text: "None." });
  await agent.call("create_report", { run });
  const { id } = (await agent.call("get_project")).session;
  return { lead, agent, run, digest, undo: () => lead.call("undo_session", { id }) };
}

it("takes back all that an agent designed, triaged, proposed and reported", async () => {
  const { lead, run, undo } = await afterASession();
  expect((await undo()).kept).toEqual([]);
  expect((await lead.call("list_drafts", { state: "open" })).drafts).toEqual([]);
  expect(await lead.call("get_defect", { key: "DEF-1" })).toMatchObject({
    state: "withdrawn",
    links: [],
  });
  expect((await lead.call("list_problems", { run })).problems).toMatchObject([{ untriaged: 1 }]);
  expect((await lead.call("list_fixes")).fixes).toEqual([]);
  expect((await lead.call("list_knowledge", { state: "proposed" })).entries).toEqual([]);
  expect((await lead.call("list_reports")).reports).toEqual([]);
});

it("keeps what a person has since changed, approved or signed", async () => {
  const { lead, agent, digest, undo } = await afterASession();
  await lead.call("update_defect", { key: "DEF-1", expectedVersion: 1, severity: "critical" });
  await lead.call("review_fix", { key: "FIX-1", verdict: "approve" });
  await agent.call("verify_fix", { key: "FIX-1", digest, command: "npm test", exitCode: 0 });
  await lead.call("review_knowledge", { key: "K-1", verdict: "approve" });
  await lead.call("sign_report", { key: "REP-1", decision: "reject" });
  const { kept } = await undo();
  expect([...new Set(kept.map(({ key }) => key))].sort()).toEqual([
    "DEF-1",
    "FIX-1",
    "K-1",
    "REP-1",
  ]);
  expect(await lead.call("get_defect", { key: "DEF-1" })).toMatchObject({ failureCount: 1 });
  expect(await lead.call("get_fix", { key: "FIX-1" })).toMatchObject({
    state: "approved",
    verifications: [],
  });
});

it("keeps a defect that a person has linked a ticket or attached a file to", async () => {
  for (const [tool, input] of [
    ["add_link", { url: "https://github.com/acme/shop/issues/2" }],
    ["add_attachment", { name: "log.txt", text: "Refused" }],
  ]) {
    const { lead, run, undo } = await afterASession();
    await lead.call(tool, { key: "DEF-1", ...input });
    expect((await undo()).kept).toMatchObject([{ key: "DEF-1" }]);
    expect((await lead.call("get_verdict", { run })).reasons).toContainEqual({
      effect: "no_go",
      text: "Open critical or high defects: DEF-1.",
    });
  }
});
