import { timestamp, type TenantDb } from "@proctor/contract";
import { statement } from "@proctor/db";
import { runStates } from "@proctor/db/runs";
import { z } from "zod";
import { authorJson, authorOutput, emailSql } from "../cases/output.ts";
import { isoTime } from "./iso-time.ts";
import { runNumber, unknownRun } from "./keys.ts";
import { progressOutput, progressSql } from "./progress.ts";

export const testCountsOutput = z.object({
  total: z.number(),
  passed: z.number(),
  failed: z.number(),
  skipped: z.number(),
  /** Reported as pending or other, if any were. For their cases they count as skipped. */
  other: z.number().optional(),
  /** Among those that passed. */
  flaky: z.number(),
});

export const runOutput = z.object({
  key: z.string(),
  title: z.string(),
  state: z.enum(runStates),
  progress: progressOutput,
  environment: z.string().optional(),
  assignees: z.array(z.string()).optional(),
  configurations: z.array(z.string()).optional(),
  release: z.string().optional(),
  /** On a run made by uploads from CI. */
  build: z.string().optional(),
  tests: testCountsOutput.extend({ unmatched: z.number() }).optional(),
  summary: z.string().optional(),
  author: authorOutput,
  createdAt: timestamp,
  finishedAt: timestamp.optional(),
  closedAt: timestamp.optional(),
  closedBy: z.string().optional(),
});
export type RunOutput = z.output<typeof runOutput>;

/** SQL that gives `runOutput` as JSON for a row of `runs`. */
export const runJson = `json_strip_nulls(json_build_object(
  'key', 'R-' || runs.number, 'title', runs.title, 'state', runs.state,
  'progress', ${progressSql("runs.number")},
  'environment', runs.environment,
  'assignees', (select json_agg(email order by email) from people where id = any(runs.assignees)),
  'configurations', nullif(runs.configurations, '{}'),
  'release', (select name from releases where releases.number = runs.release),
  'build', runs.build, 'tests', runs.tests, 'summary', runs.summary,
  'author', ${authorJson("runs")},
  'createdAt', ${isoTime("runs.created_at")},
  'finishedAt', ${isoTime("runs.finished_at")},
  'closedAt', ${isoTime("runs.closed_at")},
  'closedBy', ${emailSql("runs.closed_by")}))`;

const byNumber = statement<{ run: RunOutput }, [number]>(
  `select ${runJson} as run from runs where number = $1`,
);

export async function describeRun(db: TenantDb, key: string): Promise<RunOutput> {
  const [found] = await byNumber(db, runNumber(key));
  if (!found) throw unknownRun(key);
  return found.run;
}
