import {
  cursorInput,
  cursorOutput,
  cutPage,
  decodeCursor,
  defineOutsideOperation,
  type OutsideContext,
} from "@proctor/contract";
import { diagnosis } from "@proctor/qa/diagnosis";
import { z } from "zod";
import { caseKeys } from "../cases/keys.ts";
import { defectKeys } from "../defects/lookup.ts";
import { runReference } from "../runs/keys.ts";
import { resolveRun } from "../runs/lookup.ts";
import { readFailures, type RunFailure } from "./failures.ts";
import { countPending, problemsAmong, type Problem, readDiagnoses } from "./problems.ts";
import { diagnoseRun } from "./store.ts";

const PAGE = 50;
const EXAMPLES = 5;

const failureOutput = z.object({
  key: z.string(),
  title: z.string(),
  cases: z.array(z.string()),
  configuration: z.string().optional(),
  defect: z.string().optional(),
});

const pendingOutput = z.number().describe("Failures still to be diagnosed: call again for them");
const offsetOf = (cursor?: string) => decodeCursor(cursor, z.int32().min(0)) ?? 0;

function describeFailure({ key, title, cases, configuration, defect }: RunFailure) {
  return {
    key,
    title,
    cases: cases.map(caseKeys.format),
    configuration: configuration || undefined,
    defect: defect === null ? undefined : defectKeys.format(defect),
  };
}

function describeProblem({ diagnosis: cause, failures }: Problem) {
  const defects = failures.flatMap(({ defect }) => defect ?? []);
  return {
    ...cause,
    count: failures.length,
    untriaged: failures.length - defects.length,
    defects: [...new Set(defects)].map(defectKeys.format),
    examples: failures.slice(0, EXAMPLES).map(describeFailure),
  };
}

async function diagnosedFailures(context: OutsideContext, runKey: string) {
  const { number } = await resolveRun(context.db, runKey);
  const failures = await readFailures(context.db, context.project, number);
  if (countPending(failures) === 0) return failures;
  await diagnoseRun(context, number);
  return readFailures(context.db, context.project, number);
}

// These read, but they keep the diagnoses that they had to make, in short transactions.
export const listProblems = defineOutsideOperation({
  name: "list_problems",
  description:
    "Group a run's failures by cause, largest first, each with its diagnosis, examples and " +
    "defects. Cannot open a defect: triage_failure does.",
  tier: "read",
  scope: "read",
  closedWorld: true,
  toolset: "diagnosis",
  input: z.strictObject({ run: runReference, cursor: cursorInput }),
  output: z.object({
    failures: z.number(),
    total: z.number(),
    pending: pendingOutput,
    problems: z.array(
      diagnosis.extend({
        count: z.number(),
        untriaged: z.number(),
        defects: z.array(z.string()),
        examples: z.array(failureOutput),
      }),
    ),
    cursor: cursorOutput,
  }),
  async run(context, input) {
    const offset = offsetOf(input.cursor);
    const failures = await diagnosedFailures(context, input.run);
    const problems = await problemsAmong(context.db, failures);
    const described = problems.slice(offset, offset + PAGE + 1).map(describeProblem);
    const page = cutPage(context.caller, described, PAGE, (_, index) => offset + index + 1);
    return {
      failures: failures.length,
      total: problems.length,
      pending: countPending(failures),
      problems: page.items,
      cursor: page.cursor,
    };
  },
});

export const listFailures = defineOutsideOperation({
  name: "list_failures",
  description:
    "List a run's failed results and tests with the diagnosis of each, or only those of one " +
    "problem. Cannot change them.",
  tier: "read",
  scope: "read",
  closedWorld: true,
  toolset: "diagnosis",
  input: z.strictObject({
    run: runReference,
    signature: z.string().max(40).optional().describe("A problem, from list_problems"),
    cursor: cursorInput,
  }),
  output: z.object({
    failures: z.array(failureOutput.extend({ diagnosis: diagnosis.optional() })),
    total: z.number(),
    pending: pendingOutput,
    cursor: cursorOutput,
  }),
  async run(context, { run, signature, cursor }) {
    const offset = offsetOf(cursor);
    const all = await diagnosedFailures(context, run);
    const wanted = all.filter((failure) => (signature ?? failure.signature) === failure.signature);
    const shown = wanted.slice(offset, offset + PAGE + 1);
    const diagnoses = await readDiagnoses(context.db, shown);
    const described = shown.map((failure) => ({
      ...describeFailure(failure),
      diagnosis: failure.signature === null ? undefined : diagnoses.get(failure.key),
    }));
    const page = cutPage(context.caller, described, PAGE, (_, index) => offset + index + 1);
    return {
      failures: page.items,
      total: wanted.length,
      pending: countPending(all),
      cursor: page.cursor,
    };
  },
});
