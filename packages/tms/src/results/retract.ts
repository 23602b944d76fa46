import {
  defineChange,
  defineOperation,
  hasProjectRole,
  notFound,
  Refusal,
  type TenantDb,
  type WriteContext,
} from "@proctor/contract";
import { statement } from "@proctor/db";
import { z } from "zod";
import { caseKeys } from "../cases/keys.ts";
import { HAS_EVIDENCE, hasEvidence } from "../links/evidence.ts";
import { resultKeys, runKeys, type ResultId } from "../runs/keys.ts";
import { holdRun } from "../runs/locks.ts";
import { assertChangeable, SIGNED_OFF } from "../runs/lookup.ts";
import { appendResult } from "./append.ts";
import { readItems, verdictJson, type ItemState } from "./item-state.ts";
import { UNTESTED, type Verdict } from "./merge.ts";

type Id = [run: number, caseNumber: number, sequence: number];

const find = statement<{ retracted: boolean }, Id>(`
  select exists (select from results where case_number = $2 and run = $1 and retracts = $3) as retracted
  from results where case_number = $2 and run = $1 and sequence = $3 and retracts is null`);

export async function resolveResult(db: TenantDb, key: string) {
  const id = resultKeys.parse(key);
  const [found] = id ? await find(db, id.run, id.caseNumber, id.sequence) : [];
  if (!id || !found) throw notFound("result", key, "list_results gives a case's results.");
  return { ...id, ...found };
}

const predecessor = statement<{ result: number; reportedAt: Date; verdict: Verdict }, Id>(`
  select sequence as result, created_at as "reportedAt", ${verdictJson} as verdict
  from results result
  where case_number = $2 and run = $1 and sequence =
    (select previous from results where case_number = $2 and run = $1 and sequence = $3)`);

/** Holds the whole run, because an undo may retract more results than there are locks to take. */
async function holdStanding({ db }: WriteContext, { run, caseNumber, sequence }: ResultId) {
  const [, items] = await Promise.all([holdRun(db, run), readItems(db, run, caseNumber)]);
  return items.find(({ result }) => result === sequence);
}

async function retract(context: WriteContext, item: ItemState, id: ResultId): Promise<Verdict> {
  const [earlier] = await predecessor(context.db, id.run, id.caseNumber, id.sequence);
  const verdict = earlier?.verdict ?? UNTESTED;
  await appendResult(context, item, verdict, earlier ?? { result: null, reportedAt: null });
  return verdict;
}

export const resultReported = defineChange<ResultId>({
  kind: "result_reported",
  async undo(context, key, id) {
    const item = await holdStanding(context, id);
    if (!item) {
      const { retracted } = await resolveResult(context.db, key);
      return retracted ? undefined : { kept: "A later result for the case builds on it." };
    }
    if (item.runState === "closed") return SIGNED_OFF;
    if (await hasEvidence(context.db, key)) return HAS_EVIDENCE;
    await retract(context, item, id);
    return undefined;
  },
});

export const retractResult = defineOperation({
  name: "retract_result",
  description:
    "Take back the result that stands for a case, so that the one before it stands again. " +
    "Both stay in the history. Retracting someone else's takes a lead.",
  tier: "contained",
  toolset: "runs",
  input: z.strictObject({ key: z.string().max(200) }),
  output: z.object({ run: z.string(), case: z.string(), status: z.string() }),
  async run(context, { key }) {
    const { db, author, caller } = context;
    const id = await resolveResult(db, key);
    const item = await holdStanding(context, id);
    if (!item) {
      throw new Refusal(
        "version_conflict",
        `${key} is no longer the result that stands for its case.`,
      );
    }
    assertChangeable({ number: item.run, state: item.runState }, author);
    const own = item.standing?.author.personId === author.personId;
    if (!own && !hasProjectRole(caller.projectRole, "lead")) {
      throw new Refusal("forbidden", `${key} is someone else's, so only a lead can retract it.`);
    }
    const { status } = await retract(context, item, id);
    context.changed({ kind: "result_retracted", key });
    return { run: runKeys.format(id.run), case: caseKeys.format(id.caseNumber), status };
  },
});
