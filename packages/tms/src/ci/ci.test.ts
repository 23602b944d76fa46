import { tenantWithCases, undoRunChanges } from "@proctor/testkit";
import pg from "pg";
import { describe, expect, it, onTestFinished, vi } from "vitest";

const bodies = {
  passed: "",
  failed: '<failure message="Expected 3">at cart.js:12</failure>',
  skipped: "<skipped/>",
  flaky: '<flakyFailure message="Timed out"/>',
};

function junit(tests, name = "junit.xml") {
  const cases = Object.entries(tests).map(
    ([test, outcome]) =>
      `<testcase classname="cart" name="${test}" time="0.5">${bodies[outcome] ?? outcome}</testcase>`,
  );
  return { name, content: `<testsuite name="web">${cases.join("")}</testsuite>` };
}

async function setUp(seeds = [{}, { aliases: ["C20"] }, {}]) {
  const tenant = await tenantWithCases(seeds);
  const ci = await tenant.agent({ scopes: ["ci"] });
  const { lead } = tenant;
  return {
    tenant,
    lead,
    ci,
    upload: (tests, options = {}, by = ci) =>
      by.call("report_ci_run", { files: [junit(tests)], ...options }),
    async statuses(key = "R-1") {
      const { items } = await lead.call("list_run_items", { key });
      return Object.fromEntries(
        items.map((item) => [[item.case, item.configuration].join(" ").trim(), item.status]),
      );
    },
  };
}

