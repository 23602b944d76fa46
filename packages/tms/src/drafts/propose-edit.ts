import { isDeepStrictEqual } from "node:util";
import { defineOperation, Refusal, text, type WriteContext } from "@proctor/contract";
import { contentFingerprint } from "@proctor/qa/checks";
import { z } from "zod";
import { isSameState, type CaseChanges, type CaseState } from "../cases/content.ts";
import { differenceOutput, diffStates, withFittingChanges } from "../cases/diff.ts";
import { changedParts, versionNumber, vocabularyForChanges } from "../cases/inputs.ts";
import { caseReference, draftKeys } from "../cases/keys.ts";
import { assertVersion, readCases } from "../cases/read.ts";
import { lockForEdit, withChanges } from "../cases/write-case.ts";
import { checkDuplicates, checkSteps } from "./checks.ts";
import { assertEditWithinLimits } from "./limits.ts";
import { caseKeyOf, receiptOf, receiptOutput } from "./output.ts";
import { isPending } from "./states.ts";
import {
  assertOwn,
  assertPending,
  baseOf,
  changeDraft,
  lockDraft,
  openDraft,
  readDraft,
} from "./store.ts";
import { changeBetween, draftChanged, draftOpened, opening } from "./undo.ts";

interface Edit extends CaseChanges {
  key: string;
  expectedVersion: number;
  reason: string;
}

async function edited({ db }: WriteContext, before: CaseState, edit: Edit): Promise<CaseState> {
  const { key, expectedVersion, reason, ...changes } = edit;
  const after = await withChanges(db, before, changes);
  if (isSameState(before, after)) {
    throw new Refusal(
      "invalid_input",
      `This changes nothing in ${key}. Send the fields that differ.`,
    );
  }
  assertEditWithinLimits(before.content, after.content);
  return after;
}

async function editCase(context: WriteContext, edit: Edit) {
  const before = await lockForEdit(context, edit.key, edit.expectedVersion);
  const after = await edited(context, before, edit);
  const draft = await openDraft(context, {
    ...after,
    caseNumber: before.number,
    baseVersion: before.version,
    reason: edit.reason,
    similar: [],
    likelyDuplicate: false,
    warnings: checkSteps(context.project, after.content, before.content),
  });
  context.changed(opening(draft));
  return { before, draft };
}

/** What decides whether a draft is a copy. */
const copiedParts = ({ content }: CaseState) => [
  contentFingerprint(content),
  content.preconditions,
];

async function reviseDraft(context: WriteContext, edit: Edit) {
  const { db, author, project } = context;
  const before = await lockDraft(db, edit.key);
  assertOwn(before, author);
  assertPending(before);
  assertVersion(edit.key, before.version, edit.expectedVersion);
  const after = await edited(context, before, edit);
  const [base] = await readCases(db, baseOf(before));
  const reworded = !isDeepStrictEqual(copiedParts(before), copiedParts(after));
  const draft = await changeDraft(db, before, {
    ...after,
    state: "open",
    version: before.version + 1,
    reason: edit.reason,
    ...(!base && reworded && (await checkDuplicates(db, after.content, before))),
    warnings: checkSteps(project, after.content, base?.content),
  });
  context.changed(changeBetween(before, draft));
  return { before, draft };
}

export const proposeEdit = defineOperation({
  name: "propose_edit",
  description:
    "Propose a change to a case for review, or revise your own draft. Send only fields that change; lists are replaced whole. Cannot publish or overwrite.",
  tier: "contained",
  scope: "draft",
  toolset: "drafts",
  listed: true,
  input: (project) =>
    z.strictObject({
      key: caseReference,
      expectedVersion: versionNumber.describe("The version you read"),
      reason: text(2000),
      ...changedParts.shape,
      ...vocabularyForChanges(project),
    }),
  output: receiptOutput.extend({ case: z.string().optional(), changes: z.array(differenceOutput) }),
  undo: [draftOpened, draftChanged],
  async stands({ db }, first) {
    const draft = await readDraft(db, first.key);
    return isPending(draft) && draft.version === first.version;
  },
  async run(context, edit) {
    const propose = draftKeys.parse(edit.key) === undefined ? editCase : reviseDraft;
    const { before, draft } = await propose(context, edit);
    const receipt = { ...receiptOf(draft), case: caseKeyOf(draft) };
    return withFittingChanges(context.caller, { ...receipt, changes: diffStates(before, draft) });
  },
});
