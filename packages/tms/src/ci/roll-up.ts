import type { Transaction, WriteContext } from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import type { TestCounts } from "@proctor/db/runs";
import { standsForItem } from "../results/output.ts";
import { setRunFields, type Run } from "../runs/lookup.ts";

// A case that the run already holds in another configuration keeps the version pinned there.
const pin = statement<never, [run: number, configuration: string, after: number, number[]]>(`
  insert into run_items (run, configuration, position, case_number, version, suite)
  select $1, $2, $3 + row_number() over (order by suite, matched), matched, version, suite
  from unnest($4::int[]) matched, lateral (
    select version, suite from run_items where run = $1 and case_number = matched
    union all
    select version, suite from cases where number = matched
    limit 1
  ) pinned
  on conflict do nothing`);

/** Gives each matched case an item in this configuration, and says which positions that took. */
export async function pinMatched(
  db: Transaction,
  run: Run,
  configuration: string,
  cases: number[],
) {
  await pin(db, run.number, configuration, run.lastPosition, cases);
  const positions = { after: run.lastPosition, upTo: run.lastPosition + cases.length };
  const configurations = [...new Set([...run.configurations, configuration])].filter(Boolean);
  await setRunFields(db, run, { lastPosition: positions.upTo, configurations });
  return positions;
}

interface RolledUp {
  /** The results that were appended: their cases and their sequences, in step. */
  cases: number[];
  sequences: number[];
  /** Cases on which a person's own result stands. */
  keptPersonResults: number;
}

// Lateral look-ups and an upsert instead of joins, which on rows too new for statistics go quadratic.
const append = statement<RolledUp>(`
  with rolled as (
    select matched,
      case when bool_or(counted = 'failed') then 'failed' when bool_or(counted = 'passed') then 'passed'
        when count(counted) > 0 then 'skipped' else 'untested' end as outcome,
      bool_or(flaky and counted is not null) as flaky,
      sum(duration_ms) filter (where counted is not null)::float8 / 1000 as seconds,
      case when count(counted) = 0 then 'Its test failed, and the retry did not run it.'
        when count(counted) > 1 then format('%s tests: %s passed, %s failed, %s skipped',
          count(counted), count(*) filter (where counted = 'passed'),
          count(*) filter (where counted = 'failed'), count(*) filter (where counted = 'skipped'))
      end as tally,
      min(concat_ws(': ', name, message)) filter (where counted = 'failed') as failure
    from ci_tests, unnest(cases) matched,
      lateral (select case when retried_in is null then status end) latest (counted)
    where run = $1
      and report = any(array(select number from ci_reports where run = $1 and configuration = $2))
    group by matched
  ), compared as materialized (
    select rolled.*, said.notes, item.position, item.version, item.suite, item.result,
      coalesce(standing.by_person, false) as by_person,
      (standing.automated, item.outcome, standing.flaky, standing.notes)
        is not distinct from (true, rolled.outcome, rolled.flaky, said.notes) as unchanged
    from rolled
    cross join lateral (select nullif(concat_ws(E'\\n', tally, failure), '') as notes) said
    cross join lateral (
      select * from run_items where run = $1 and case_number = matched and configuration = $2 limit 1
    ) item
    left join lateral (
      select automated, flaky, notes, outcome <> 'untested'
        and ((via = 'person' and not automated) or steps @> '[{"byPerson": true}]') as by_person
      from results result where ${standsForItem} limit 1
    ) standing on true
  ), changed as materialized (
    select *, (
      select coalesce(max(sequence), 0) + 1 from results where case_number = matched and run = $1
    ) as sequence
    from compared where not by_person and not unchanged
  ), appended as (
    insert into results (run, configuration, case_number, sequence, version, status, outcome, given,
      steps, notes, duration_seconds, flaky, automated, previous,
      person_id, via, session_id, client, created_at)
    select $1, $2, matched, sequence, version, outcome, outcome, true,
      '[]', notes, seconds, flaky, true, result, $3, $4, $5, $6, $7
    from changed
  ), pointed as (
    insert into run_items (run, configuration, case_number, position, version, suite,
      status, outcome, result, reported_at)
    select $1, $2, matched, position, version, suite, outcome, outcome, sequence,
      case when outcome <> 'untested' then $7::timestamptz end
    from changed
    on conflict (project_id, run, case_number, configuration) do update
    set status = excluded.status, outcome = excluded.outcome, result = excluded.result,
      reported_at = excluded.reported_at, changed_in = excluded.changed_in
  )
  select coalesce(array_agg(matched), '{}') as cases,
    coalesce(array_agg(sequence), '{}') as sequences,
    (select count(*)::int from compared where by_person) as "keptPersonResults"
  from changed`);

/** Gives each case the worst outcome of its tests, unless a person has spoken. */
export async function rollUpTests(
  { db, author, now }: WriteContext,
  run: Run,
  configuration: string,
): Promise<RolledUp> {
  const { personId, via, sessionId, client } = author;
  return onlyRow(
    await append(db, run.number, configuration, personId, via, sessionId, client, now),
  );
}

const count = statement<TestCounts, [run: number]>(`
  select count(*)::int as total,
    count(*) filter (where status = 'passed')::int as passed,
    count(*) filter (where status = 'failed')::int as failed,
    count(*) filter (where status = 'skipped' and not undecided)::int as skipped,
    count(*) filter (where status = 'skipped' and undecided)::int as other,
    count(*) filter (where flaky)::int as flaky,
    count(*) filter (where cases = '{}')::int as unmatched
  from ci_tests, lateral (select coalesce(reported_as in ('pending', 'other'), false)) word (undecided)
  where run = $1 and retried_in is null`);

export async function countTests(db: Transaction, run: Run): Promise<TestCounts> {
  const counts = onlyRow(await count(db, run.number));
  return { ...counts, other: counts.other || undefined };
}