describe("recording a report", () => {
  it("matches by key, alias and property, rolls up to the worst, and keeps the rest", async () => {
    const { upload, statuses, lead } = await setUp();
    const answer = await upload({
      "TC-1 adds": "passed",
      "TC-1 removes": "failed",
      test_C20_totals: "flaky",
      ships: '<properties><property name="test_id" value="TC-3"/></properties><skipped/>',
      "TC-99 is nobody's": "failed",
    });
    expect(answer).toMatchObject({
      run: "R-1",
      counts: { total: 5, passed: 2, failed: 2, skipped: 1, flaky: 1 },
      unmatched: 1,
    });
    expect(await statuses()).toEqual({ "TC-1": "failed", "TC-2": "passed", "TC-3": "skipped" });
    const run = await lead.call("get_run", { key: "R-1" });
    expect(run).toMatchObject({ progress: { total: 3, failed: 1 }, tests: { unmatched: 1 } });
    expect(run.items[0].result).toMatchObject({
      notes: "2 tests: 1 passed, 1 failed, 0 skipped\nTC-1 removes: Expected 3",
      durationSeconds: 1,
      author: { via: "ci" },
    });
    expect((await lead.call("get_case", { key: "C20" })).lastResult).toMatchObject({
      flaky: true,
      automated: true,
    });
    expect((await lead.call("list_ci_tests", { run: "R-1", unmatched: true })).tests).toMatchObject(
      [{ name: "TC-99 is nobody's", stack: "at cart.js:12", file: "junit.xml" }],
    );
  });

  it("takes an alias such as TC_001 as itself, and not as TC-1 too", async () => {
    const { upload, statuses } = await setUp([{}, { aliases: ["TC_001"] }, {}]);
    await upload({ TC_001_login: "failed", test_tc_003: "passed" });
    expect(await statuses()).toEqual({ "TC-2": "failed", "TC-3": "passed" });
  });

  it("finds an alias as a function's name spells it, and takes no part of one for a key", async () => {
    const aliases = ["LOGIN_TC_001", "TC_CART_002", "SHOP-T4", "TC-001"];
    const { upload, statuses } = await setUp([
      {},
      ...aliases.map((one) => ({ aliases: [one] })),
      {},
    ]);
    await upload({
      test_LOGIN_TC_001: "failed",
      "TC_CART_002 adds": "passed",
      test_SHOP_T4_pays: "passed",
      test_tc_001: "skipped",
      ships: '<properties><property name="test_id" value="tc-6"/></properties>',
    });
    expect(await statuses()).toEqual({
      "TC-2": "failed",
      "TC-3": "passed",
      "TC-4": "passed",
      "TC-5": "skipped",
      "TC-6": "passed",
    });
  });

  it("lets no agent end CI's run early, or say that it ran for something else", async () => {
    const { upload, tenant, lead } = await setUp();
    const agent = await tenant.agent();
    await lead.call("create_release", { name: "1.0" });
    await upload({ "TC-1": "failed" }, { build: "7", release: "1.0", environment: "prod" });
    for (const [name, input] of [
      ["finish_run", {}],
      ["update_run", { release: null }],
      ["update_run", { environment: "laptop" }],
    ]) {
      expect(await agent.refusal(name, { key: "R-1", ...input })).toMatchObject({
        code: "forbidden",
      });
    }
    await lead.call("create_run", { title: "By hand", cases: ["TC-1"] });
    await agent.call("update_run", { key: "R-2", release: "1.0" });
    await lead.call("report_result", { run: "R-2", case: "TC-1", status: "failed" });
    expect((await agent.refusal("update_run", { key: "R-2", release: null })).code).toBe(
      "forbidden",
    );
    await lead.call("update_run", { key: "R-2", release: null });
  });

  it("reads CTRF, and keeps no secret that a test printed", async () => {
    const { ci, lead } = await setUp();
    const tests = [
      { name: "TC-1", status: "failed", duration: 5, message: "login with password=hunter2secret" },
    ];
    await ci.call("report_ci_run", {
      files: [{ name: "ctrf.json", content: JSON.stringify({ results: { tests } }) }],
    });
    const stored = JSON.stringify([
      await lead.call("list_ci_tests", { run: "R-1" }),
      await lead.call("get_run", { key: "R-1" }),
      await lead.call("search_audit"),
    ]);
    expect(stored).toContain("login with");
    expect(stored).not.toContain("hunter2secret");
  });

  it("counts pending tests apart from skipped ones", async () => {
    const { ci, statuses } = await setUp();
    const tests = ["skipped", "pending", "other"].map((status) => ({
      name: `TC-1 ${status}`,
      status,
    }));
    const files = [{ name: "ctrf.json", content: JSON.stringify({ results: { tests } }) }];
    expect((await ci.call("report_ci_run", { files })).counts).toMatchObject({
      total: 3,
      skipped: 1,
      other: 2,
    });
    expect(await statuses()).toEqual({ "TC-1": "skipped" });
  });

  it("records nothing when one file is broken, and names the place", async () => {
    const { ci, lead } = await setUp();
    const files = [
      junit({ "TC-1": "passed" }),
      { name: "cut.xml", content: "<testsuite>\n<testcase name=" },
    ];
    expect(await ci.refusal("report_ci_run", { files })).toMatchObject({
      code: "invalid_input",
      message: expect.stringMatching(/^cut\.xml, line 2/),
    });
    expect((await lead.call("list_runs")).runs).toEqual([]);
  });
});

