import type { TenantDb } from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import { outcomes } from "@proctor/db/runs";
import { inHalves, middleOf } from "../cases/halves.ts";
import { lastItemSql } from "../results/last-result.ts";
import { fieldOf, noProgress, type RunProgress } from "../runs/progress.ts";

/** Up to here, reading a release's items costs less than searching each case's past for them. */
const MOST_ITEMS_TO_SCAN = 100_000;

export interface Covered {
  key: string;
  title?: string;
  url?: string;
  progress: RunProgress;
  /** In milliseconds, or 0 if none of its cases has passed. */
  lastPassedAt: number;
}

// In each statement $2 is the release whose runs count, or null for all runs.
const runsOfRelease = "any(array(select number from runs where release = $2))";
const inRelease = `($2::int is null or run = ${runsOfRelease})`;
const isVerdict = "outcome not in ('untested', 'in_progress')";
export const hasVerdict = `${isVerdict} and ${inRelease}`;
export const passed = `outcome = 'passed' and ${inRelease}`;
export const isCovering = "archived_at is null and requirements <> '{}'";

/** Read from an index alone. Only a run with configurations needs a look at its other items. */
const latest = (condition: string) => `
  select run, outcome, reported_at from run_items
  where case_number = cases.number and reported_at is not null and ${condition}
  order by reported_at desc, run desc limit 1`;

/** The first letter of each case's outcome: one aggregate costs far less than one for each. */
type Tally = [key: string, initials: string, lastPassedAt: number];
const fieldByInitial = new Map(outcomes.map((outcome) => [outcome[0], fieldOf(outcome)]));

/** By requirement, from a join of `cases` with the `last` verdict of each. */
const talliesOf = (joined: string) => `
  select coalesce(json_agg(json_build_array(key, initials, passed_at)), '[]') as tallies from (
    select key collate "C", string_agg(initial, '') as initials,
      coalesce(date_part('epoch', max(passed_at)) * 1000, 0)::bigint as passed_at
    from (
      select unnest(requirements) as key, initial, passed_at from (
        select requirements,
          case when last.run in (select number from runs where configurations <> '{}')
            then (select outcome from (${lastItemSql("cases.number", hasVerdict)}) item)
            else coalesce(last.outcome, 'untested') end::"char"::text as initial,
          case when last.outcome = 'passed' then last.reported_at
            when last.outcome is not null
            then (select reported_at from (${latest(passed)}) item) end as passed_at
        from ${joined} offset 0
      ) covering
    ) mentions group by 1
  ) tally`;

const casesWhere = (condition: string) =>
  `(select number, requirements from cases where ${isCovering} and ${condition}) cases`;
const withLookUps = (condition: string) =>
  talliesOf(`${casesWhere(condition)} left join lateral (${latest(hasVerdict)}) last on true`);

type Row = { tallies: Tally[] };
const ofOne = statement<Row, [key: string, release: number | null]>(
  withLookUps("$1 = any(requirements)"),
);
const byLookUps = inHalves<Row, [release: number | null]>((isInHalf) =>
  withLookUps(`number ${isInHalf}`),
);
// A full join is never a nested loop, whatever the planner believes about the tenant.
const byScan = inHalves<Row, [release: number | null]>((isInHalf) =>
  talliesOf(`${casesWhere(`number ${isInHalf}`)} full join (
    select distinct on (case_number) case_number, run, outcome, reported_at from run_items
    where run = ${runsOfRelease} and case_number ${isInHalf} and ${isVerdict}
    order by case_number, reported_at desc, run desc
  ) last on case_number = cases.number
  where coalesce(cases.number, 0) > 0`),
);

const survey = statement<{ middle: number; items: number }, [release: number | null]>(`
  select ${middleOf(`cases where ${isCovering}`)} as middle,
    (select coalesce(sum(last_position), 0)::float8 from runs where release = $1) as items`);

async function talliesOfAll(db: TenantDb, release: number | null): Promise<Row[]> {
  const { middle, items } = onlyRow(await survey(db, release));
  const read = release !== null && items <= MOST_ITEMS_TO_SCAN ? byScan : byLookUps;
  return read(db, middle, release);
}

// Nearly in natural order already, which spares the sort most of its slow comparisons.
const selectSaved = statement<
  { saved: [key: string, title: string, url: string | null][] },
  [only: string | null]
>(`
  select to_json(array(
    select array[key, title, url] from requirements where $1::text is null or key = $1
    order by length(key), key collate "C")) as saved`);

const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;

/** Every requirement that is saved or that a case names, or `only` one, in natural order. */
export async function readMatrix(db: TenantDb, release: number | null, only?: string) {
  const [rows, { saved }] = await Promise.all([
    only === undefined ? talliesOfAll(db, release) : ofOne(db, only, release),
    selectSaved(db, only ?? null).then(onlyRow),
  ]);
  const matrix = new Map<string, Covered>();
  for (const [key, title, url] of saved) {
    matrix.set(key, { key, title, url: url ?? undefined, progress: noProgress(), lastPassedAt: 0 });
  }
  for (const [key, initials, lastPassedAt] of rows.flatMap(({ tallies }) => tallies)) {
    if (only !== undefined && key !== only) continue;
    const covered = matrix.get(key) ?? { key, progress: noProgress(), lastPassedAt };
    matrix.set(key, covered);
    covered.lastPassedAt = Math.max(covered.lastPassedAt, lastPassedAt);
    covered.progress.total += initials.length;
    for (const initial of initials) covered.progress[fieldByInitial.get(initial) ?? "untested"]++;
  }
  return [...matrix.values()].sort((a, b) => naturalOrder(a.key, b.key));
}
