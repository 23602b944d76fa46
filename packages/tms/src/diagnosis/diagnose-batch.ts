import { setImmediate } from "node:timers/promises";
import { statement } from "@proctor/db";
import type { StepResult } from "@proctor/db/runs";
import type { ProjectContext } from "@proctor/contract";
import { defineTask } from "@proctor/guard";
import { signatureOf, type Diagnosis, type Failure } from "@proctor/qa/diagnosis";
import { diagnoserFor, scrubbed } from "./diagnoser.ts";
import { failuresSql } from "./failures.ts";

const SMALL_BACKLOG = 100;

interface Reported {
  key: string;
  source: string;
  identity: string | null;
  cases: number[];
  steps: StepResult[];
  message: string | null;
  stack?: string | null;
  output?: string | null;
}

type Diagnoser = (failure: Failure) => Diagnosis;

export function diagnosisOf(diagnoser: Diagnoser, reported: Reported): Diagnosis {
  const { identity, cases, steps, message, stack, output } = reported;
  const notes = steps.filter(({ outcome }) => outcome === "failed").map(({ note }) => note);
  const error = [...notes, message].filter(Boolean).join("\n");
  const failure = { error, stack: stack ?? "", logs: output ?? "" };
  // A CI test's text was scrubbed when it was stored.
  const found = diagnoser(identity === null ? scrubbed(failure) : failure);
  if (found.class !== "unknown" || `${error}${failure.stack}`.trim()) return found;
  // Failures that say nothing have nothing in common.
  return { ...found, signature: signatureOf("unexplained", identity ?? cases.join()) };
}

const reportedAt = statement<Reported, [run: number, report: number, places: number[]]>(`
  select key, source, identity, cases, steps, message, stack, output from (${failuresSql}) failed
  where report = $2 and place = any($3)`);

interface Batch {
  run: number;
  report: number;
  places: number[];
  allowedMs: number;
  /** How many failures wait in all. */
  backlog: number;
}

/** Gives the rows to store: at least one, and as many more as there is time for. */
export const diagnoseBatch = defineTask({
  name: "diagnose_batch",
  isSmall: ({ backlog }: Batch) => backlog <= SMALL_BACKLOG,
  async run(
    { db, project }: Pick<ProjectContext, "db" | "project">,
    { run, report, places, allowedMs }: Batch,
  ) {
    const deadline = performance.now() + allowedMs;
    const diagnoser = await diagnoserFor(project);
    const made: object[] = [];
    for (const reported of await reportedAt(db, run, report, places)) {
      const { key, source } = reported;
      made.push({ key, source, diagnosis: diagnosisOf(diagnoser, reported) });
      if (performance.now() > deadline) break;
      await setImmediate();
    }
    return JSON.stringify(made);
  },
});
