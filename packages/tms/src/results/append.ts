import type { WriteContext } from "@proctor/contract";
import { statement } from "@proctor/db";
import { outcomes } from "@proctor/db/runs";
import type { ItemState } from "./item-state.ts";
import { UNTESTED, type Verdict } from "./merge.ts";

const STRIPES = 8;
const moves = outcomes.map((outcome) => `($7 = '${outcome}')::int - ($22 = '${outcome}')::int`);
const sums = outcomes.map((outcome) => `${outcome} = tally.${outcome} + excluded.${outcome}`);

// A transaction keeps to one stripe and locks the whole run's row of it first, so none deadlock.
const append = statement(`
  with appended as (
    insert into results (run, case_number, configuration, sequence, version,
      status, outcome, given, steps, notes, person_notes, duration_seconds, unverified, flaky,
      previous, retracts, person_id, via, session_id, client, created_at, automated)
    values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19,
      $20, $21, $25)
  ), item as (
    update run_items
    set status = $6, outcome = $7, result = $23, reported_at = $24, changed_in = pg_current_xact_id()
    where run = $1 and case_number = $2 and configuration = $3
    returning suite
  )
  insert into run_tallies as tally (run, suite, stripe, ${outcomes.join(", ")})
  select $1, counted_in, pg_backend_pid() % ${STRIPES}, ${moves.join(", ")}
  from item, lateral (values (0), (item.suite)) as scope (counted_in)
  where $7 <> $22
  on conflict (project_id, run, suite, stripe) do update set ${sums.join(", ")}`);

type AppendTarget = Pick<
  ItemState,
  "run" | "caseNumber" | "configuration" | "version" | "result" | "nextSequence" | "standing"
>;

/** What stands again once the standing result is retracted. */
interface Restored {
  result: number | null;
  reportedAt: Date | null;
}

/** Appends a result, points the item at what now stands and moves its counts, in one statement. */
export function appendResult(
  { db, author, now }: Pick<WriteContext, "db" | "author" | "now">,
  item: AppendTarget,
  verdict: Verdict,
  restored?: Restored,
): Promise<unknown> {
  const stands = restored ?? { result: item.nextSequence, reportedAt: now };
  return append(
    db,
    item.run,
    item.caseNumber,
    item.configuration,
    item.nextSequence,
    item.version,
    verdict.status,
    verdict.outcome,
    verdict.given,
    JSON.stringify(verdict.steps),
    verdict.notes,
    verdict.personNotes,
    verdict.durationSeconds,
    verdict.unverified,
    verdict.flaky,
    item.result,
    restored ? item.result : null,
    author.personId,
    author.via,
    author.sessionId,
    author.client,
    now,
    (item.standing?.verdict ?? UNTESTED).outcome,
    stands.result,
    verdict.status === "untested" ? null : stands.reportedAt,
    verdict.automated,
  );
}
