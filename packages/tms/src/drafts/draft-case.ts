import { defineOperation, type TenantDb } from "@proctor/contract";
import { z } from "zod";
import { contentOf } from "../cases/content.ts";
import { labels, vocabularyForNew } from "../cases/inputs.ts";
import { caseKeys, caseReference, draftKeys } from "../cases/keys.ts";
import { lockCaseWriters } from "../cases/lock.ts";
import { resolveCases } from "../cases/lookup.ts";
import { suiteReference } from "../suites/path.ts";
import { destination } from "../suites/store.ts";
import { checkDuplicates, checkSteps } from "./checks.ts";
import { draftText } from "./limits.ts";
import { receiptOf, receiptOutput } from "./output.ts";
import { isPending } from "./states.ts";
import { openDraft, readDraft, readDrafts } from "./store.ts";
import { draftOpened, opening } from "./undo.ts";

async function keysOf(db: TenantDb, references: string[]): Promise<string[]> {
  const ofDrafts = references.filter((reference) => draftKeys.parse(reference));
  if (ofDrafts.length > 0) await readDrafts(db, ofDrafts);
  const cases = await resolveCases(
    db,
    references.filter((reference) => !ofDrafts.includes(reference)),
  );
  return [...cases.map(({ number }) => caseKeys.format(number)), ...ofDrafts];
}

export const draftCase = defineOperation({
  name: "draft_case",
  description:
    "Draft a new case for a person to review. Expected results must be observable, and copies are refused. Cannot publish.",
  tier: "contained",
  scope: "draft",
  toolset: "drafts",
  listed: true,
  input: (project) =>
    z.strictObject({
      suite: suiteReference.describe('Path ("A > B") or key'),
      ...draftText.shape,
      ...vocabularyForNew(project),
      tags: labels.optional(),
      requirements: labels.optional(),
      prompt: z.string().max(10_000).optional().describe("What the user asked for"),
      distinctFrom: z
        .array(caseReference)
        .max(20)
        .optional()
        .describe("Keys of look-alike cases that test something else"),
      newSuite: z.boolean().optional().describe("Make the suite on promotion"),
    }),
  output: receiptOutput.extend({
    /** The suite will be made when the draft is promoted. */
    newSuite: z.literal(true).optional(),
  }),
  undo: [draftOpened],
  stands: async ({ db }, { key }) => isPending(await readDraft(db, key)),
  async run(context, input) {
    const { db, project } = context;
    const content = contentOf(input);
    await lockCaseWriters(db);
    const suite = await destination(db, input.suite, input.newSuite ?? false);
    const distinctFrom = await keysOf(db, input.distinctFrom ?? []);
    const draft = await openDraft(context, {
      suite: suite.path,
      content,
      prompt: input.prompt,
      reason: null,
      distinctFrom,
      ...(await checkDuplicates(db, content, { distinctFrom })),
      warnings: checkSteps(project, content),
    });
    context.changed(opening(draft));
    return { ...receiptOf(draft), newSuite: suite.isNew || undefined };
  },
});
