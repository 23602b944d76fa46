import type { Transaction } from "@proctor/contract";
import { statement } from "@proctor/db";
import { outcomes, type Outcome, type SuiteStatus } from "@proctor/db/runs";
import { z } from "zod";

export const progressOutput = z.object({
  total: z.number(),
  untested: z.number(),
  inProgress: z.number(),
  passed: z.number(),
  failed: z.number(),
  blocked: z.number(),
  skipped: z.number(),
});
export type RunProgress = z.output<typeof progressOutput>;

export function noProgress(): RunProgress {
  return { total: 0, failed: 0, blocked: 0, inProgress: 0, untested: 0, passed: 0, skipped: 0 };
}

export const fieldOf = (outcome: Outcome): keyof RunProgress =>
  outcome === "in_progress" ? "inProgress" : outcome;

/** SQL for `RunProgress` as JSON, given an aggregate that counts one outcome. */
export function progressJson(count: (outcome: Outcome) => string): string {
  const counted = (outcome: Outcome) => `coalesce(${count(outcome)}, 0)`;
  const fields = outcomes.map((outcome) => `'${fieldOf(outcome)}', ${counted(outcome)}`);
  return `json_build_object('total', ${outcomes.map(counted).join(" + ")}, ${fields.join(", ")})`;
}

/** The aggregate over rows of `run_tallies`. */
export const talliedProgress = progressJson((outcome) => `sum(${outcome})`);

/** A subquery for the progress of one suite in a run or, by default, of the whole run. */
export function progressSql(run: string, suite = "0"): string {
  return `(select ${talliedProgress} from run_tallies tally
    where tally.run = ${run} and tally.suite = ${suite})`;
}

export function afterMove(progress: RunProgress, from: Outcome, to: Outcome): RunProgress {
  const moved = { ...progress };
  moved[fieldOf(from)] -= 1;
  moved[fieldOf(to)] += 1;
  return moved;
}

export function rollUp({ total, untested, inProgress, blocked }: RunProgress): SuiteStatus {
  if (blocked > 0) return "blocked";
  if (untested === total) return "not_started";
  return untested + inProgress === 0 ? "completed" : "in_progress";
}

const clear = statement<never, [run: number]>("delete from run_tallies where run = $1");
const count = statement<never, [run: number]>(`
  insert into run_tallies (run, suite, stripe, ${outcomes.join(", ")})
  select $1, counted_in, 0,
    ${outcomes.map((outcome) => `count(*) filter (where outcome = '${outcome}')`).join(", ")}
  from run_items, lateral (values (0), (suite)) as scope (counted_in)
  where run = $1 group by 2`);

/** For a change to many items at once. The caller holds the whole run. */
export async function recount(db: Transaction, run: number): Promise<void> {
  await Promise.all([clear(db, run), count(db, run)]);
}
