import type { TenantDb } from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import { LRUCache } from "lru-cache";
import { halves, middleOf } from "../cases/halves.ts";
import { lastItemSql } from "../results/last-result.ts";

/** Up to here, reading a release's items costs less than searching each case's past for them. */
const MOST_ITEMS_TO_SCAN = 100_000;
/** Past either of these, counting everything again costs less than picking out what changed. */
const MOST_CHANGED = { items: 1_000, requirements: 32 };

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
export type Tally = [key: string, initials: string, lastPassedAt: number];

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
const byLookUps = (condition: string) =>
  talliesOf(`${casesWhere(condition)} left join lateral (${latest(hasVerdict)}) last on true`);
// A full join is never a nested loop, whatever the planner believes about the tenant.
const byScan = (isInHalf: string) =>
  talliesOf(`${casesWhere(`number ${isInHalf}`)} full join (
    select distinct on (case_number) case_number, run, outcome, reported_at from run_items
    where run = ${runsOfRelease} and case_number ${isInHalf} and ${isVerdict}
    order by case_number, reported_at desc, run desc
  ) last on case_number = cases.number
  where coalesce(cases.number, 0) > 0`);

const ofOne = statement<{ tallies: Tally[] }, [key: string, release: number | null]>(
  byLookUps("$1 = any(requirements)"),
);

export async function tallyOne(db: TenantDb, release: number | null, key: string) {
  return onlyRow(await ofOne(db, key, release)).tallies.filter(([found]) => found === key);
}

interface Count {
  /** Names all that the tallies rest on but the items: the server, the runs and the cases. */
  stamp: string;
  /** What the count could see, which tells the items that have changed since. */
  snapshot: string;
  tallies: Tally[];
}

const stampSql = (isInHalf: string) => `concat_ws(' ', pg_postmaster_start_time(),
  (select sum(hash_array_extended(array[xmin], number)) from runs), '/',
  (select sum(hash_array_extended(requirements, number)) from cases
    where ${isCovering} and number ${isInHalf}))`;

// The upper bound leaves out the transaction ids of a server that the data was restored from.
const changedSince = (snapshot: string) => `
  select case_number from run_items
  where changed_in >= pg_snapshot_xmin(${snapshot})
    and changed_in < pg_snapshot_xmax(pg_current_snapshot())
    and not pg_visible_in_snapshot(changed_in, ${snapshot})
  order by changed_in limit ${MOST_CHANGED.items + 1}`;

/**
 * Brings an earlier count up to date. `only` lists the requirements that were counted again, or is
 * null if all were. It is one statement, so that the check and the count see the same data.
 */
const recounts = halves.map((isInHalf) =>
  statement<
    Count & { only: string[] | null },
    [middle: number, release: number | null, stamp: string | null, snapshot: string | null]
  >(`
    with changed as materialized (${changedSince("$4::pg_snapshot")}),
    state as materialized (
      select ${stampSql(isInHalf)} as stamp, array(
        select distinct unnest((
          select requirements from cases where number = case_number and ${isCovering}))
        from changed where case_number ${isInHalf}) as keys
    ), stale as materialized (
      select stamp, case when stamp = $3 and cardinality(keys) <= ${MOST_CHANGED.requirements}
        and (select count(*) from changed) <= ${MOST_CHANGED.items} then keys end as keys
      from state)
    select stamp, pg_current_snapshot()::text as snapshot, to_json(keys) as "only", case
      when keys = '{}' then '[]'
      when keys is not null then (${byLookUps(`number ${isInHalf} and requirements && stale.keys`)})
      when (select sum(last_position) from runs where release = $2) <= ${MOST_ITEMS_TO_SCAN}
        then (${byScan(isInHalf)})
      else (${byLookUps(`number ${isInHalf}`)}) end as tallies
    from stale`),
);

const selectMiddle = statement<{ middle: number }, []>(
  `select ${middleOf(`cases where ${isCovering}`)} as middle`,
);

/** About its bytes. A tally grows with the cases that cover its requirement. */
const sizeOf = ({ tallies }: Count) =>
  tallies.reduce((size, [key, initials]) => size + 100 + key.length + initials.length, 1_000);

/** Finding every case's last verdict takes a look-up each, and few change between two reads. */
const remembered = new LRUCache<string, Count>({ maxSize: 8_000_000, sizeCalculation: sizeOf });

/** A requirement may have two tallies. `db` must hold no uncommitted write. */
export async function tallyAll(db: TenantDb, release: number | null): Promise<Tally[]> {
  const { middle } = onlyRow(await selectMiddle(db));
  const counting = recounts.map(async (recount, half) => {
    const place = `${db.tenant.projectId} ${release} ${half}`;
    const earlier = remembered.get(place);
    const { only, ...count } = onlyRow(
      await recount(db, middle, release, earlier?.stamp ?? null, earlier?.snapshot ?? null),
    );
    if (earlier && only) {
      count.tallies = [
        ...earlier.tallies.filter(([key]) => !only.includes(key)),
        ...count.tallies.filter(([key]) => only.includes(key)),
      ];
    }
    remembered.set(place, count);
    return count.tallies;
  });
  return (await Promise.all(counting)).flat();
}
