import { stepsOf, tenantWithCases } from "@proctor/testkit";
import { describe, expect, it } from "vitest";

const seeds = [
  { steps: stepsOf(1), tags: ["smoke"], preconditions: "Signed in" },
  { steps: stepsOf(1), suite: "Checkout > Payments" },
  { steps: stepsOf(1), suite: "Search", tags: ["smoke"] },
];
const key = "R-1";
const casesOf = ({ items }) => items.map((item) => item.case);

async function withRun(input = {}) {
  const tenant = await tenantWithCases(seeds);
  const agent = await tenant.agent();
  await agent.call("create_run", { title: "Nightly", suites: ["Checkout", "Search"], ...input });
  const report = (number, status, by = agent) =>
    by.call("report_result", { run: key, case: `TC-${number}`, status });
  return { ...tenant, tenant, agent, report };
}

describe("creating a run", () => {
  it("pins the version of each case, and takes more cases later", async () => {
    const { agent, lead } = await withRun({ suites: ["Checkout"], environment: "staging" });
    await lead.call("update_case", {
      key: "TC-1",
      expectedVersion: 1,
      title: "Renamed",
      steps: stepsOf(2),
    });
    expect(await agent.call("update_run", { key, addTags: ["smoke"] })).toMatchObject({
      added: 1,
      progress: { total: 3, untested: 3 },
    });
    const run = await agent.call("get_run", { key });
    expect(casesOf(run)).toEqual(["TC-1", "TC-2", "TC-3"]);
    expect(run).toMatchObject({ state: "open", environment: "staging" });
    expect(run.items[0]).toMatchObject({
      title: "Case 1",
      version: 1,
      latestVersion: 2,
      status: "untested",
      preconditions: "Signed in",
      steps: [{ step: 1, action: "Do thing 1", expected: "The page shows it" }],
    });
  });

  it("refuses an empty selection, a draft, and an assignee who cannot test here", async () => {
    const { agent, tenant } = await withRun();
    const viewer = await tenant.member("viewer");
    for (const input of [
      {},
      { tags: ["none"] },
      { cases: ["D-1"] },
      { cases: ["TC-1"], assignees: [viewer.person.email] },
    ]) {
      expect((await agent.refusal("create_run", { title: "x", ...input })).code).toBe(
        "invalid_input",
      );
    }
    expect((await agent.call("list_runs")).runs).toHaveLength(1);
  });

  it("is replayed only while the run is untouched", async () => {
    const { agent, report } = await withRun();
    const again = () =>
      agent.call("create_run", { title: "Nightly", suites: ["Checkout", "Search"] });
    expect(await again()).toMatchObject({ key, replayed: true });
    await report(1, "passed");
    expect((await again()).key).toBe("R-2");
  });

  it("pages a long run by size for an agent, without losing a case", async () => {
    const tenant = await tenantWithCases(Array(60).fill({ description: "Long. ".repeat(200) }));
    const agent = await tenant.agent();
    await agent.call("create_run", { title: "Long", suites: ["Checkout"] });
    const pages = [await agent.call("get_run", { key })];
    while (pages.at(-1).cursor)
      pages.push(await agent.call("get_run", { key, cursor: pages.at(-1).cursor }));
    const overMcp = await (await agent.mcp()).send("get_run", { key });
    expect(overMcp.structuredContent).toEqual(pages[0]);
    expect(JSON.stringify(overMcp).length).toBeLessThan(40_000);
    expect(pages.flatMap(casesOf)).toEqual(
      Array.from({ length: 60 }, (_, index) => `TC-${index + 1}`),
    );
  });
});

