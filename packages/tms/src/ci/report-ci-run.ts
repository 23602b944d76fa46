import { defineOperation, Refusal, text, type Project, type WriteContext } from "@proctor/contract";
import { runs } from "@proctor/db/runs";
import { fingerprint } from "@proctor/guard";
import { and, eq, ne } from "drizzle-orm";
import { z } from "zod";
import { diagnoseArrivals } from "../diagnosis/store.ts";
import { releaseReference, resolveRelease } from "../releases/lookup.ts";
import { whereConfigured } from "../runs/configurations.ts";
import { openRun, runCreated } from "../runs/create-run.ts";
import { runKeys, runReference } from "../runs/keys.ts";
import { holdBuild } from "../runs/locks.ts";
import { assertChangeable, editRun, lockRun, resolveRun, type Run } from "../runs/lookup.ts";
import { recount } from "../runs/progress.ts";
import { testCountsOutput } from "../runs/summary.ts";
import { casesAdded } from "../runs/update-run.ts";
import { discardUploads, finishedUploads } from "../uploads/store.ts";
import { distinctFiles, filesInput, inlineFiles, type ReportFile } from "./files.ts";
import { countTests, pinMatched, rollUpTests } from "./roll-up.ts";
import { storeReports, type Report } from "./store-reports.ts";
import { reportsOf, testsRecorded } from "./undo.ts";

const inputFor = (project: Project) =>
  z.strictObject({
    ...filesInput,
    build: text(200).optional().describe("Uploads that name one build join one run"),
    run: runReference.optional().describe("Report into this run instead"),
    shard: text(200).optional().describe("A later upload of the same shard is a retry"),
    title: text(200).optional(),
    environment: text(200).optional(),
    release: releaseReference.optional(),
    ...whereConfigured(project, (name) => ({ configuration: name.optional() })),
  });
type Input = z.output<ReturnType<typeof inputFor>>;

async function destinationRun(context: WriteContext, input: Input, files: ReportFile[]) {
  const { db, now } = context;
  if (input.run !== undefined) return lockRun(db, input.run);
  // Without a build the files themselves name the run, so that sending them again finds it.
  const digests = files.map(({ digest }) => digest).sort();
  const build =
    input.build ?? `upload-${fingerprint(digests, input.environment, input.release).slice(0, 16)}`;
  await holdBuild(db, build);
  const [existing] = await db
    .select({ number: runs.number })
    .from(runs)
    .where(and(eq(runs.build, build), ne(runs.state, "discarded")));
  if (existing) return lockRun(db, runKeys.format(existing.number));
  return openRun(context, {
    build,
    title: input.title ?? `CI ${input.build ?? now.toISOString().slice(0, 16).replace("T", " ")}`,
    environment: input.environment,
    release: input.release === undefined ? null : (await resolveRelease(db, input.release)).number,
  });
}

/** A run that people planned keeps its own cases and configurations; CI's own runs grow. */
function assertPlannedFor(run: Run, configuration: string): void {
  const planned = run.configurations.length > 0 ? run.configurations : [""];
  if (planned.includes(configuration)) return;
  const names = run.configurations.map((name) => JSON.stringify(name)).join(", ");
  throw new Refusal(
    "invalid_input",
    `configuration: ${runKeys.format(run.number)} has ${names || "none"}.`,
  );
}

function assertSameEnvironment(run: Run, { environment }: Input): void {
  if (environment === undefined || environment === run.environment) return;
  throw new Refusal(
    "invalid_input",
    `environment: ${runKeys.format(run.number)} ran in ${JSON.stringify(run.environment ?? "none")}. ` +
      "Give each environment a build of its own.",
  );
}

function notAmong(reports: Report[], files: ReportFile[]): ReportFile[] {
  const known = new Set(reports.map(({ digest }) => digest));
  return files.filter(({ digest }) => !known.has(digest));
}

async function record(
  context: WriteContext,
  run: Run,
  earlier: Report[],
  files: ReportFile[],
  { shard, configuration = "" }: Input,
) {
  const { db, author, changed } = context;
  const key = runKeys.format(run.number);
  assertChangeable(run, author);
  if (run.build === null) assertPlannedFor(run, configuration);
  const arrival = { run: run.number, files, shard, configuration, earlier };
  const { matched, dropped } = await storeReports.perform(context, arrival);
  if (run.build !== null) {
    changed(casesAdded.of(key, await pinMatched(db, run, configuration, matched)));
  }
  const { keptPersonResults, ...appended } = await rollUpTests(context, run, configuration);
  await recount(db, run.number);
  const tests = await countTests(db, run);
  await editRun(context, run, { tests });
  if (tests.failed > 0) await diagnoseArrivals(context, run.number);
  changed(testsRecorded.of(key, { digests: files.map(({ digest }) => digest), ...appended }));
  const droppedFailures = dropped || undefined;
  return { tests, results: appended.cases.length, keptPersonResults, droppedFailures };
}

export const reportCiRun = defineOperation({
  name: "report_ci_run",
  description:
    "Record JUnit XML or CTRF reports as a run, all or nothing. Tests match cases by a key or alias " +
    "in their name or a test_id property. Cannot create cases or replace a person's result.",
  tier: "contained",
  scope: "ci",
  toolset: "ci",
  input: inputFor,
  unaudited: ["files"],
  output: z.object({
    run: z.string(),
    /** Of the whole run, earlier shards included. */
    counts: testCountsOutput,
    unmatched: z.number(),
    /** Files that the run already had. */
    repeatedFiles: z.number(),
    /** Cases that this upload gave a new result. */
    results: z.number(),
    keptPersonResults: z.number(),
    /** Tests that failed in an earlier attempt of the shard, and that this one no longer holds. */
    droppedFailures: z.number().optional(),
  }),
  spends: (_input, answer) => [
    { budget: "writes", amount: 1 },
    ...(answer?.results ? [{ budget: "results" as const, amount: answer.results }] : []),
  ],
  undo: [runCreated, casesAdded, testsRecorded],
  async stands(context, first, input) {
    const { db } = context;
    const earlier = await reportsOf(db, await resolveRun(db, first.run));
    // Uploads are used up by the first call, so only the files given inline can be read again.
    const inline = await distinctFiles.perform(context, { ...input, files: inlineFiles(input) });
    return earlier.length > 0 && notAmong(earlier, inline).length === 0;
  },
  async run(context, input) {
    const { db } = context;
    if (input.run !== undefined && input.build !== undefined) {
      throw new Refusal("invalid_input", "Give run or build, not both.");
    }
    const given = [...inlineFiles(input), ...(await finishedUploads(context, input.uploads ?? []))];
    if (given.length === 0) throw new Refusal("invalid_input", "Give files or uploads.");
    const files = await distinctFiles.perform(context, { ...input, files: given });
    const run = await destinationRun(context, input, files);
    assertSameEnvironment(run, input);
    const earlier = await reportsOf(db, run);
    const fresh = notAmong(earlier, files);
    const { tests, ...recorded } =
      fresh.length > 0
        ? await record(context, run, earlier, fresh, input)
        : { tests: await countTests(db, run), results: 0, keptPersonResults: 0 };
    const { unmatched, ...counts } = tests;
    if (input.uploads) await discardUploads(db, input.uploads);
    const repeatedFiles = given.length - fresh.length;
    return { run: runKeys.format(run.number), counts, unmatched, repeatedFiles, ...recorded };
  },
});
