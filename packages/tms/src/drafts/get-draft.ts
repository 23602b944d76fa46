import { defineOperation, type TenantDb } from "@proctor/contract";
import { onlyRow } from "@proctor/db";
import { z } from "zod";
import { changedFields, differenceOutput, diffStates, withFittingChanges } from "../cases/diff.ts";
import { caseReference } from "../cases/keys.ts";
import { caseContentOutput } from "../cases/output.ts";
import { partFields, textToFollow } from "../cases/parts.ts";
import { isTooLongFor } from "../fitted.ts";
import { findSuites } from "../suites/store.ts";
import { editedCases, type EditedCase } from "./edited-cases.ts";
import { draftSummaryOutput, similarOutput, summaryOf, warningOutput } from "./output.ts";
import { isPending } from "./states.ts";
import { readDraft, type Draft } from "./store.ts";
import { lastTrials, trialOutput } from "./trials.ts";

export const draftDetailOutput = draftSummaryOutput.extend({
  ...caseContentOutput.shape,
  newSuite: z.boolean(),
  prompt: z.string().optional(),
  reason: z.string().optional(),
  similar: z.array(similarOutput),
  distinctFrom: z.array(z.string()),
  warnings: z.array(warningOutput),
  trial: trialOutput.optional(),
  /** For an edit: the version that it was written against, and what it changes there. */
  baseVersion: z.number().optional(),
  changes: z.array(differenceOutput).optional(),
  /** For a pending edit whose case has moved on. Promoting it overwrites the `conflicts`. */
  stale: z
    .object({
      caseVersion: z.number(),
      archived: z.boolean(),
      changes: z.array(differenceOutput),
      conflicts: z.array(z.string()),
    })
    .optional(),
});

type Detail = z.output<typeof draftDetailOutput>;

function editDetail(draft: Draft, { base, current }: EditedCase) {
  const detail = { baseVersion: base.version, changes: diffStates(base, draft) };
  if (!isPending(draft) || (current.version === base.version && !current.archived)) return detail;
  const theirs = changedFields(base, current);
  const stale = {
    caseVersion: current.version,
    archived: current.archived,
    changes: diffStates(base, current),
    conflicts: changedFields(base, draft).filter((field) => theirs.includes(field)),
  };
  return { ...detail, stale };
}

/** All that a reviewer needs to decide on each draft. */
export async function detailsOf(db: TenantDb, drafts: Draft[]) {
  const [cases, trials, suites] = await Promise.all([
    editedCases(db, drafts),
    lastTrials(
      db,
      drafts.map(({ number }) => number),
    ),
    findSuites(
      db,
      drafts.map(({ suite }) => suite),
    ),
  ]);
  return drafts.map((draft): Detail => {
    const edited = cases.get(draft.number);
    return {
      ...summaryOf(draft),
      ...draft.content,
      newSuite: !suites.has(draft.suite),
      prompt: draft.prompt ?? undefined,
      reason: draft.reason ?? undefined,
      similar: draft.similar,
      distinctFrom: draft.distinctFrom,
      warnings: draft.warnings,
      trial: trials.get(draft.number),
      ...(edited && editDetail(draft, edited)),
    };
  });
}

export const getDraft = defineOperation({
  name: "get_draft",
  description:
    "Read a draft as its reviewer sees it: prompt, changes, similar cases, warnings and last trial. " +
    "Cannot decide on it.",
  tier: "read",
  scope: "read",
  toolset: "drafts",
  input: z.strictObject({ key: caseReference }),
  output: draftDetailOutput.extend(partFields),
  async run({ db, caller }, { key }) {
    const detail = onlyRow(await detailsOf(db, [await readDraft(db, key)]));
    if (!isTooLongFor(caller, detail)) return detail;
    return withFittingChanges(caller, { ...detail, ...textToFollow(detail, detail.version) });
  },
});
