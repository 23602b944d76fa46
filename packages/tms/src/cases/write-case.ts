import { defineOperation, type TenantDb, type WriteContext } from "@proctor/contract";
import { onlyRow } from "@proctor/db";
import type { VersionSource } from "@proctor/db/cases";
import { z } from "zod";
import { suiteReference } from "../suites/path.ts";
import { destination } from "../suites/store.ts";
import { applyChanges, contentOf, type CaseChanges, type CaseState } from "./content.ts";
import { caseChanges, storedContent, versionNumber, vocabularyForNew } from "./inputs.ts";
import { caseKeys, caseReference } from "./keys.ts";
import { lockCaseWriters } from "./lock.ts";
import { assertNotArchived } from "./lookup.ts";
import { assertVersion, lockCase, readVersion } from "./read.ts";
import { saveCases, type CaseWrite } from "./store.ts";

const savedOutput = z.object({ key: z.string(), suite: z.string(), version: z.number() });

async function save(context: WriteContext, write: CaseWrite, source: VersionSource) {
  const { key, suite, version, outcome } = onlyRow(await saveCases(context, [write], source));
  if (outcome !== "unchanged") context.changed({ kind: "case", key });
  return { key, suite, version };
}

/** Reads a case in order to write its next version. */
export async function lockForEdit({ db }: WriteContext, key: string, expectedVersion: number) {
  const base = await lockCase(db, key);
  assertNotArchived(base);
  assertVersion(caseKeys.format(base.number), base.version, expectedVersion);
  return base;
}

/** Like `applyChanges`, for changes that name their suite as a caller does. */
export async function withChanges(db: TenantDb, state: CaseState, changes: CaseChanges) {
  const moves = changes.suite !== undefined && changes.suite !== state.suite;
  const suite = moves ? (await destination(db, changes.suite ?? "")).path : state.suite;
  return applyChanges(state, { ...changes, suite });
}

export const createCase = defineOperation({
  name: "create_case",
  description: "Write a new case directly, without a draft.",
  tier: "contained",
  toolset: "cases",
  input: (project) =>
    storedContent.extend({
      suite: suiteReference,
      newSuite: z.boolean().default(false),
      ...vocabularyForNew(project, "people"),
    }),
  output: savedOutput,
  async run(context, input) {
    await lockCaseWriters(context.db);
    const { path } = await destination(context.db, input.suite, input.newSuite);
    return save(context, { suite: path, content: contentOf(input) }, "edit");
  },
});

export const updateCase = defineOperation({
  name: "update_case",
  description:
    "Write a new version of a case from the fields that change. Lists are replaced whole; " +
    "an empty text or list, or null, removes a part.",
  tier: "contained",
  toolset: "cases",
  input: (project) =>
    caseChanges(project).extend({ key: caseReference, expectedVersion: versionNumber }),
  output: savedOutput,
  async run(context, { key, expectedVersion, ...changes }) {
    const base = await lockForEdit(context, key, expectedVersion);
    return save(context, { base, ...(await withChanges(context.db, base, changes)) }, "edit");
  },
});

export const restoreCase = defineOperation({
  name: "restore_case",
  description: "Write a new version of a case that says what an earlier version said.",
  tier: "contained",
  toolset: "cases",
  input: z.strictObject({
    key: caseReference,
    version: versionNumber,
    expectedVersion: versionNumber,
  }),
  output: savedOutput,
  async run(context, { key, version, expectedVersion }) {
    const base = await lockForEdit(context, key, expectedVersion);
    const { suite, content } = await readVersion(context.db, base, version);
    return save(context, { base, suite, content }, "restore");
  },
});