describe("shards, repeats and retries", () => {
  it("changes nothing when a report is sent again, by any token or to a closed run", async () => {
    const { upload, lead } = await setUp();
    const first = await upload({ "TC-1": "failed" });
    expect(await upload({ "TC-1": "failed" })).toEqual({ ...first, replayed: true });
    await lead.call("close_run", { key: "R-1" });
    expect(await upload({ "TC-1": "failed" }, {}, lead)).toEqual({
      ...first,
      repeatedFiles: 1,
      results: 0,
    });
    expect((await lead.call("list_results", { case: "TC-1" })).results).toHaveLength(1);
    expect((await upload({ "TC-1": "failed" }, { build: "next" })).run).toBe("R-2");
  });

  it("joins shards that arrive together, where one shard's pass hides no other's failure", async () => {
    const { upload, statuses, lead } = await setUp();
    await Promise.all(
      ["failed", "passed", "passed"].map((outcome, shard) =>
        upload({ "TC-1": outcome, "TC-2": "passed" }, { build: "77", shard: String(shard) }),
      ),
    );
    expect((await lead.call("list_runs", { source: "ci" })).runs).toMatchObject([
      { build: "77", tests: { total: 6, failed: 1, flaky: 0 }, progress: { total: 2 } },
    ]);
    await upload({ "TC-1": "passed" }, { build: "77" });
    expect(await statuses()).toEqual({ "TC-1": "failed", "TC-2": "passed" });
  });

  it("takes a second upload of a shard as a retry, and shows what then passed as flaky", async () => {
    const { upload, statuses, lead } = await setUp();
    const shard = { build: "77", shard: "1" };
    await upload({ "TC-1": "failed", "TC-2": "failed", "TC-3": "passed" }, shard);
    const { counts } = await upload({ "TC-1": "passed", "TC-2": "skipped" }, shard);
    expect(counts).toEqual({ total: 3, passed: 2, failed: 1, skipped: 0, flaky: 1 });
    expect(await statuses()).toEqual({ "TC-1": "passed", "TC-2": "failed", "TC-3": "passed" });
    await upload({ "TC-1": "failed" }, { build: "78" });
    expect(await lead.call("list_automated_cases", { onlyFlaky: true })).toEqual({
      totals: { cases: 3, automated: 3, flaky: 1 },
      cases: [
        {
          key: "TC-1",
          title: "Case 1",
          suite: "Checkout",
          runs: 2,
          failedRuns: 1,
          flakyRuns: 1,
          lastRun: "R-2",
        },
      ],
    });
  });

  it("drops a failure that a retry no longer holds, and passes no case for it", async () => {
    const { upload, statuses, lead, tenant } = await setUp();
    const agent = await tenant.agent({ scopes: ["read", "ci"] });
    const shard = { build: "77", shard: "1" };
    await upload({ "TC-1": "failed", "before all": "failed", "TC-2": "passed" }, shard);
    await upload({ "TC-3": "failed" }, { ...shard, shard: "2" });
    const before = await lead.call("get_run", { key: "R-1" });

    expect(await upload({ "TC-2": "passed" }, shard, agent)).toMatchObject({
      counts: { total: 2, passed: 1, failed: 1 },
      unmatched: 0,
      droppedFailures: 2,
    });
    expect(await statuses()).toEqual({ "TC-1": "untested", "TC-2": "passed", "TC-3": "failed" });
    expect((await lead.call("list_results", { case: "TC-1" })).results[0].notes).toContain("retry");

    expect(await undoRunChanges(tenant, agent)).toEqual([]);
    expect(await lead.call("get_run", { key: "R-1" })).toEqual(before);
    await upload({ "TC-2": "passed" }, shard);
    expect((await upload({ "TC-1": "passed" }, shard)).counts).toMatchObject({ flaky: 1 });
  });

  it("reads none of the earlier attempts into the gateway, however many tests they had", async () => {
    const { upload } = await setUp();
    const shard = { build: "77", shard: "1" };
    const many = Object.fromEntries(Array.from({ length: 900 }, (_, at) => [`t${at}`, "passed"]));
    for (const t0 of ["failed", "passed"]) await upload({ ...many, t0, t1: "failed" }, shard);
    const rowsRead = vi.spyOn(pg.Result.prototype, "parseRow");
    const arraysRead = vi.spyOn(pg.Result.prototype, "_parseRowAsArray");
    onTestFinished(() => void vi.restoreAllMocks());
    const { counts } = await upload({ t0: "passed", t1: "passed", t2: "skipped" }, shard);
    expect(counts).toEqual({ total: 900, passed: 900, failed: 0, skipped: 0, flaky: 2 });
    expect(rowsRead.mock.calls.length + arraysRead.mock.calls.length).toBeLessThan(900);
  });

  it.each([
    ["ran nothing", {}],
    ["skipped all", { "TC-3": "skipped" }],
    ["ran only some of the failures", { "TC-1": "passed" }],
  ])("keeps a failure that is missing from a retry which %s", async (_, retry) => {
    const { upload, statuses } = await setUp();
    const shard = { build: "77", shard: "1" };
    await upload({ "TC-1": "failed", "TC-2": "failed", "TC-3": "passed" }, shard);
    await upload(retry, shard);
    expect(await statuses()).toMatchObject({ "TC-2": "failed", "TC-3": "passed" });
  });

  it("keeps configurations apart within a build", async () => {
    const { upload, statuses, lead } = await setUp();
    await lead.call("set_configurations", {
      configurations: [{ name: "Linux" }, { name: "Windows" }],
    });
    await upload({ "TC-1": "passed" }, { build: "77", configuration: "Linux" });
    await upload({ "TC-1": "failed" }, { build: "77", configuration: "Windows" });
    expect(await statuses()).toEqual({ "TC-1 Linux": "passed", "TC-1 Windows": "failed" });
  });
});

