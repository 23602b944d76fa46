import {
  keyFormat,
  notFound,
  Refusal,
  timestamp,
  type TenantDb,
  type Transaction,
} from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import { fixes, fixStates } from "@proctor/db/failures";
import { comparisonCounts } from "@proctor/qa/diagnosis";
import { eq } from "drizzle-orm";
import { z } from "zod";
import { authorJson, authorOutput, emailSql } from "../cases/output.ts";
import { isoTime } from "../runs/iso-time.ts";

export const fixKeys = keyFormat("FIX");
export const fixReference = z.string().max(200);
export const digestInput = z.string().regex(/^[\da-f]{64}$/, "use the digest that get_fix gives");

export type Fix = typeof fixes.$inferSelect;

export const verificationOutput = z.object({
  id: z.string(),
  outcome: z.enum(["verified", "not_fixed", "regressed", "unverified"]),
  command: z.string(),
  exitCode: z.number(),
  run: z.string().optional(),
  /** Against the baseline. */
  counts: comparisonCounts.optional(),
  author: authorOutput,
  time: timestamp,
});
export type Verification = z.output<typeof verificationOutput>;

export const fixOutput = z.object({
  key: z.string(),
  title: z.string(),
  state: z.enum(fixStates),
  baseline: z.string(),
  defect: z.string().optional(),
  author: authorOutput,
  createdAt: timestamp,
  reviewer: z.string().optional(),
  reviewedAt: timestamp.optional(),
  comment: z.string().optional(),
  /** The latest. */
  verification: verificationOutput.optional(),
});
export type FixOutput = z.output<typeof fixOutput>;

export function fixesWhere<Values extends unknown[]>(condition: string) {
  return statement<{ fix: FixOutput; number: number }, Values>(`
    select number, json_strip_nulls(json_build_object(
      'key', 'FIX-' || number, 'title', title, 'state', state, 'baseline', 'R-' || baseline,
      'defect', 'DEF-' || defect, 'author', ${authorJson("fixes")},
      'createdAt', ${isoTime("created_at")}, 'reviewer', ${emailSql("fixes.reviewer")},
      'reviewedAt', ${isoTime("reviewed_at")}, 'comment', comment,
      'verification', verifications -> -1)) as fix
    from fixes where ${condition}`);
}

const byNumber = fixesWhere<[number]>("number = $1");

export async function describeFix(db: TenantDb, number: number): Promise<FixOutput> {
  return onlyRow(await byNumber(db, number)).fix;
}

const selectFix = (db: TenantDb, key: string) =>
  db
    .select()
    .from(fixes)
    .where(eq(fixes.number, fixKeys.parse(key) ?? 0));

function found([fix]: Fix[], key: string): Fix {
  if (!fix) throw notFound("fix", key, "list_fixes gives the keys.");
  return fix;
}

export const resolveFix = async (db: TenantDb, key: string) => found(await selectFix(db, key), key);

export const lockFix = async (db: Transaction, key: string) =>
  found(await selectFix(db, key).for("update"), key);

export async function changeFix(db: Transaction, { number }: Fix, change: Partial<Fix>) {
  await db.update(fixes).set(change).where(eq(fixes.number, number));
}

export function assertState({ number, state }: Fix, allowed: Fix["state"][]): void {
  if (allowed.includes(state)) return;
  const message = `${fixKeys.format(number)} is ${state}; this needs it ${allowed.join(" or ")}.`;
  throw new Refusal("version_conflict", message);
}

export const verificationsOf = (fix: Fix) => z.array(verificationOutput).parse(fix.verifications);
