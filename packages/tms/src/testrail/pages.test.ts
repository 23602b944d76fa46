import { besideTestRail } from "@proctor/testkit/testrail";
import { expect, test } from "vitest";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const steps = [{ content: "Pay", expected: "Paid" }];

test("every list is read to its last page", async () => {
  const { lead, data, connect, sync } = await besideTestRail({ suiteMode: 3, pageSize: 1 });
  const shared = times(3, (n) =>
    data.add(data.sharedSteps, { title: `Set ${n}`, custom_steps_separated: steps }),
  );
  const suites = times(3, (n) => data.addSuite(`Suite ${n}`));
  const sections = times(3, (n) => data.addSection(suites[2], `Section ${n}`));
  const cases = times(3, (n) =>
    data.addCase(sections[2], {
      title: `Case ${n}`,
      custom_steps_separated: [{ shared_step_id: shared[n].id }],
    }),
  );
  times(3, (n) => data.add(data.milestones, { name: `Release ${n}` }));
  const plans = times(3, (n) => data.add(data.plans, { name: `Plan ${n}` }));
  const runs = times(6, (n) => data.addRun(cases, { name: `Run ${n}`, plan_id: plans[n]?.id }));
  for (const run of runs) {
    for (const { id } of cases) data.addResult(run, { case_id: id, status_id: 5, created_by: 2 });
  }
  for (const owner of [`case/${cases[2].id}`, `run/${runs[5].id}`, `plan/${plans[2].id}`]) {
    times(3, (n) => data.addAttachment(owner, `${n}.txt`, owner));
  }
  await connect();

  const { counts } = await sync();
  expect(counts).toMatchObject({ cases: 3, runs: 6, results: 18, attachments: 9, problems: 0 });
  expect((await lead.call("list_releases", {})).releases).toHaveLength(3);
  expect(await lead.call("get_case", { key: `C${cases[2].id}` })).toMatchObject({
    suite: "Suite 2 > Section 2",
    steps: [{ action: "Pay" }],
  });
  const { result } = await lead.call("get_run_item", { run: "R-6", case: "TC-3" });
  expect(result.notes).toBe("By Contractor in TestRail.");
});

test("600 cases are pulled across an outage, and a run of them is pushed once", async () => {
  const { lead, data, double, section, clock, connect, sync } = await besideTestRail();
  const cases = times(600, (n) => data.addCase(section, { title: `Case ${n}` }));
  const run = data.addRun(cases, { name: "All" });
  for (const { id } of cases.slice(340)) data.addResult(run, { case_id: id, status_id: 1 });
  // Attachments would take a call for each case, so they meet a maintenance that never ends.
  let isDown = ({ filters }) => filters.get("offset") === "500";
  double.fault = (call) =>
    isDown(call) || call.method.includes("attachments")
      ? { status: 409, retryAfter: 600 }
      : undefined;
  await connect({ push: true });
  expect((await sync()).counts.cases).toBe(500);

  isDown = () => false;
  double.calls.length = 0;
  clock.advance(600_000);
  expect((await sync()).counts).toMatchObject({ cases: 600, results: 260, problems: 0 });
  expect(double.calls.filter(({ method }) => method === "get_cases")).toHaveLength(1);

  const tests = cases.map(({ id }) => ({ name: `C${id}`, status: "failed" }));
  const files = [{ name: "ctrf.json", content: JSON.stringify({ results: { tests } }) }];
  await lead.call("close_run", { key: (await lead.call("report_ci_run", { files })).run });
  const maintenance = double.fault;
  double.fault = (call) =>
    call.method === "add_results_for_cases" && data.results.length === 260 + 400
      ? { status: 502, afterApplying: true }
      : maintenance(call);
  for (let turn = 0; turn < 2; turn++) {
    clock.advance(600_000);
    await sync();
  }
  const pushed = data.resultsOf(data.runs[1]).map(({ test_id: id }) => id);
  expect([data.runs.length, pushed.length, new Set(pushed).size]).toEqual([2, 600, 600]);
  expect((await sync()).counts).toMatchObject({ runs: 2, results: 860, toPush: 0, inDoubt: 0 });
}, 30_000);

test("a page of results that is added between two pages hides no older one", async () => {
  const { data, double, section, connect, sync } = await besideTestRail({ pageSize: 2 });
  const pay = data.addCase(section, { title: "Pay" });
  const run = data.addRun([pay], { name: "Busy" });
  const report = (count) =>
    times(count, () => data.addResult(run, { case_id: pay.id, status_id: 1 }));
  report(4);
  double.fault = ({ method, filters }) => {
    const isSecondPage = method === "get_results_for_run" && filters.has("offset");
    if (isSecondPage && data.results.length === 4) report(2);
  };
  await connect();
  expect((await sync()).counts.results).toBe(4);
  expect((await sync()).counts.results).toBe(6);
});
