import type { Project, TenantDb } from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import type { Outcome } from "@proctor/db/runs";
import { groupBy } from "../group-by.ts";
import { standsForItem } from "../results/output.ts";
import { ofPinnedVersion } from "../runs/item-details.ts";
import {
  readFailures,
  readUntitledFailures,
  testTitle,
  type RunFailure,
  type UntitledFailure,
} from "./failures.ts";

/** What a run says of one thing that it tests: a case, or a CI test that none of its cases covers. */
export interface Standing<Failure = UntitledFailure> {
  /** The same in every run. */
  identity: string | number;
  run: number;
  caseNumber: number | null;
  configuration: string;
  /** A CI test always has one. */
  title?: string;
  outcome: Outcome;
  flaky: boolean;
  unverified: boolean;
  /** In milliseconds, or 0 if it has no result. */
  reportedAt: number;
  failures: readonly Failure[];
}

/** With all that a reader is shown. */
export interface Tested extends Standing<RunFailure> {
  title: string;
  suite: string;
  status: string;
  durationSeconds: number | null;
  /** What its reporter said of a failed or blocked case. */
  note: string | null;
}

const NO_FAILURES: readonly never[] = [];

/** A number where it can be: a release has tens of thousands, and a string costs far more. */
const caseIdentity = (number: number, configuration: string) =>
  configuration === "" ? number : `${number} ${configuration}`;
const milliseconds = (time: string) => `coalesce(date_part('epoch', ${time}) * 1000, 0)`;

interface Columns {
  alike: { configuration: string; outcome: Outcome; cases: number[]; times: number[] }[];
  marks: { number: number; configuration: string; flaky: boolean; unverified: boolean }[];
}

// In columns, because a row for each item would take several times as long to send and to parse.
const itemColumns = statement<Columns, [run: number]>(`
  select
    to_json(array(select alike from (
      select configuration, outcome, array_agg(case_number) as cases,
        array_agg(${milliseconds("reported_at")}::bigint) as times
      from run_items where run = $1 group by 1, 2) alike)) as alike,
    to_json(array(select marked from (
      select case_number as number, configuration, flaky, unverified from results result
      where run = $1 and (unverified or flaky) and sequence = (
        select item.result from run_items item
        where (item.run, item.case_number, item.configuration)
          = ($1, result.case_number, result.configuration))) marked)) as marks`);

async function readItems(db: TenantDb, run: number): Promise<Standing[]> {
  const { alike, marks } = onlyRow(await itemColumns(db, run));
  const marked = new Map(marks.map((one) => [caseIdentity(one.number, one.configuration), one]));
  const items: Standing[] = [];
  for (const { configuration, outcome, cases, times } of alike) {
    cases.forEach((caseNumber, index) => {
      const identity = caseIdentity(caseNumber, configuration);
      const mark = marked.get(identity);
      items.push({
        identity,
        run,
        caseNumber,
        configuration,
        outcome,
        flaky: mark?.flaky ?? false,
        unverified: mark?.unverified ?? false,
        reportedAt: times[index] ?? 0,
        failures: NO_FAILURES,
      });
    });
  }
  return items;
}

type Row = Omit<Tested, "failures">;

const describedItems = statement<Row & { caseNumber: number }, [run: number]>(`
  select item.case_number as identity, item.outcome,
    coalesce(result.flaky, false) as flaky, coalesce(result.unverified, false) as unverified,
    ${milliseconds("item.reported_at")} as "reportedAt",
    item.run, item.case_number as "caseNumber", ${ofPinnedVersion("content->>'title'")} as title,
    suite.path as suite,
    item.configuration, item.status,
    result.duration_seconds as "durationSeconds",
    case when item.outcome in ('failed', 'blocked') then concat_ws(E'\\n', (
      select string_agg('Step ' || (step->>'step') || ': ' || (step->>'note'), E'\\n')
      from jsonb_array_elements(result.steps) step where step->>'outcome' = item.outcome
    ), result.notes) end as note
  from run_items item left join lateral (
    select * from results result where ${standsForItem} limit 1
  ) result on true
  left join lateral (select path from suites where number = item.suite limit 1) suite on true
  where item.run = $1 order by item.position`);

async function describeItems(db: TenantDb, run: number): Promise<Row[]> {
  const items = await describedItems(db, run);
  for (const item of items) item.identity = caseIdentity(item.caseNumber, item.configuration);
  return items;
}

const standingTests = `
  ci_reports file, lateral (
    select * from ci_tests where run = $1 and report = file.number and retried_in is null offset 0
  ) test
  where file.run = $1`;

// A run nearly always holds every case that its tests matched. Asking so once spares a look-up each.
const uncoveredTests = statement<Row & { key: string }, [run: number]>(`
  select 'test ' || test.identity || ' ' || file.configuration as identity,
    test.run, null as "caseNumber", ${testTitle} as title,
    'R-' || test.run || '/' || test.report || '.' || test.place as key, '' as suite,
    file.configuration, test.status, test.status as outcome,
    ${milliseconds("file.created_at")} as "reportedAt",
    test.flaky, false as unverified, test.duration_ms::float8 / 1000 as "durationSeconds",
    null as note
  from ${standingTests} and case
    when cardinality(test.cases) = 0 then true
    when not exists (
      select unnest(test.cases), file.configuration from ${standingTests}
      except select case_number, configuration from run_items where run = $1) then false
    else not exists (
      select from unnest(test.cases) matched, lateral (
        select from run_items
        where run = $1 and case_number = matched and configuration = file.configuration limit 1
      ) item offset 0) end
  order by test.report, test.place`);

/** In the run's order, with CI's tests last. */
export async function readOutcomes(db: TenantDb, project: Project, run: number): Promise<Tested[]> {
  return withFailures(
    ...(await Promise.all([
      describeItems(db, run),
      uncoveredTests(db, run),
      readFailures(db, project, run),
    ])),
  );
}

/** All that a verdict needs, in no order, without reading a case or an ordinary result. */
export async function readStandings(
  db: TenantDb,
  project: Project,
  run: number,
  { failures } = { failures: true },
): Promise<Standing[]> {
  return withFailures(
    ...(await Promise.all([
      readItems(db, run),
      uncoveredTests(db, run),
      failures ? readUntitledFailures(db, project, run) : [],
    ])),
  );
}

function withFailures<Item extends Omit<Standing, "failures">, Failure extends UntitledFailure>(
  items: Item[],
  tests: (Row & { key: string })[],
  failures: Failure[],
) {
  const byKey = groupBy(failures, ({ key }) => key);
  const byCase = groupBy(
    failures.flatMap((failure) => failure.cases.map((number) => ({ number, failure }))),
    ({ number, failure }) => caseIdentity(number, failure.configuration),
  );
  // In place: copying each of 100,000 rows would hold up other calls.
  const found = items as (Item & { failures: readonly Failure[] })[];
  for (const item of found) {
    const own = item.outcome === "failed" ? byCase.get(item.identity) : undefined;
    item.failures = own?.map(({ failure }) => failure) ?? NO_FAILURES;
  }
  return [
    ...found,
    ...tests.map((test) => Object.assign(test, { failures: byKey.get(test.key) ?? NO_FAILURES })),
  ];
}
