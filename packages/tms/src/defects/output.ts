import { timestamp, type TenantDb } from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import { defectStates } from "@proctor/db/failures";
import { severity } from "@proctor/qa/diagnosis";
import { z } from "zod";
import { authorJson, authorOutput, emailSql } from "../cases/output.ts";
import { linkOutput, linksSql } from "../links/output.ts";
import { isoTime } from "../runs/iso-time.ts";

export const defectOutput = z.object({
  key: z.string(),
  version: z.number(),
  title: z.string(),
  severity,
  state: z.enum(defectStates),
  resolution: z.string().optional(),
  foundIn: z.string().optional(),
  /** An earlier defect with the same cause, which was thought to be fixed. */
  recurrenceOf: z.string().optional(),
  failureCount: z.number(),
  links: z.array(linkOutput),
  author: authorOutput,
  createdAt: timestamp,
  updatedBy: z.string().optional(),
  updatedAt: timestamp.optional(),
});
type DefectOutput = z.output<typeof defectOutput>;

export function defectsWhere<Values extends unknown[]>(condition: string) {
  return statement<{ defect: DefectOutput; number: number }, Values>(`
    select number, json_strip_nulls(json_build_object(
      'key', 'DEF-' || number, 'version', version, 'title', title, 'severity', severity,
      'state', state, 'resolution', resolution, 'foundIn', 'R-' || run,
      'recurrenceOf', 'DEF-' || recurrence_of,
      'failureCount', (select count(*) from defect_failures where defect = defects.number),
      'links', coalesce(${linksSql("links.target = 'DEF-' || defects.number")}, '[]'),
      'author', ${authorJson("defects")}, 'createdAt', ${isoTime("created_at")},
      'updatedBy', ${emailSql("defects.updated_by")}, 'updatedAt', ${isoTime("updated_at")})) as defect
    from defects where ${condition}`);
}

/** SQL: the row `defects` was found in, or explains a failure of, one of these runs. */
export const concernsRuns = (runs: string) => `(defects.run = any(${runs}) or exists (
  select from defect_failures link
  where link.defect = defects.number and link.run = any(${runs}) offset 0))`;

const byNumber = defectsWhere<[number]>("number = $1");

export async function describeDefect(db: TenantDb, number: number): Promise<DefectOutput> {
  return onlyRow(await byNumber(db, number)).defect;
}
