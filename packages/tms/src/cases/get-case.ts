import {
  cursorInput,
  defineOperation,
  notFound,
  timestamp,
  type ProjectContext,
} from "@proctor/contract";
import { sharedLookup } from "@proctor/db";
import type { CaseContent } from "@proctor/db/cases";
import { z } from "zod";
import { draftSummaryOutput, summaryOf } from "../drafts/output.ts";
import { findDraft } from "../drafts/store.ts";
import { lastResultOutput, lastResultSql, type LastResult } from "../results/last-result.ts";
import { versionNumber } from "./inputs.ts";
import { caseKeys, caseReference, draftKeys } from "./keys.ts";
import {
  authorJson,
  authorOutput,
  caseContentOutput,
  emailSql,
  type AuthorOutput,
} from "./output.ts";
import { partAskedFor, partFields, partFor } from "./parts.ts";
import { unknownVersion } from "./read.ts";

const output = caseContentOutput.extend({
  key: z.string(),
  aliases: z.array(z.string()),
  suite: z.string(),
  version: z.number(),
  /** Only when `version` is an earlier one. */
  currentVersion: z.number().optional(),
  archived: z.literal(true).optional(),
  mergedInto: z.string().optional(),
  /** Who wrote this version, and when. */
  author: authorOutput,
  writtenAt: timestamp,
  fromDraft: z.string().optional(),
  reviewer: z.string().optional(),
  lastResult: lastResultOutput.optional(),
  draft: z.literal(true).optional(),
  ...partFields,
  ...draftSummaryOutput.pick({ state: true, case: true, comment: true }).partial().shape,
});

interface Row {
  number: number;
  current: number;
  archived: boolean;
  merged: number | null;
  aliases: string[];
  suite: string;
  content: CaseContent | null;
  author: AuthorOutput;
  written: Date;
  draft: number | null;
  reviewer: string | null;
  last: LastResult | null;
}

// A statement for each kind of key, since Postgres sets up even the branches that it skips.
const selectCase = (number: string) =>
  sharedLookup<Row, { number?: number; alias?: string; version?: number }>(`
  select asked.place, head.number, head.version as current, head.archived_at is not null as archived,
    head.merged_into as merged,
    to_json(array(select alias from case_aliases where case_number = head.number order by 1)) as aliases,
    (select path from suites where number = shown.suite) as suite,
    shown.content, shown.draft, shown.created_at as written, ${authorJson("shown")} as author,
    case when shown.reviewer is not null then ${emailSql("shown.reviewer")} end as reviewer,
    ${lastResultSql("head.number")} as last
  from json_to_recordset($1) as asked (place int, number int, alias text, version int)
  cross join lateral (
    select number, version, archived_at, merged_into from cases where number = ${number} limit 1
  ) head
  left join lateral (
    select * from case_versions
    where case_number = head.number and version = coalesce(asked.version, head.version) limit 1
  ) shown on true`);
const byNumber = selectCase("asked.number");
const byAlias = selectCase("(select case_number from case_aliases where alias = asked.alias)");

export const getCase = defineOperation({
  name: "get_case",
  description: "Read a case (TC-12 or an alias) or a draft (D-4) in full. Cannot change it.",
  tier: "read",
  scope: "read",
  toolset: "cases",
  listed: true,
  input: z.strictObject({
    key: caseReference,
    version: versionNumber.optional(),
    cursor: cursorInput,
  }),
  output,
  async run(context, input) {
    const { db, caller } = context;
    const { key } = input;
    const { version, piece } = partAskedFor(input);
    const draft = draftKeys.parse(key) && (await draftAsCase(context, key, version, piece));
    if (draft) return draft;
    const number = caseKeys.parse(key);
    const row =
      (number && (await byNumber(db, { number, version }))) ||
      (await byAlias(db, { alias: key, version }));
    if (!row) throw notFound("case or draft", key, "Find its key with search_cases.");
    const shown = version ?? row.current;
    if (!row.content) throw unknownVersion(caseKeys.format(row.number), shown, row.current);
    const { title, ...content } = partFor(caller, row.content, shown, piece);
    return {
      key: caseKeys.format(row.number),
      aliases: row.aliases,
      title,
      suite: row.suite,
      ...content,
      version: shown,
      currentVersion: shown === row.current ? undefined : row.current,
      archived: row.archived || undefined,
      mergedInto: row.merged === null ? undefined : caseKeys.format(row.merged),
      author: row.author,
      writtenAt: row.written.toISOString(),
      fromDraft: row.draft === null ? undefined : draftKeys.format(row.draft),
      reviewer: row.reviewer ?? undefined,
      lastResult: row.last ?? undefined,
    };
  },
});

async function draftAsCase(
  { db, caller }: ProjectContext,
  key: string,
  version?: number,
  piece?: number,
) {
  const draft = await findDraft(db, key);
  if (!draft) return undefined;
  if (version !== undefined && version !== draft.version) {
    throw unknownVersion(key, version, draft.version);
  }
  const { createdAt, kind, likelyDuplicate, ...summary } = summaryOf(draft);
  const content = partFor(caller, draft.content, draft.version, piece);
  return { ...summary, draft: true as const, aliases: [], ...content, writtenAt: createdAt };
}
