import { fitted } from "../fitted.ts";
import { qualityOperations } from "../quality/operations.ts";
import { draftCase } from "./draft-case.ts";
import { getDraft } from "./get-draft.ts";
import { setLintRules } from "./lint-rules.ts";
import { listDrafts } from "./list-drafts.ts";
import { proposeEdit } from "./propose-edit.ts";
import { reviewDrafts } from "./review-drafts.ts";
import { getReviewQueue } from "./review-queue.ts";
import { reportTrial } from "./trials.ts";
import { withdrawDraft } from "./withdraw-draft.ts";

export const draftOperations = [
  fitted(listDrafts, { page: "drafts" }),
  fitted(draftCase),
  fitted(proposeEdit),
  fitted(getDraft),
  withdrawDraft,
  reportTrial,
  getReviewQueue,
  reviewDrafts,
  setLintRules,
  ...qualityOperations,
] as const;
