import { timestamp } from "@proctor/contract";
import { outcomes } from "@proctor/db/runs";
import { z } from "zod";
import { isoTime } from "../runs/iso-time.ts";
import { standsForItem } from "./output.ts";

export const lastResultOutput = z.object({
  run: z.string(),
  status: z.string(),
  time: timestamp,
  /** The version of the case that was run. */
  version: z.number(),
  configuration: z.string().optional(),
  unverified: z.boolean().optional(),
  flaky: z.boolean().optional(),
  automated: z.boolean().optional(),
});
export type LastResult = z.output<typeof lastResultOutput>;

/** SQL for a number that is lowest for the most pressing outcome. */
export const outcomeRank = `array_position('{${outcomes.join()}}'::text[], outcome)`;

/**
 * A query for the item of a case's latest report that meets a condition. Where that run has several
 * configurations it gives the worst, so that a pass in one browser hides no failure in another.
 */
export function lastItemSql(caseNumber: string, condition = "true"): string {
  const reported = `run_items.case_number = ${caseNumber} and ${condition}`;
  return `
    select * from run_items
    where ${reported} and result is not null and run = (
      select run from run_items where ${reported} and reported_at is not null
      order by reported_at desc, run desc limit 1)
    order by ${outcomeRank}, position limit 1`;
}

/** A subquery for the `LastResult` of a case, or null. Its cost does not grow with the history. */
export function lastResultSql(caseNumber: string, condition?: string): string {
  return `(
    select (
      select json_strip_nulls(json_build_object(
        'run', 'R-' || item.run, 'status', item.status, 'time', ${isoTime("result.created_at")},
        'version', item.version, 'configuration', nullif(item.configuration, ''),
        'unverified', nullif(result.unverified, false), 'flaky', nullif(result.flaky, false),
        'automated', nullif(result.automated, false)))
      from results result where ${standsForItem})
    from (${lastItemSql(caseNumber, condition)}) item)`;
}
