import {
  cursorInput,
  cursorOutput,
  cutPage,
  decodeCursor,
  defineOperation,
  notFound,
  timestamp,
  type TenantDb,
} from "@proctor/contract";
import { statement } from "@proctor/db";
import { z } from "zod";
import { releaseReference, resolveRelease } from "../releases/lookup.ts";
import { lastResultOutput, lastResultSql } from "../results/last-result.ts";
import { progressOutput, type RunProgress } from "../runs/progress.ts";
import { readMatrix, type Covered } from "./matrix.ts";
import { requirementKey } from "./requirements.ts";
import { hasVerdict, isCovering, passed } from "./tallies.ts";

const CASES_PER_PAGE = 100;
const REQUIREMENTS_PER_PAGE = 500;

const coverageStates = ["uncovered", "failing", "blocked", "incomplete", "passing"] as const;
type Coverage = (typeof coverageStates)[number];

function coverageOf({ total, failed, blocked, passed }: RunProgress): Coverage {
  if (total === 0) return "uncovered";
  if (failed > 0) return "failing";
  if (blocked > 0) return "blocked";
  return passed === total ? "passing" : "incomplete";
}

const requirementOutput = z.object({
  key: z.string(),
  title: z.string().optional(),
  url: z.string().optional(),
  coverage: z.enum(coverageStates),
  /** Its cases, by their last verdict. */
  progress: progressOutput,
  lastPassedAt: timestamp.optional(),
});

function describe({ lastPassedAt, ...covered }: Covered): z.output<typeof requirementOutput> {
  return {
    ...covered,
    coverage: coverageOf(covered.progress),
    lastPassedAt: lastPassedAt > 0 ? new Date(lastPassedAt).toISOString() : undefined,
  };
}

async function releaseNumber(db: TenantDb, reference: string | undefined) {
  return reference === undefined ? null : (await resolveRelease(db, reference)).number;
}

export const listRequirements = defineOperation({
  name: "list_requirements",
  description:
    "The coverage matrix: each requirement with how its cases last did, in all runs or in one " +
    "release's. Cannot list the cases; get_requirement does.",
  tier: "read",
  scope: "read",
  toolset: "requirements",
  input: z.strictObject({
    coverage: z.enum(coverageStates).optional(),
    release: releaseReference.optional(),
    cursor: cursorInput,
  }),
  output: z.object({
    /** Of all requirements, whatever the filter. */
    totals: z.record(z.string(), z.number()),
    requirements: z.array(requirementOutput),
    cursor: cursorOutput,
  }),
  async run({ db, caller }, { coverage, release, cursor }) {
    const skip = decodeCursor(cursor, z.int32().min(0)) ?? 0;
    const all = await readMatrix(db, await releaseNumber(db, release));
    const withCoverage = (wanted: Coverage) =>
      all.filter(({ progress }) => coverageOf(progress) === wanted);
    const shown = (coverage ? withCoverage(coverage) : all)
      .slice(skip, skip + REQUIREMENTS_PER_PAGE + 1)
      .map(describe);
    const page = cutPage(caller, shown, REQUIREMENTS_PER_PAGE, (_, index) => skip + index + 1);
    return {
      totals: Object.fromEntries(
        coverageStates.map((state) => [state, withCoverage(state).length]),
      ),
      requirements: page.items,
      cursor: page.cursor,
    };
  },
});

const coveringOutput = z.object({
  key: z.string(),
  title: z.string(),
  suite: z.string(),
  version: z.number(),
  lastResult: lastResultOutput.optional(),
  lastPass: lastResultOutput.optional(),
});

const coveringCases = statement<
  { number: number; covering: z.output<typeof coveringOutput> },
  [key: string, release: number | null, after: number]
>(`
  select number, json_strip_nulls(json_build_object('key', 'TC-' || number, 'version', version,
    'title', (
      select content->>'title' from case_versions
      where case_number = cases.number and version = cases.version),
    'suite', (select path from suites where number = cases.suite),
    'lastResult', ${lastResultSql("cases.number", hasVerdict)},
    'lastPass', ${lastResultSql("cases.number", passed)})) as covering
  from (
    select * from cases
    where ${isCovering} and $1 = any(requirements) and number > $3
    order by number limit ${CASES_PER_PAGE + 1}
  ) cases order by number`);

export const getRequirement = defineOperation({
  name: "get_requirement",
  description:
    "List the cases that cover a requirement, each with its last verdict and when it last passed. " +
    "Cannot count drafts or archived cases.",
  tier: "read",
  scope: "read",
  toolset: "requirements",
  input: z.strictObject({
    key: requirementKey,
    release: releaseReference.optional(),
    cursor: cursorInput,
  }),
  output: requirementOutput.extend({ cases: z.array(coveringOutput), cursor: cursorOutput }),
  async run({ db, caller }, { key, ...input }) {
    const after = decodeCursor(input.cursor, z.int32()) ?? 0;
    const release = await releaseNumber(db, input.release);
    const [found] = await readMatrix(db, release, key);
    if (!found) throw notFound("requirement", key, "list_requirements gives their keys.");
    const page = cutPage(
      caller,
      await coveringCases(db, key, release, after),
      CASES_PER_PAGE,
      ({ number }) => number,
    );
    return {
      ...describe(found),
      cases: page.items.map(({ covering }) => covering),
      cursor: page.cursor,
    };
  },
});
