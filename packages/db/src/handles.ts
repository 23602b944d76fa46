import type { Db, Insert, Queryable, Tenant, Transaction } from "@proctor/contract";
import { NodePgDatabase, NodePgSession, type NodePgClient } from "drizzle-orm/node-postgres";
import { PgDialect } from "drizzle-orm/pg-core";
import { sendTogether } from "./inserts.ts";
import { setLocally, type Settings } from "./local-settings.ts";
import { onlyRow, statement } from "./statement.ts";

const dialect = new PgDialect();

export function drizzleOver(client: Queryable): Db {
  const session = new NodePgSession<Record<string, never>, Record<string, never>>(
    client as NodePgClient,
    dialect,
    undefined,
  );
  return Object.assign(new NodePgDatabase(dialect, session, undefined), { $client: client });
}

export const asTenant = ({ orgId, projectId = "" }: Tenant): Settings => ({
  role: "proctor_tenant",
  "proctor.org": orgId,
  "proctor.project": projectId,
});

const enterProject = statement(
  "select set_config('proctor.project', id::text, true) from projects where id = $1",
);

/** What sends the statements that come last in a transaction. */
export type Closing = (() => Promise<unknown>)[];

export function asTransaction(handle: Db, tenant: Tenant, closing: Closing): Transaction {
  const inserts: [Insert, unknown[]][] = [];
  const db: Transaction = Object.assign(handle, {
    tenant,
    withCommit: (send: () => Promise<unknown>) => void closing.push(send),
    insertWithCommit(insert: Insert, values: unknown[]) {
      if (inserts.push([insert, values]) === 1) closing.push(() => sendTogether(db, inserts));
    },
    async inProject<R>(projectId: string, inside: () => Promise<R>) {
      onlyRow(await enterProject(db, projectId));
      const value = await inside();
      await db.$client.query(setLocally(asTenant(tenant)));
      return value;
    },
  });
  return db;
}
