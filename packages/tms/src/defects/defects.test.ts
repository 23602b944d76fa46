import { ciRun, errors, tenantWithCases } from "@proctor/testkit";
import { expect, it } from "vitest";

const tests = {
  "TC-1": errors.missingTable,
  second: errors.missingTable,
  "TC-2": errors.assertion,
};

async function setUp() {
  const tenant = await tenantWithCases([{}, {}, {}]);
  return {
    ...tenant,
    agent: await tenant.agent(),
    run: await ciRun(tenant.lead, tests),
    newAgent: tenant.agent,
  };
}

it("opens one defect for a cause, links its failures and ticket, and finds it in the next run", async () => {
  const { lead, agent, run } = await setUp();
  const triage = { run, failure: "TC-1", ticket: "https://github.com/acme/shop/issues/34" };
  const first = await agent.call("triage_failure", triage);
  expect(first).toMatchObject({
    key: "DEF-1",
    created: true,
    linked: 2,
    links: [{ ticket: "acme/shop#34" }],
  });
  expect(await agent.call("triage_failure", triage)).toMatchObject({ replayed: true });
  expect((await agent.call("list_links", { key: "DEF-1" })).links).toHaveLength(1);

  const next = await ciRun(lead, tests);
  const again = await agent.call("triage_failure", {
    run: next,
    failure: first.signature,
    severity: "low",
  });
  expect(again).toMatchObject({
    key: "DEF-1",
    created: false,
    failureCount: 4,
    severity: first.severity,
  });
  const defect = await agent.call("get_defect", { key: "DEF-1" });
  expect(defect.diagnosis.evidence[0].text).toContain("orders");
  expect(defect.failures.map(({ key }) => key)).toEqual([
    "R-2/1.1",
    "R-2/1.2",
    "R-1/1.1",
    "R-1/1.2",
  ]);
  expect((await agent.call("diagnose_failure", { error: errors.missingTable })).defect).toBe(
    "DEF-1",
  );
  expect((await agent.call("list_problems", { run })).problems).toMatchObject([
    { defects: ["DEF-1"], untriaged: 0 },
    { defects: [], untriaged: 1 },
  ]);
  expect((await agent.refusal("triage_failure", { run, failure: "TC-3" })).code).toBe("not_found");
});

it("opens one defect when several agents triage the same cause at once", async () => {
  const { lead, run, newAgent } = await setUp();
  const agents = await Promise.all([newAgent(), newAgent(), newAgent()]);
  await Promise.all(agents.map((agent) => agent.call("triage_failure", { run, failure: "TC-1" })));
  expect((await lead.call("list_defects", { run })).defects).toMatchObject([{ failureCount: 2 }]);
});

it("opens a recurrence when a fixed cause comes back", async () => {
  const { lead, agent, run } = await setUp();
  await agent.call("triage_failure", { run, failure: "TC-1" });
  await lead.call("update_defect", { key: "DEF-1", expectedVersion: 1, state: "fixed" });
  expect(await lead.call("triage_failure", { run, failure: "TC-1" })).toMatchObject({
    key: "DEF-1",
    linked: 0,
  });
  expect(
    await agent.call("triage_failure", { run: await ciRun(lead, tests), failure: "TC-1" }),
  ).toMatchObject({
    key: "DEF-2",
    recurrenceOf: "DEF-1",
  });
  const stale = { key: "DEF-1", expectedVersion: 1, state: "closed" };
  expect((await lead.refusal("update_defect", stale)).code).toBe("version_conflict");
});

it("lets only a lead excuse a failure", async () => {
  const { lead, agent, run, member } = await setUp();
  await agent.call("triage_failure", { run, failure: "TC-1" });
  const defer = {
    key: "DEF-1",
    expectedVersion: 1,
    state: "deferred",
    resolution: "Behind a flag",
  };
  const tester = await member("tester");
  for (const actor of [agent, tester])
    expect((await actor.refusal("update_defect", defer)).code).toBe("forbidden");
  await lead.call("update_defect", defer);
  const hide = { run, failure: "TC-2", defect: "DEF-1" };
  for (const actor of [agent, tester])
    expect((await actor.refusal("triage_failure", hide)).code).toBe("forbidden");
  expect((await lead.call("get_verdict", { run })).decision).toBe("no_go");
  expect(await lead.call("triage_failure", hide)).toMatchObject({ linked: 1 });
});

it("sets one failure apart, and frees it when its defect is withdrawn", async () => {
  const { lead, agent, run } = await setUp();
  expect(
    await agent.call("triage_failure", { run, failure: "R-1/1.2", alone: true }),
  ).toMatchObject({ linked: 1 });
  expect(await agent.call("triage_failure", { run, failure: "TC-1" })).toMatchObject({
    key: "DEF-2",
    linked: 1,
  });
  await lead.call("update_defect", { key: "DEF-1", expectedVersion: 1, state: "withdrawn" });
  expect(await agent.call("triage_failure", { run, failure: "TC-1" })).toMatchObject({
    key: "DEF-2",
    failureCount: 2,
  });
});

it("keeps no secret that a resolution quotes", async () => {
  const { lead } = await setUp();
  const { key } = await lead.call("create_defect", { title: "No sign-in", severity: "low" });
  const fix = { key, expectedVersion: 1, state: "fixed", resolution: "Set password=hunter2secret" };
  expect((await lead.call("update_defect", fix)).resolution).toMatch(/^Set password=(?!hunter)/);
});
