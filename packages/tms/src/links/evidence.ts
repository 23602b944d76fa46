import type { TenantDb } from "@proctor/contract";
import { statement } from "@proctor/db";

const hanging = (condition: string) =>
  statement<unknown, [string | number]>(
    `select from links where ${condition} union all select from attachments where ${condition} limit 1`,
  );
const onTarget = hanging("target = $1");
const inRun = hanging("run = $1");

// An undo has by then removed the session's own, so what these find is someone else's.
export async function hasEvidence(db: TenantDb, key: string): Promise<boolean> {
  return (await onTarget(db, key)).length > 0;
}

export async function runHasEvidence(db: TenantDb, run: number): Promise<boolean> {
  return (await inRun(db, run)).length > 0;
}

export const HAS_EVIDENCE = { kept: "Someone else has linked a ticket or attached a file to it." };