describe("finishing and closing", () => {
  it("stops an agent at the finish and everyone at the close, until a person reopens", async () => {
    const { agent, lead, tenant, report } = await withRun();
    const tester = await tenant.member("tester");
    const finished = await agent.call("finish_run", { key, summary: "All quiet" });
    expect(finished).toMatchObject({ state: "awaiting_signoff", summary: "All quiet" });
    await expect(report(1, "passed")).rejects.toThrow(/^forbidden: .*awaits sign-off/);
    expect((await agent.refusal("finish_run", { key, summary: "Other" })).code).toBe("forbidden");
    await report(1, "failed", tester);
    expect(await lead.call("close_run", { key })).toMatchObject({
      state: "closed",
      closedBy: "admin@example.com",
    });
    await expect(report(2, "passed", lead)).rejects.toThrow(/^forbidden: .*closed/);
    expect((await agent.refusal("update_run", { key, title: "x" })).code).toBe("forbidden");
    expect((await tester.refusal("reopen_run", { key })).code).toBe("forbidden");
    expect((await agent.call("list_runs", { state: "open" })).runs).toEqual([]);
    expect((await lead.call("reopen_run", { key })).closedAt).toBeUndefined();
    expect((await report(2, "passed")).progress).toMatchObject({ passed: 1, failed: 1 });
  });

  it("discards only a run without results", async () => {
    const { lead, report } = await withRun();
    const { result } = await report(1, "passed");
    expect((await lead.refusal("discard_run", { key })).message).toContain("has results");
    await lead.call("retract_result", { key: result });
    await lead.call("discard_run", { key });
    expect((await lead.call("list_runs")).runs).toEqual([]);
  });
});

describe("leading a run", () => {
  it("lists failures first, and by suite", async () => {
    const { lead, report } = await withRun();
    await report(1, "passed");
    await report(3, "failed");
    const listed = await lead.call("list_run_items", { key, failuresFirst: true });
    expect(casesOf(listed)).toEqual(["TC-3", "TC-2", "TC-1"]);
    expect(listed.items[0]).toMatchObject({ title: "Case 3", last: { author: { via: "agent" } } });
    expect(casesOf(await lead.call("list_run_items", { key, suite: "Checkout" }))).toEqual([
      "TC-1",
      "TC-2",
    ]);
  });

  it("polls for just what changed", async () => {
    const { lead, report } = await withRun();
    const { mark } = await lead.call("watch_run", { key });
    await report(2, "failed");
    const next = await lead.call("watch_run", { key, since: mark });
    expect(next).toMatchObject({
      changed: [{ case: "TC-2", status: "failed" }],
      progress: { failed: 1 },
    });
    expect((await lead.call("watch_run", { key, since: next.mark })).changed).toEqual([]);
    expect((await lead.refusal("watch_run", { key, since: "soon" })).code).toBe("invalid_input");
  });

  it("gives each tester their own cases, and the rest to the run's assignees", async () => {
    const { lead, tenant, report } = await withRun({ assignees: ["Admin@example.com"] });
    const tester = await tenant.member("tester");
    const assignee = tester.person.email;
    expect(
      (await lead.call("assign_run_cases", { key, assignee, suites: ["Checkout"] })).assigned,
    ).toBe(2);
    await report(1, "passed", tester);
    expect((await tester.call("list_assignments")).runs).toMatchObject([{ key, left: 1 }]);
    expect((await lead.call("list_assignments")).runs).toMatchObject([{ key, left: 1 }]);
    expect(casesOf(await lead.call("list_run_items", { key, assignee }))).toEqual(["TC-1", "TC-2"]);
    const { notifications } = await tester.call("list_notifications");
    expect(notifications).toMatchObject([{ path: expect.stringMatching(/\/web\/runs\/R-1$/) }]);
  });

  it("removes only cases without a result", async () => {
    const { lead, report } = await withRun();
    await report(1, "passed");
    expect(
      (await lead.refusal("remove_run_cases", { key, cases: ["TC-1", "TC-2"] })).message,
    ).toContain("TC-1");
    expect((await lead.call("remove_run_cases", { key, cases: ["TC-2"] })).progress).toMatchObject({
      total: 2,
      passed: 1,
    });
    await expect(report(2, "passed")).rejects.toThrow(/^not_found: .*update_run/);
  });

  it("lets only a lead override a suite's status, with a reason", async () => {
    const { lead, tenant, report } = await withRun();
    const override = { run: key, suite: "Search", status: "blocked", reason: "The index is down" };
    expect(
      (await (await tenant.member("tester")).refusal("override_suite_status", override)).code,
    ).toBe("forbidden");
    await lead.call("override_suite_status", override);
    expect((await report(3, "passed")).suiteStatus).toBe("blocked");
    await lead.call("override_suite_status", { run: key, suite: "Search", status: null });
    expect(
      (await lead.call("list_run_suites", { key })).suites.map(({ path, status }) => [
        path,
        status,
      ]),
    ).toEqual([
      ["Checkout", "not_started"],
      ["Checkout > Payments", "not_started"],
      ["Search", "completed"],
    ]);
  });
});

