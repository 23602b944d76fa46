import { statement } from "@proctor/db";
import { newTenant, tenantWithCases, undoRunChanges } from "@proctor/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { commitInTurn, TakenBack } from "./write-line.ts";

const CASES = 20;
const keys = Array.from({ length: CASES }, (_, index) => `TC-${index + 1}`);

const stored = statement(`
  select (select count(*)::int from results) as results,
    (select count(distinct xmin::text)::int from results) as transactions,
    (select count(*)::int from changes where tool = 'report_result') as changes,
    (select sum(results)::int from sessions) as spent,
    (select count(*)::int from audit_events where tool = 'report_result') as events,
    (select count(*)::int from run_items where outcome = 'passed') as passed,
    (select count(*)::int from run_items where outcome = 'failed') as failed`);

const together = statement(
  "select array_agg(case_number) as cases from results group by xmin::text",
);

async function openRun(results = 1_000) {
  // An alias that looks like a key gives one case two subjects.
  const seeds = keys.map((_, index) => ({
    suite: `Area ${index % 3}`,
    aliases: index === 0 ? ["TC-999"] : [],
  }));
  const tenant = await tenantWithCases(seeds);
  await tenant.lead.call("set_policy", { budgets: { results } });
  await tenant.lead.call("create_run", { title: "All", cases: keys });
  const agent = await tenant.agent();
  async function report({ key, status = "passed", notes = "As seen", lastStep = 3 }, by = agent) {
    const steps = [1, 2, lastStep].map((step) => ({ step, status, note: notes }));
    return (await by.post("report_result", { run: "R-1", case: key, steps })).json();
  }
  const counts = async () => (await tenant.transaction(stored))[0];
  return { tenant, agent, report, counts };
}

test("results that wait together share transactions, and each is counted, journalled and undone", async () => {
  const { tenant, agent, report, counts } = await openRun();

  const answers = await Promise.all(keys.map((key) => report({ key })));

  expect(answers.map(({ result }) => result)).toEqual(keys.map((key) => `R-1/${key}/1`));
  const { transactions, ...rest } = await counts();
  expect(transactions).toBeLessThan(CASES);
  const each = { results: CASES, changes: CASES, spent: CASES, events: CASES, passed: CASES };
  expect(rest).toEqual({ ...each, failed: 0 });
  const counted = (await tenant.transaction(together)).map(
    ({ cases }) => new Set(cases.map((number) => answers[number - 1].progress.passed)).size,
  );
  expect(counted.reduce((sum, size) => sum + size)).toBe(CASES);
  expect(await undoRunChanges(tenant, agent)).toEqual([]);
  const { progress } = await tenant.lead.call("get_run", { key: "R-1" });
  expect(progress).toMatchObject({ total: CASES, untested: CASES });
});

test("a budget that ends within a shared transaction is spent to the last result", async () => {
  const { report, counts } = await openRun(7);

  const answers = await Promise.all(keys.map((key) => report({ key })));

  expect(answers.filter(({ code }) => code === "budget_exhausted")).toHaveLength(CASES - 7);
  expect(await counts()).toMatchObject({ results: 7, changes: 7, spent: 7, events: CASES });
});

test("a write that waits too long for a lock takes no other down with it", async () => {
  const { gateway, org } = await newTenant();
  const timeOut = { text: "do $$ begin raise lock_not_available; end $$" };
  const write = (subject, work = async () => "committed") =>
    commitInTurn(gateway.database, { orgId: org.id }, org.id, { subject, work, pay() {} });

  const outcomes = await Promise.allSettled([
    ...["a", "b", "c", "d"].map((subject) => write(subject)),
    write("e", (db) => db.$client.query(timeOut)),
  ]);

  const seen = outcomes.map(({ value, reason }) => value ?? reason.constructor);
  expect(seen).toEqual(["committed", "committed", "committed", TakenBack, TakenBack]);
});

const anyReport = fc.record({
  key: fc.constantFrom(...keys.slice(0, 12), "TC-999", "TC-404"),
  status: fc.constantFrom("passed", "failed"),
  notes: fc.constantFrom("One", "Another"),
  lastStep: fc.constantFrom(3, 3, 3, 3, 3, 9),
  agent: fc.constantFrom(0, 0, 1),
});

test("among good, bad and repeated reports, each has the outcome that it would have alone", async () => {
  const reportsAtOnce = fc.array(anyReport, { minLength: 25, maxLength: 35 });
  const property = fc.asyncProperty(reportsAtOnce, async (reports) => {
    const { tenant, agent, report, counts } = await openRun();
    const agents = [agent, await tenant.agent()];

    const answers = await Promise.all(reports.map((one) => report(one, agents[one.agent])));

    const refusalOf = ({ key, lastStep }) =>
      key === "TC-404" ? "not_found" : lastStep === 9 ? "invalid_input" : undefined;
    expect(answers.map(({ code }) => code)).toEqual(reports.map(refusalOf));
    const results = new Set(answers.flatMap(({ result }) => result ?? [])).size;
    const { passed, failed, ...rest } = await counts();
    const ran = answers.filter(({ result, replayed }) => result && !replayed).length;
    expect(rest).toMatchObject({ results, changes: results, spent: ran, events: reports.length });
    const { progress } = await tenant.lead.call("get_run", { key: "R-1" });
    expect(progress).toMatchObject({ passed, failed, untested: CASES - passed - failed });
  });
  await fc.assert(property, { seed: 8, numRuns: 5 });
});
