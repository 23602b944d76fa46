import { defineChange } from "@proctor/contract";
import { draftKeys } from "../cases/keys.ts";
import { caseKeyOf } from "./output.ts";
import { isPending } from "./states.ts";
import { changeDraft, lockDraft, type Draft, type DraftRow, type Proposal } from "./store.ts";

function whyKept(draft: Draft) {
  if (draft.state === "promoted") return { kept: `A person promoted it to ${caseKeyOf(draft)}.` };
  if (draft.state === "changes_requested") return { kept: "A person has asked for changes to it." };
  return { kept: "Someone has changed it since, outside this session." };
}

export const draftOpened = defineChange<{ stamp: string }>({
  kind: "draft_opened",
  async undo({ db }, key, { stamp }) {
    const draft = await lockDraft(db, key);
    if (draft.state === "withdrawn" || draft.state === "rejected") return undefined;
    if (draft.stamp !== stamp) return whyKept(draft);
    await changeDraft(db, draft, { state: "withdrawn" });
    return undefined;
  },
});

/** A revision or a withdrawal, with what the draft was before it. */
export const draftChanged = defineChange<{
  stamp: string;
  before: Partial<Proposal> & Pick<DraftRow, "state" | "stamp">;
}>({
  kind: "draft_changed",
  async undo({ db }, key, { stamp, before }) {
    const draft = await lockDraft(db, key);
    if (draft.stamp !== stamp) {
      return isPending(draft) || draft.state === "promoted" ? whyKept(draft) : undefined;
    }
    // A reviewer who read the revision must not promote something else under its number.
    const version = draft.state === "withdrawn" ? draft.version : draft.version + 1;
    await changeDraft(db, draft, { ...before, version });
    return undefined;
  },
});

export function opening({ number, stamp }: DraftRow) {
  return draftOpened.of(draftKeys.format(number), { stamp });
}

export function changeBetween(previous: DraftRow, next: DraftRow) {
  const { state, stamp, suite, content, reason, similar, likelyDuplicate, warnings } = previous;
  // A suite that it did not change may have been renamed by the time of an undo.
  const place = suite === next.suite ? {} : { suite };
  return draftChanged.of(draftKeys.format(next.number), {
    stamp: next.stamp,
    before: { state, stamp, ...place, content, reason, similar, likelyDuplicate, warnings },
  });
}
