import {
  cursorInput,
  cursorOutput,
  cutPage,
  decodeCursor,
  defineOperation,
  timestamp,
} from "@proctor/contract";
import { statement } from "@proctor/db";
import { versionSources, type VersionSource } from "@proctor/db/cases";
import { z } from "zod";
import type { CaseState } from "./content.ts";
import { changedFields, differenceOutput, diffStates, withFittingChanges } from "./diff.ts";
import { versionNumber } from "./inputs.ts";
import { caseKeys, caseReference, draftKeys } from "./keys.ts";
import { resolveCase } from "./lookup.ts";
import { authorJson, authorOutput, emailSql, type AuthorOutput } from "./output.ts";
import { readVersion } from "./read.ts";

const PAGE = 50;

interface Row extends CaseState {
  version: number;
  source: VersionSource;
  written: Date;
  author: AuthorOutput;
  draft: number | null;
  reviewer: string | null;
}

const versionsUpTo = statement<Row, [number: number, version: number]>(`
  select version, content, source, draft, created_at as written,
    (select path from suites where number = suite) as suite,
    ${authorJson("case_versions")} as author, ${emailSql("reviewer")} as reviewer
  from case_versions where case_number = $1 and version <= $2
  order by version desc limit ${PAGE + 1}`);

export const getCaseHistory = defineOperation({
  name: "get_case_history",
  description:
    "List a case's versions, newest first: who wrote each, and which fields it changed. " +
    "Cannot restore one.",
  tier: "read",
  scope: "read",
  toolset: "cases",
  input: z.strictObject({ key: caseReference, cursor: cursorInput }),
  output: z.object({
    key: z.string(),
    versions: z.array(
      z.object({
        version: z.number(),
        source: z.enum(versionSources),
        author: authorOutput,
        writtenAt: timestamp,
        fromDraft: z.string().optional(),
        reviewer: z.string().optional(),
        changed: z.array(z.string()),
      }),
    ),
    cursor: cursorOutput,
  }),
  async run({ db, caller }, { key, cursor }) {
    const { number, version } = await resolveCase(db, key);
    const rows = await versionsUpTo(db, number, decodeCursor(cursor, versionNumber) ?? version);
    const versions = rows.map((row, index) => ({
      version: row.version,
      source: row.source,
      author: row.author,
      writtenAt: row.written.toISOString(),
      fromDraft: row.draft === null ? undefined : draftKeys.format(row.draft),
      reviewer: row.reviewer ?? undefined,
      changed: changedFields(rows[index + 1] ?? row, row),
    }));
    const page = cutPage(caller, versions, PAGE, (last) => last.version - 1);
    return { key: caseKeys.format(number), versions: page.items, cursor: page.cursor };
  },
});

export const diffCase = defineOperation({
  name: "diff_case",
  description:
    "Compare two versions of a case, by default the current one and the one before it. " +
    "Cannot compare different cases.",
  tier: "read",
  scope: "read",
  toolset: "cases",
  input: z.strictObject({
    key: caseReference,
    from: versionNumber.optional(),
    to: versionNumber.optional(),
  }),
  output: z.object({
    key: z.string(),
    from: z.number(),
    to: z.number(),
    changes: z.array(differenceOutput),
  }),
  async run({ db, caller }, input) {
    const current = await resolveCase(db, input.key);
    const to = input.to ?? current.version;
    const from = input.from ?? Math.max(to - 1, 1);
    const after = await readVersion(db, current, to);
    const before = await readVersion(db, current, from);
    const changes = diffStates(before, after);
    return withFittingChanges(caller, { key: caseKeys.format(current.number), from, to, changes });
  },
});
