import { defineOperation, instant, type TenantDb } from "@proctor/contract";
import { z } from "zod";
import { caseKeys } from "../cases/keys.ts";
import { readCases } from "../cases/read.ts";
import { groupBy } from "../group-by.ts";
import { figuresOf, figuresOutput, readAlike, type Alike } from "./draft-figures.ts";

const NEVER_FAILED_SHOWN = 100;

const neverFailedOutput = z.object({ key: z.string(), title: z.string(), runs: z.number() });

async function neverFailedAmong(db: TenantDb, groups: Alike[]) {
  const all = groups.flatMap(({ neverFailed }) => neverFailed ?? []);
  const shown = new Map(
    all.sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, NEVER_FAILED_SHOWN),
  );
  const stored = await readCases(
    db,
    [...shown.keys()].map((number) => ({ number })),
  );
  const cases = stored.map(({ number, content }) => ({
    key: caseKeys.format(number),
    title: content.title,
    runs: shown.get(number) ?? 0,
  }));
  return { cases, total: all.length };
}

function figuresBy<Name extends "month" | "person" | "client">(name: Name, groups: Alike[]) {
  return [...groupBy(groups, (group): string => group[name])]
    .sort(([a], [b]) => a.localeCompare(b, "en"))
    .map(([value, members]) => ({
      ...({ [name]: value } as Record<Name, string>),
      ...figuresOf(members),
    }));
}

export const getAgentQuality = defineOperation({
  name: "get_agent_quality",
  description:
    "How agents' drafts fared in review and in runs, overall and by month, person and client, " +
    "with their cases that have run often and never failed.",
  tier: "read",
  toolset: "quality",
  input: z.strictObject({
    since: instant.optional().describe("Drafts written from this time"),
    until: instant.optional().describe("Drafts written before this time"),
    minRuns: z.int32().min(1).default(10).describe("How many runs count as often"),
  }),
  output: z.object({
    overall: figuresOutput,
    byMonth: z.array(figuresOutput.extend({ month: z.string() })),
    byPerson: z.array(figuresOutput.extend({ person: z.string() })),
    byClient: z.array(figuresOutput.extend({ client: z.string() })),
    /** The 100 that have run most, of `total`. */
    neverFailed: z.object({ cases: z.array(neverFailedOutput), total: z.number() }),
  }),
  async run({ db }, { since, until, minRuns }) {
    const period = [
      since ? new Date(since) : "-infinity",
      until ? new Date(until) : "infinity",
    ] as const;
    const groups = await readAlike(db, ...period, minRuns);
    return {
      overall: figuresOf(groups),
      byMonth: figuresBy("month", groups),
      byPerson: figuresBy("person", groups),
      byClient: figuresBy("client", groups),
      neverFailed: await neverFailedAmong(db, groups),
    };
  },
});
