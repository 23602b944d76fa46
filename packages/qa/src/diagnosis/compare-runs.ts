import { z } from "zod";

export interface RunResult {
  /** What makes a test the same in two runs: its case, with its configuration if it has one. */
  key: string;
  status: "passed" | "failed" | "blocked" | "skipped" | "untested";
  /** It passed only on a retry. */
  flaky?: boolean;
  /** Its diagnosis's signature, when it failed. */
  signature?: string;
}

const keys = z.array(z.string());

const runComparison = z.object({
  fixed: keys.describe("Failed before, and now passes at the first attempt"),
  newlyFailing: keys,
  stillFailing: keys,
  changedCause: keys.describe("Those of stillFailing that now fail for another reason"),
  flaky: keys.describe("Both failed and passed in the later run"),
  notRetested: keys.describe("Failed before, and has neither passed nor failed since"),
});

export const comparisonCounts = z.record(runComparison.keyof(), z.number());

interface Attempts {
  passed: boolean;
  failed: boolean;
  signature?: string;
}

function attemptsByKey(results: RunResult[]): Map<string, Attempts> {
  const byKey = new Map<string, Attempts>();
  for (const { key, status, flaky = false, signature } of results) {
    const earlier = byKey.get(key);
    byKey.set(key, {
      passed: earlier?.passed || status === "passed",
      failed: earlier?.failed || status === "failed" || (flaky && status === "passed"),
      signature: signature ?? earlier?.signature,
    });
  }
  return byKey;
}

/** What changed between two runs. Results that share a key in a run are attempts at one test. */
export function compareRuns(
  baseline: RunResult[],
  current: RunResult[],
): z.output<typeof runComparison> {
  const [before, after] = [attemptsByKey(baseline), attemptsByKey(current)];
  const changes: z.output<typeof runComparison> = {
    fixed: [],
    newlyFailing: [],
    stillFailing: [],
    changedCause: [],
    flaky: [],
    notRetested: [],
  };
  for (const key of new Set([...after.keys(), ...before.keys()])) {
    const [then, now] = [before.get(key), after.get(key)];
    // One pass of a test that was flaky proves no fix.
    const wasFailing = then?.failed && !then.passed;
    if (now?.failed && now.passed) changes.flaky.push(key);
    else if (!wasFailing) {
      if (now?.failed) changes.newlyFailing.push(key);
    } else if (now?.failed) {
      changes.stillFailing.push(key);
      if (then.signature && now.signature && then.signature !== now.signature)
        changes.changedCause.push(key);
    } else changes[now?.passed ? "fixed" : "notRetested"].push(key);
  }
  return changes;
}
