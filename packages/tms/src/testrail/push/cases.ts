import { onlyRow, statement } from "@proctor/db";
import { caseKeys } from "../../cases/keys.ts";
import { authorJson, emailSql, type AuthorOutput } from "../../cases/output.ts";
import { readCases } from "../../cases/read.ts";
import type { Layout } from "../mapping/layout.ts";
import type { Sync } from "../sync.ts";
import { pushCase } from "./case.ts";
import { creditTo } from "./credit.ts";
import { SECTIONS } from "./sections.ts";
import { forgetIntents } from "./write-once.ts";

/**
 * Every version of a case was written, promoted or approved by a person, and drafts are not cases.
 * What came from a file, or was here before pushing began, is not sent until a person changes it.
 */
export const casesToPush = statement<
  { number: number; version: number; sentAt: Date | null },
  [since: Date | null]
>(`
  select number, coalesce(intent.version, cases.version) as version, intent.sent_at as "sentAt"
  from cases
  left join testrail_cases link on link.case_number = number
  left join testrail_writes intent on intent.key = 'TC-' || number
  where intent.key is not null or (
    $1::timestamptz is not null and archived_at is null and link.in_conflict is not true
    and link.version is distinct from cases.version
    and (link.version = 0 or (
      select source <> 'import' and (link.version is not null or created_at >= $1)
      from case_versions where case_number = number and version = cases.version)))
  order by number`);

const writerOf = statement<{ author: AuthorOutput; reviewer: string | null }, [number, number]>(`
  select ${authorJson("case_versions")} as author, ${emailSql("reviewer")} as reviewer
  from case_versions where case_number = $1 and version = $2`);

export async function pushCases(sync: Sync, layout: Layout): Promise<void> {
  const { db } = sync.job;
  for (const { number, version, sentAt } of await casesToPush(db, sync.connection.pushSince)) {
    const key = caseKeys.format(number);
    const ours = onlyRow(await readCases(db, [{ number, version }]));
    const { author, reviewer } = onlyRow(await writerOf(db, number, version));
    const credit = `Written by ${creditTo(author)}${reviewer ? `, promoted by ${reviewer}` : ""}.`;
    const wasTaken = await sync.tolerating(key, () =>
      pushCase({ sync, layout, ours, credit, sentAt: sentAt ?? undefined }),
    );
    // The case may have been changed again while that write was in doubt.
    if (sentAt && wasTaken) sync.hasWritesInDoubt = true;
  }
  await forgetIntents(sync, SECTIONS);
}
