import { defineOperation, Refusal, text, type Project, type WriteContext } from "@proctor/contract";
import { draftStates } from "@proctor/db/drafts";
import { editDistance, editKind } from "@proctor/qa/checks";
import { z } from "zod";
import { applyChanges, changesBetween, isSameState, type CaseState } from "../cases/content.ts";
import { changedFields } from "../cases/diff.ts";
import { caseChanges, versionNumber } from "../cases/inputs.ts";
import { caseKeys, caseReference, draftKeys } from "../cases/keys.ts";
import { lockCaseWriters } from "../cases/lock.ts";
import { assertNotArchived } from "../cases/lookup.ts";
import { assertVersion } from "../cases/read.ts";
import { saveCases, type CaseWrite } from "../cases/store.ts";
import { withChanges } from "../cases/write-case.ts";
import { editedCases, type EditedCase } from "./edited-cases.ts";
import { lintSetting } from "./lint-rules.ts";
import { caseKeyOf } from "./output.ts";
import { assertPending, changeDrafts, readDrafts, type DraftRow } from "./store.ts";

const stateAfter = {
  promote: "promoted",
  request_changes: "changes_requested",
  reject: "rejected",
} as const;

const decisionInput = (project: Project) =>
  z
    .strictObject({
      draft: caseReference,
      verdict: z.enum(["promote", "request_changes", "reject"]),
      edits: caseChanges(project).optional(),
      comment: text(4000).optional(),
      draftVersion: versionNumber
        .optional()
        .describe("The version of the draft that you read. Needed to promote a revised draft."),
      caseVersion: versionNumber
        .optional()
        .describe("To promote an edit whose case has moved on: the case's current version."),
    })
    .refine(({ verdict, edits }) => verdict === "promote" || !edits, {
      path: ["edits"],
      message: "only a promotion can carry edits",
    });
type Decision = z.output<ReturnType<typeof decisionInput>>;

/** An author can revise a draft while it is being read, so a promotion names what it approves. */
function assertSeen({ version }: DraftRow, { draft, verdict, draftVersion }: Decision): void {
  if (draftVersion === undefined && verdict === "promote" && version > 1) {
    throw new Refusal(
      "version_conflict",
      `${draft} has been revised, and is at version ${version}. Read it with get_draft, then ` +
        "promote it with that version as draftVersion.",
      { details: { draft, currentVersion: version } },
    );
  }
  assertVersion(draft, version, draftVersion ?? version);
}

/** Only the fields that the draft changed are laid over the case as it is now. */
function rebased(draft: DraftRow, { base, current }: EditedCase, decision: Decision): CaseState {
  assertNotArchived(current);
  if (current.version !== (decision.caseVersion ?? base.version)) {
    const moved = changedFields(base, current).join(", ") || "nothing";
    throw new Refusal(
      "version_conflict",
      `${decision.draft} edits version ${base.version} of ${caseKeys.format(base.number)}, which is ` +
        `now at version ${current.version} (changed: ${moved}). Compare them with get_draft; to ` +
        `apply the draft's fields on top, promote it with caseVersion: ${current.version}.`,
      { details: { draft: decision.draft, currentVersion: current.version } },
    );
  }
  return applyChanges(current, changesBetween(base, draft));
}

/** How much the reviewer had to change, kept for the figures on agents' work. */
function reviewEffort(project: Project, offered: CaseState, promoted: CaseState) {
  const review = { draft: offered.content, promoted: promoted.content };
  const { words, share } = editDistance(review);
  const kind = editKind(review, lintSetting.of(project));
  const onlyRefiled = kind === "none" && !isSameState(offered, promoted);
  return { editKind: onlyRefiled ? "substantive" : kind, editedWords: words, editedShare: share };
}

/** Writes the cases, and gives what each promoted draft has to record, by its number. */
async function promote(
  context: WriteContext,
  promotions: { draft: DraftRow; decision: Decision }[],
) {
  const cases = await editedCases(
    context.db,
    promotions.map(({ draft }) => draft),
  );
  const records = new Map<number, Partial<DraftRow>>();
  const writes: CaseWrite[] = [];
  for (const { draft, decision } of promotions) {
    const edited = cases.get(draft.number);
    if (edited && writes.some(({ base }) => base?.number === edited.base.number)) {
      throw new Refusal(
        "version_conflict",
        `${decision.draft} and an earlier draft in this batch both edit ${caseKeyOf(draft)}. ` +
          "Promote one, then compare the other with the result.",
      );
    }
    const offered = edited ? rebased(draft, edited, decision) : draft;
    const promoted = await withChanges(context.db, offered, decision.edits ?? {});
    writes.push({ ...promoted, base: edited?.current, draft });
    records.set(draft.number, reviewEffort(context.project, offered, promoted));
  }
  const saved = await saveCases(context, writes, "draft");
  saved.forEach(({ key, number, version }, index) => {
    const record = records.get(writes[index]?.draft?.number ?? 0) ?? {};
    Object.assign(record, { caseNumber: number, promotedVersion: version });
    context.changed({ kind: "case", key });
  });
  return records;
}

export const reviewDrafts = defineOperation({
  name: "review_drafts",
  description:
    "Promote drafts (with edits, if you like), ask for changes or reject them. " +
    "If one decision is refused, none is made.",
  tier: "contained",
  toolset: "drafts",
  input: (project) =>
    z.strictObject({
      decisions: z
        .array(decisionInput(project))
        .min(1)
        .max(200)
        .refine(
          (all) => new Set(all.map(({ draft }) => draft)).size === all.length,
          "name each draft once",
        ),
    }),
  output: z.object({
    decisions: z.array(
      z.object({
        draft: z.string(),
        state: z.enum(draftStates),
        case: z.string().optional(),
        version: z.number().optional(),
      }),
    ),
  }),
  async run(context, { decisions }) {
    const { db, author, now } = context;
    await lockCaseWriters(db);
    const drafts = await readDrafts(
      db,
      decisions.map(({ draft }) => draft),
    );
    const reviews = decisions.flatMap((decision, index) => {
      const draft = drafts[index];
      return draft ? { draft, decision } : [];
    });
    for (const { draft, decision } of reviews) {
      assertPending(draft);
      assertSeen(draft, decision);
      context.changed({ kind: "draft_reviewed", key: decision.draft });
    }
    const promoted = await promote(
      context,
      reviews.filter(({ decision }) => decision.verdict === "promote"),
    );
    const decided = await changeDrafts(
      db,
      reviews.map(({ draft, decision: { verdict, comment = null } }) => ({
        draft,
        change: {
          state: stateAfter[verdict],
          reviewer: author.personId,
          reviewedAt: now,
          comment,
          sentBack: draft.sentBack || verdict === "request_changes",
          ...promoted.get(draft.number),
        },
      })),
    );
    return {
      decisions: decided.map((draft) => ({
        draft: draftKeys.format(draft.number),
        state: draft.state,
        case: caseKeyOf(draft),
        version: draft.promotedVersion ?? undefined,
      })),
    };
  },
});