describe("CI beside people and agents", () => {
  it("fills in a planned run without adding to it or replacing a person, and no agent replaces CI", async () => {
    const { upload, statuses, lead, tenant } = await setUp();
    await lead.call("create_run", { title: "Planned", cases: ["TC-1", "TC-2"] });
    await lead.call("report_result", { run: "R-1", case: "TC-1", status: "blocked" });
    const answer = await upload(
      { "TC-1": "passed", "TC-2": "failed", "TC-3": "passed" },
      { run: "R-1" },
    );
    expect(answer.keptPersonResults).toBe(1);
    expect(await statuses()).toEqual({ "TC-1": "blocked", "TC-2": "failed" });
    const steps = [1, 2, 3].map((step) => ({ step, status: "passed" }));
    const refusal = await (
      await tenant.agent()
    ).refusal("report_result", { run: "R-1", case: "TC-2", steps });
    expect(refusal.message).toMatch(/^CI reported TC-2 as failed/);
  });

  it("undoes an agent's upload, which can then be sent afresh", async () => {
    const { upload, statuses, lead, tenant } = await setUp();
    const agent = await tenant.agent({ scopes: ["read", "ci"] });
    const shard = { build: "77", shard: "1" };
    await upload({ "TC-1": "failed" }, shard);
    const before = await lead.call("get_run", { key: "R-1" });
    await upload({ "TC-1": "passed", "TC-2": "passed" }, shard, agent);
    await upload({ "TC-3": "passed" }, {}, agent);
    expect(await undoRunChanges(tenant, agent)).toEqual([]);
    expect(await lead.call("get_run", { key: "R-1" })).toEqual(before);
    expect((await lead.call("list_runs")).runs).toHaveLength(1);
    await upload({ "TC-1": "passed", "TC-2": "passed" }, shard, agent);
    expect(await statuses()).toEqual({ "TC-1": "passed", "TC-2": "passed" });
  });

  it("drafts each unmatched test once, and matches it once the draft is promoted", async () => {
    const { upload, statuses, lead } = await setUp();
    await upload({ "applies a coupon": "passed", "TC-1": "passed" });
    const input = { run: "R-1", suite: "Automated", newSuite: true };
    expect(await lead.call("draft_unmatched_tests", input)).toEqual({
      drafts: [{ key: "D-1", title: "applies a coupon", test: "1.1" }],
      left: 0,
    });
    expect((await lead.call("draft_unmatched_tests", input)).drafts).toEqual([]);
    expect((await upload({ "applies a coupon": "skipped" })).unmatched).toBe(1);
    await lead.call("review_drafts", { decisions: [{ draft: "D-1", verdict: "promote" }] });
    expect((await upload({ "applies a coupon": "failed" })).unmatched).toBe(0);
    expect(await statuses("R-3")).toEqual({ "TC-4": "failed" });
  });
});
