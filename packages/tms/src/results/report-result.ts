import { defineOperation, type TenantDb, type WriteContext } from "@proctor/contract";
import { statement } from "@proctor/db";
import { suiteStatuses } from "@proctor/db/runs";
import { diagnosis } from "@proctor/qa/diagnosis";
import { z } from "zod";
import { attach, attachmentAdded, fileByHandle } from "../attachments/attach.ts";
import { caseKeys } from "../cases/keys.ts";
import { resolveCase } from "../cases/lookup.ts";
import { diagnoseResult } from "../diagnosis/store.ts";
import { resultKeys, runNumber, runReference } from "../runs/keys.ts";
import { assertChangeable, resolveRun } from "../runs/lookup.ts";
import { progressOutput, rollUp } from "../runs/progress.ts";
import { appendResult } from "./append.ts";
import { stepsLeft } from "./derive.ts";
import { chooseItem, holdItems, type ItemState } from "./item-state.ts";
import { applyReport, UNTESTED, type Verdict } from "./merge.ts";
import { stepAtFault } from "./output.ts";
import { progressAfter } from "./progress-after.ts";
import { reportInput } from "./report.ts";
import { resultReported } from "./retract.ts";
import { statusesOf } from "./statuses.ts";

export const receiptOutput = z.object({
  case: z.string(),
  configuration: z.string().optional(),
  /** The key of the result that now stands. */
  result: z.string(),
  status: z.string(),
  stepAtFault: z.number().optional(),
  stepsLeft: z.array(z.number()).optional(),
  unverified: z.boolean().optional(),
});

/** Journals the new result, if there is one, and says what stands. */
export function receiptFor(
  { changed }: WriteContext,
  item: ItemState,
  next: Verdict | undefined,
): z.output<typeof receiptOutput> {
  const { run, caseNumber } = item;
  const id = { run, caseNumber, sequence: next ? item.nextSequence : (item.result ?? 0) };
  const result = resultKeys.format(id);
  if (next) changed(resultReported.of(result, id));
  const { status, outcome, steps, unverified } = next ?? item.standing?.verdict ?? UNTESTED;
  return {
    case: caseKeys.format(caseNumber),
    configuration: item.configuration || undefined,
    result,
    status,
    stepAtFault: stepAtFault(steps),
    stepsLeft: outcome === "in_progress" ? stepsLeft(steps, item.stepCount) : undefined,
    unverified: unverified || undefined,
  };
}

const standing = statement<unknown, [run: number, caseNumber: number, sequence: number]>(
  "select from run_items where run = $1 and case_number = $2 and result = $3",
);

export async function resultStands(db: TenantDb, key: string): Promise<boolean> {
  const id = resultKeys.parse(key);
  return id !== undefined && (await standing(db, id.run, id.caseNumber, id.sequence)).length > 0;
}

/** A case's own key takes one round trip. An alias, or a mistake, takes a few more. */
async function holdReported({ db }: WriteContext, runKey: string, reference: string) {
  const run = runNumber(runKey);
  const keyed = caseKeys.parse(reference);
  const items = keyed === undefined ? [] : await holdItems(db, run, keyed);
  if (items.length > 0) return items;
  await resolveRun(db, runKey);
  return holdItems(db, run, (await resolveCase(db, reference)).number);
}

export const reportResult = defineOperation({
  name: "report_result",
  description:
    "Report some or all of a case's steps, counted from 1; its status follows from them. Give " +
    "status alone for a case of one step or none. Cannot replace a person's result.",
  tier: "contained",
  scope: "report",
  toolset: "runs",
  listed: true,
  input: (project) =>
    z.strictObject({
      run: runReference,
      ...reportInput(project),
      attachments: z.array(z.string().max(100)).max(20).optional(),
    }),
  output: receiptOutput.extend({
    run: z.string(),
    suite: z.string(),
    suiteStatus: z.enum(suiteStatuses),
    progress: progressOutput,
    /** Of a new failure, from its notes. */
    diagnosis: diagnosis.optional(),
  }),
  spends: ({ attachments = [] }) => ({ budget: "results", amount: 1 + attachments.length }),
  subject: ({ run, case: key, attachments = [] }) =>
    attachments.length === 0 && caseKeys.parse(key) ? `${run}/${key}` : undefined,
  undo: [resultReported, attachmentAdded],
  stands: ({ db }, first) => resultStands(db, first.result),
  async run(context, { attachments = [], ...report }) {
    const { db, author, project } = context;
    const item = chooseItem(await holdReported(context, report.run, report.case), report);
    assertChangeable({ number: item.run, state: item.runState }, author);
    const next = applyReport(item, report, author, statusesOf(project));
    // With the commit, because others wait for the rows that count the run's progress.
    if (next) db.withCommit(() => appendResult(context, item, next));
    const from = (item.standing?.verdict ?? UNTESTED).outcome;
    const to = next?.outcome ?? from;
    const { progress, suiteProgress } = progressAfter(db, item, from, to);
    const receipt = receiptFor(context, item, next);
    for (const handle of attachments) {
      const target = { target: receipt.result, run: item.run, caseNumber: item.caseNumber };
      await attach(context, target, await fileByHandle(context, handle));
    }
    return {
      run: report.run,
      ...receipt,
      suite: item.suite,
      suiteStatus: item.override ?? rollUp(suiteProgress),
      progress,
      diagnosis:
        next?.outcome === "failed"
          ? await diagnoseResult(context, { ...item, sequence: item.nextSequence }, next)
          : undefined,
    };
  },
});
