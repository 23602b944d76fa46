import { Refusal, type Transaction } from "@proctor/contract";
import { statement } from "@proctor/db";
import type { RunState, SuiteStatus } from "@proctor/db/runs";
import { notInRun } from "../runs/items.ts";
import { holdCase } from "../runs/locks.ts";
import { progressSql, type RunProgress } from "../runs/progress.ts";
import type { Reportable } from "./merge.ts";
import { standsForItem } from "./output.ts";

/** All that a report needs to know about an item, read while its case is held. */
export interface ItemState extends Reportable {
  run: number;
  runState: RunState;
  caseNumber: number;
  configuration: string;
  version: number;
  /** The sequence of the result that stands, and the next free one. */
  result: number | null;
  nextSequence: number;
  suite: string;
  override: SuiteStatus | null;
  progress: [run: RunProgress, suite: RunProgress];
}

/** SQL that gives a `Verdict` as JSON for the row `result`. */
export const verdictJson = `json_build_object(
  'status', result.status, 'outcome', result.outcome, 'given', result.given, 'steps', result.steps,
  'notes', result.notes, 'personNotes', result.person_notes,
  'durationSeconds', result.duration_seconds, 'unverified', result.unverified,
  'flaky', result.flaky, 'automated', result.automated)`;

/**
 * One item for each configuration; the caller holds the case or the whole run. It uses subqueries
 * rather than joins, so that each reads its primary key with or without statistics.
 */
export const readItems = statement<ItemState, [run: number, caseNumber: number]>(`
  select item.run, item.case_number as "caseNumber", item.configuration, item.version, item.result,
    pinned.*,
    (select state from runs where number = $1) as "runState",
    (select path from suites where number = item.suite) as suite,
    (select status from suite_overrides where run = $1 and suite = item.suite) as override,
    (select coalesce(max(sequence), 0) + 1 from results where case_number = $2 and run = $1)
      as "nextSequence",
    (select json_build_object('verdict', ${verdictJson}, 'author',
        json_build_object('via', via, 'personId', person_id, 'sessionId', session_id))
      from results result where item.result is not null and ${standsForItem}) as standing,
    array(select ${progressSql("$1", "scope")} from (values (0), (item.suite)) scopes (scope))
      as progress
  from run_items item, lateral (
    select jsonb_array_length(content->'steps') as "stepCount",
      content @? '$.steps[*].expected ? (@ like_regex "[^[:space:]]")' as "hasExpectedResult"
    from case_versions where case_number = $2 and version = item.version limit 1
  ) pinned
  where item.run = $1 and item.case_number = $2`);

/** In one round trip. The read is a statement of its own, to see what the last holder wrote. */
export async function holdItems(db: Transaction, run: number, caseNumber: number) {
  const [, items] = await Promise.all([
    holdCase(db, run, caseNumber),
    readItems(db, run, caseNumber),
  ]);
  return items;
}

export function chooseItem<Item extends { configuration?: string }>(
  items: Item[],
  wanted: { run: string; case: string; configuration?: string },
): Item {
  const [first] = items;
  if (!first) throw notInRun(wanted.run, wanted.case);
  const chosen =
    wanted.configuration === undefined && items.length === 1
      ? first
      : items.find(({ configuration }) => configuration === wanted.configuration);
  if (chosen) return chosen;
  const names = items.map(({ configuration }) => JSON.stringify(configuration)).join(", ");
  throw new Refusal(
    "invalid_input",
    first.configuration
      ? `configuration: ${wanted.run} runs ${wanted.case} for ${names}. Give one of these.`
      : `configuration: ${wanted.run} has no configurations. Leave it out.`,
  );
}
