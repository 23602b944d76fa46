import { Refusal, type Project, type ProjectContext, type TenantDb } from "@proctor/contract";
import { runs } from "@proctor/db/runs";
import { decide } from "@proctor/qa/verdict";
import { and, eq, ne } from "drizzle-orm";
import { z } from "zod";
import { concernsRuns, defectsWhere } from "../defects/output.ts";
import type { Standing } from "../diagnosis/outcomes.ts";
import { groupBy } from "../group-by.ts";
import { releaseKeys, releaseReference, resolveRelease } from "../releases/lookup.ts";
import { isUnfinished } from "../results/derive.ts";
import { runKeys, runReference } from "../runs/keys.ts";
import { resolveRun } from "../runs/lookup.ts";

export const subjectInput = z.strictObject({
  run: runReference.optional(),
  release: releaseReference.optional().describe("Instead of a run: a name or key"),
});

export interface Subject {
  kind: "run" | "release";
  key: string;
  name: string;
  runs: number[];
}

export async function resolveSubject(
  db: TenantDb,
  given: z.output<typeof subjectInput>,
): Promise<Subject> {
  if (given.run !== undefined && given.release === undefined) {
    const { number, title, state } = await resolveRun(db, given.run);
    if (state === "discarded")
      throw new Refusal("invalid_input", `run: ${given.run} was discarded.`);
    return { kind: "run", key: runKeys.format(number), name: title, runs: [number] };
  }
  if (given.release === undefined || given.run !== undefined) {
    throw new Refusal("invalid_input", "Give either run or release.");
  }
  const { number, name } = await resolveRelease(db, given.release);
  const own = await db
    .select({ number: runs.number })
    .from(runs)
    .where(and(eq(runs.release, number), ne(runs.state, "discarded")))
    .orderBy(runs.number);
  return {
    kind: "release",
    key: releaseKeys.format(number),
    name,
    runs: own.map((run) => run.number),
  };
}

/** A later skip leaves any result standing. An unfinished retest leaves only a failure or a block. */
function supersedes(next: Standing, standing: Standing): boolean {
  if (isUnfinished(next.outcome)) return !["failed", "blocked"].includes(standing.outcome);
  const weight = ({ outcome }: Standing) =>
    isUnfinished(outcome) ? 0 : outcome === "skipped" ? 1 : 2;
  return (weight(next) - weight(standing) || next.reportedAt - standing.reportedAt) >= 0;
}

type Reader<Result> = (
  db: TenantDb,
  project: Project,
  run: number,
  needed: { failures: boolean },
) => Promise<Result[]>;

/** Enough to keep both the database and this process busy, and few enough to hold in memory. */
const RUNS_AT_ONCE = 4;

/** Nearly every result has no namesake, and is kept without an array around it. */
type Latest<Result> = Map<Standing["identity"], Result | Result[]>;

/** Lets a run's results take the place of the earlier ones that they supersede. */
function supersede<Result extends Standing>(latest: Latest<Result>, ofRun: Result[]): void {
  const listOf = (held: Result | Result[] = []) => (Array.isArray(held) ? held : [held]);
  const contested: Result[] = [];
  for (const result of ofRun) {
    const held = latest.get(result.identity);
    if (!held) {
      latest.set(result.identity, result);
      continue;
    }
    const namesakes = listOf(held);
    if (namesakes[0]?.run === result.run) {
      namesakes.push(result);
      latest.set(result.identity, namesakes);
    } else contested.push(result);
  }
  for (const [identity, namesakes] of groupBy(contested, ({ identity }) => identity)) {
    const earlier = listOf(latest.get(identity));
    const standing = earlier.find(({ outcome }) => outcome !== "skipped") ?? earlier[0];
    if (!standing || namesakes.some((one) => supersedes(one, standing)))
      latest.set(identity, namesakes);
  }
}

/** Each case and test as its latest run left it. Within one run, namesakes all count. */
async function latestResults<Result extends Standing>(
  runs: number[],
  read: (run: number) => Promise<Result[]>,
): Promise<Result[]> {
  const [only] = runs;
  if (only && runs.length === 1) return read(only);
  const latest: Latest<Result> = new Map();
  for (let start = 0; start < runs.length; start += RUNS_AT_ONCE) {
    const reading = runs.slice(start, start + RUNS_AT_ONCE).map(read);
    for (const ofRun of await Promise.all(reading)) supersede(latest, ofRun);
  }
  // Several times as fast as flat(), which matters for a release of 100,000.
  const results: Result[] = [];
  for (const held of latest.values()) {
    if (Array.isArray(held)) for (const one of held) results.push(one);
    else results.push(held);
  }
  return results;
}

// A release ships every defect that remains, wherever it was found.
const defectsInScope = defectsWhere<[runs: number[], isRelease: boolean]>(`
  state <> 'withdrawn' and (${concernsRuns("$1::int[]")} or ($2 and state <> 'closed'))
  order by array_position(array['critical', 'high', 'medium', 'low'], severity), number`);

export async function weighEvidence<Result extends Standing>(
  { db, project }: Pick<ProjectContext, "db" | "project">,
  subject: Subject,
  read: Reader<Result>,
) {
  const found = await defectsInScope(db, subject.runs, subject.kind === "release");
  const deferred = new Set<number | null>(
    found.filter(({ defect }) => defect.state === "deferred").map(({ number }) => number),
  );
  // Only a deferred defect makes it matter to the verdict why something failed.
  const needed = { failures: deferred.size > 0 };
  const tested = await latestResults(subject.runs, (run) => read(db, project, run, needed));
  const results = tested.map((result) => {
    const { outcome, flaky, unverified, failures } = result;
    const accepted = failures.length > 0 && failures.every(({ defect }) => deferred.has(defect));
    return accepted ? { outcome, flaky, unverified, accepted } : result;
  });
  const defects = found.map(({ defect }) => defect);
  return { tested, defects, verdict: decide({ results, defects }) };
}