describe("configurations", () => {
  it("runs each case once for each, and a pass in one hides no failure in another", async () => {
    const { agent, lead, clock } = await withRun();
    const shown = async () => JSON.stringify((await agent.mcp()).tools);
    expect(await shown()).not.toContain('"configuration":{"type":"string","enum"');
    const configurations = [{ name: "Chrome" }, { name: "Firefox", values: { OS: "Linux" } }];
    await lead.call("set_configurations", { configurations });
    expect(await shown()).toContain('"configuration":{"type":"string","enum":["Chrome","Firefox"]');
    const created = await agent.call("create_run", {
      title: "Browsers",
      tags: ["smoke"],
      configurations: ["Chrome", "Firefox"],
    });
    expect(created.progress.total).toBe(4);
    const report = { run: "R-2", case: "TC-1", status: "failed" };
    expect((await agent.refusal("report_result", report)).message).toContain('"Chrome", "Firefox"');
    await agent.call("report_result", { ...report, configuration: "Chrome" });
    clock.advance(1_000);
    const second = await agent.call("report_result", {
      ...report,
      status: "passed",
      configuration: "Firefox",
    });
    expect(second.progress).toMatchObject({ failed: 1, passed: 1, untested: 2 });
    expect((await agent.call("get_case", { key: "TC-1" })).lastResult).toMatchObject({
      status: "failed",
      configuration: "Chrome",
    });
    const both = ["Chrome", "Firefox"].map((configuration) => ({
      case: "TC-3",
      status: "passed",
      configuration,
    }));
    expect(
      (await lead.call("bulk_report_results", { run: "R-2", results: both })).progress.passed,
    ).toBe(3);
    expect((await lead.refusal("set_configurations", { configurations: [] })).message).toContain(
      "R-2",
    );
  });
});

describe("an agent's critical calls", () => {
  it("show the approver what would change, and lapse when a result changes first", async () => {
    const { lead, tenant, report } = await withRun();
    await lead.call("set_policy", {
      tools: { close_run: "approve", bulk_report_results: "approve" },
    });
    const agent = await tenant.agent({ scopes: ["read", "critical"] });
    async function approve(name, input) {
      expect((await agent.refusal(name, input)).code).toBe("approval_required");
      const [approval] = (await lead.call("list_approvals", { state: "pending" })).approvals;
      await lead.call("decide_approval", { id: approval.id, verdict: "approve" });
      return JSON.stringify(approval);
    }

    const bulk = { run: key, results: [{ case: "TC-1", status: "failed", notes: "No total" }] };
    expect(await approve("bulk_report_results", bulk)).toContain("No total");
    expect((await agent.call("bulk_report_results", bulk)).progress.failed).toBe(1);

    expect(await approve("close_run", { key })).toContain("1 failed, 0 blocked and 2 not finished");
    await report(1, "failed", lead);
    await approve("close_run", { key });
    expect((await agent.call("close_run", { key })).state).toBe("closed");
  });
});

it("asks again to close a run when two cases have traded their results", async () => {
  const { lead, agent: newAgent } = await tenantWithCases([{}, {}]);
  await lead.call("set_policy", { tools: { close_run: "approve" } });
  await lead.call("create_run", { title: "Smoke", suites: ["Checkout"] });
  const report = (caseKey, status) =>
    lead.call("report_result", { run: key, case: caseKey, status });
  await report("TC-1", "failed");
  await report("TC-2", "failed");
  const retest = await report("TC-1", "passed");
  const agent = await newAgent({ scopes: ["critical"] });
  const { approval } = await agent.refusal("close_run", { key });
  await lead.call("decide_approval", { id: approval, verdict: "approve" });

  await lead.call("retract_result", { key: retest.result });
  await report("TC-2", "passed");
  expect((await agent.refusal("close_run", { key })).code).toBe("approval_required");
});
