import type { Transaction } from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";

export interface ReportPlace {
  run: number;
  report: number;
  /** Earlier reports of the same shard and file, which this one runs again. */
  retries: number[];
}

// A window and an upsert instead of joins, which on rows too new for statistics go quadratic.
// Every row conflicts, so the blanks are never stored.
const settle = statement<{ dropped: number }, [run: number, report: number, retries: number[]]>(`
  with compared as materialized (
    select *, min(status) filter (where report = $2) over same as latest,
      bool_or(is_counted) over same as was_counted,
      bool_or(is_counted and status = 'failed') over same as was_failing,
      bool_or(report <> $2 and (status = 'failed' or flaky)) over same as ever_failed
    from unnest($3::int[] || $2::int) attempt, lateral (
      select report, place, identity, status, flaky, report <> $2 and retried_in is null as is_counted
      from ci_tests where run = $1 and report = attempt offset 0) test
    window same as (partition by identity collate "C")
  ), judged as materialized (
    select report, place, identity, status, flaky, latest,
      report = $2 and status = 'passed' and ever_failed as turns_flaky,
      case when report = $2 then status = 'skipped' and was_counted
        when latest is not null then is_counted and latest <> 'skipped'
        else is_counted and was_failing
          and exists (select from compared where latest <> 'skipped' and not was_failing)
      end as stops_counting
    from compared
  ), stored as (
    insert into ci_tests (run, report, place, identity, status, flaky, retried_in, suite, name, cases)
    select $1, report, place, identity, status, flaky or turns_flaky,
      case when stops_counting then $2 end, '', '', '{}'
    from judged where turns_flaky or stops_counting
    on conflict (project_id, run, report, place) do update
    set flaky = excluded.flaky, retried_in = excluded.retried_in
  )
  select count(distinct identity)::int as dropped from judged where stops_counting and latest is null`);

/**
 * Lets a stored report replace the tests of its earlier attempts, all within the database. A pass
 * after a failure is flaky, and skipping a test says nothing new about it. Gives how many failures
 * it dropped by not holding them, such as a broken set-up's. A report that ran nothing, or only
 * chosen failures, drops none.
 */
export async function replaceEarlier(
  db: Transaction,
  { run, report, retries }: ReportPlace,
): Promise<number> {
  if (retries.length === 0) return 0;
  return onlyRow(await settle(db, run, report, retries)).dropped;
}
