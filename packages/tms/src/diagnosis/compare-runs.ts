import {
  cursorInput,
  cursorOutput,
  cutPage,
  decodeCursor,
  defineOutsideOperation,
  type OutsideContext,
  type TenantDb,
} from "@proctor/contract";
import { statement } from "@proctor/db";
import { compareRuns, comparisonCounts, type RunResult } from "@proctor/qa/diagnosis";
import { z } from "zod";
import { caseKeys } from "../cases/keys.ts";
import { ofPinnedVersion } from "../runs/item-details.ts";
import { runReference } from "../runs/keys.ts";
import { resolveRun } from "../runs/lookup.ts";
import { readStandings, type Standing } from "./outcomes.ts";
import { countPending } from "./problems.ts";
import { diagnoseRun } from "./store.ts";

const PAGE = 200;

/** In the order that a reader wants them. */
const changes = ["newlyFailing", "stillFailing", "flaky", "notRetested", "fixed"] as const;

function asResult({ identity, outcome, flaky, failures }: Standing): RunResult {
  const signatures = failures.map(({ signature }) => signature);
  return {
    key: String(identity),
    status: outcome === "in_progress" ? "untested" : outcome,
    flaky,
    signature: signatures.includes(null) ? undefined : [...new Set(signatures)].sort().join(),
  };
}

export function compareOutcomes(baseline: Standing[], current: Standing[]) {
  // Only what has failed, in either run, can have changed.
  const troubled = new Set(
    [...baseline, ...current]
      .filter(({ outcome, flaky }) => flaky || outcome === "failed")
      .map(({ identity }) => identity),
  );
  const ofTroubled = (standings: Standing[]) =>
    standings.filter(({ identity }) => troubled.has(identity));
  const [before, after] = [ofTroubled(baseline), ofTroubled(current)];
  const identities = compareRuns(before.map(asResult), after.map(asResult));
  const counts = Object.entries(identities).map(([change, { length }]) => [change, length]);
  return {
    identities,
    counts: comparisonCounts.parse(Object.fromEntries(counts)),
    latest: new Map([...before, ...after].map((standing) => [String(standing.identity), standing])),
  };
}

async function diagnosedStandings(context: OutsideContext, key: string): Promise<Standing[]> {
  const { db, project } = context;
  const { number } = await resolveRun(db, key);
  const standings = await readStandings(db, project, number);
  if (standings.every(({ failures }) => countPending(failures) === 0)) return standings;
  await diagnoseRun(context, number);
  return readStandings(db, project, number);
}

/** Cases by number, and then CI's tests as they were reported. */
const inReadingOrder = (a: Standing, b: Standing) =>
  (a.caseNumber ?? Number.MAX_VALUE) - (b.caseNumber ?? Number.MAX_VALUE) ||
  (a.caseNumber === null ? 0 : a.configuration.localeCompare(b.configuration));

const pinnedTitles = statement<{ title: string | null }, [number[], (number | null)[]]>(`
  select (
    select ${ofPinnedVersion("content->>'title'")} from run_items item
    where item.run = wanted.run and item.case_number = wanted.number limit 1) as title
  from unnest($1::int[], $2::int[]) as wanted (run, number)`);

async function titlesOf(db: TenantDb, standings: Standing[]): Promise<string[]> {
  const ofCases = await pinnedTitles(
    db,
    standings.map(({ run }) => run),
    standings.map(({ caseNumber }) => caseNumber),
  );
  return standings.map(({ title }, index) => title ?? ofCases[index]?.title ?? "");
}

export const compareRunsOperation = defineOutsideOperation({
  name: "compare_runs",
  description:
    "Compare a run with an earlier one: what is fixed, newly failing, still failing, flaky or not " +
    "retested. Cannot rerun anything.",
  tier: "read",
  scope: "read",
  closedWorld: true,
  toolset: "diagnosis",
  input: z.strictObject({
    baseline: runReference.describe("The earlier run"),
    run: runReference,
    change: z.enum(changes).optional().describe("List only these"),
    cursor: cursorInput,
  }),
  output: z.object({
    counts: comparisonCounts,
    changes: z.array(
      z.object({
        change: z.enum(changes),
        /** Absent for a CI test that matches no case. */
        case: z.string().optional(),
        title: z.string(),
        configuration: z.string().optional(),
        changedCause: z.boolean().optional(),
      }),
    ),
    cursor: cursorOutput,
  }),
  async run(context, input) {
    const { db, caller } = context;
    const offset = decodeCursor(input.cursor, z.int32().min(0)) ?? 0;
    const { identities, counts, latest } = compareOutcomes(
      ...(await Promise.all([
        diagnosedStandings(context, input.baseline),
        diagnosedStandings(context, input.run),
      ])),
    );
    const changedCause = new Set(identities.changedCause);
    const shown = (input.change ? [input.change] : changes)
      .flatMap((change) =>
        identities[change]
          .flatMap((identity) => latest.get(identity) ?? [])
          .sort(inReadingOrder)
          .map((standing) => ({ ...standing, change })),
      )
      .slice(offset, offset + PAGE + 1);
    const titles = await titlesOf(db, shown);
    const listed = shown.map(({ change, identity, caseNumber, configuration }, index) => ({
      change,
      case: caseNumber ? caseKeys.format(caseNumber) : undefined,
      title: titles[index] ?? "",
      configuration: configuration || undefined,
      changedCause: changedCause.has(String(identity)) || undefined,
    }));
    const page = cutPage(caller, listed, PAGE, (_, index) => offset + index + 1);
    return { counts, changes: page.items, cursor: page.cursor };
  },
});
