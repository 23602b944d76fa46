import {
  defineSetting,
  Refusal,
  type Project,
  type TenantDb,
  type Transaction,
} from "@proctor/contract";
import { testRailConnections } from "@proctor/db/testrail";
import { z } from "zod";

export type Connection = typeof testRailConnections.$inferSelect;

/** Lets the scheduler pass over the projects that have no connection. */
export const testRailSetting = defineSetting(
  "testrail",
  z.object({ connected: z.boolean().default(false) }),
);

export const keyPurpose = (project: Project) => `testrail ${project.id}`;

export async function findConnection(db: TenantDb): Promise<Connection | undefined> {
  return (await db.select().from(testRailConnections))[0];
}

/** Reads the connection in order to change it. */
export async function lockConnection(db: Transaction): Promise<Connection | undefined> {
  return (await db.select().from(testRailConnections).for("update"))[0];
}

export async function requireConnection(db: Transaction): Promise<Connection> {
  const connection = await lockConnection(db);
  if (connection?.sealedKey) return connection;
  throw new Refusal("not_found", "This project is not connected. Use connect_testrail first.");
}
