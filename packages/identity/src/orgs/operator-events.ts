import type { Db, Origin } from "@proctor/contract";
import { orgs } from "@proctor/db/identity";
import { accessEvent, storeEvents, type Access } from "@proctor/guard";

export const OPERATOR_ORIGIN: Origin = { face: "cli", ip: "local" };

export type OperatorAct = Pick<Access, "tool" | "grant" | "returned" | "details"> & {
  /** Without one, the act concerns every org. */
  orgId?: string;
};

/** What is done on the database directly has no caller, and still shows in each org's log. */
export async function auditOperator(db: Db, act: OperatorAct, now: Date): Promise<void> {
  const concerned = act.orgId ? [{ id: act.orgId }] : await db.select({ id: orgs.id }).from(orgs);
  const events = concerned.map(({ id: orgId }) =>
    accessEvent({ ...act, orgId, email: "operator", origin: OPERATOR_ORIGIN }, now),
  );
  await storeEvents(db, events);
}
