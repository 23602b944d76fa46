import type { NodePgDatabase } from "drizzle-orm/node-postgres";
import type { QueryConfig, QueryResult } from "pg";

export interface Queryable {
  query(config: QueryConfig, values?: unknown[]): Promise<QueryResult>;
}

/** Drizzle without `transaction`: whoever hands out the handle owns the transaction. */
export type Db = Omit<NodePgDatabase, "transaction"> & { $client: Queryable };

export interface Tenant {
  orgId: string;
  projectId?: string;
}

/** An insert that gives no answer. It has no `with` clause, so that it can stand in one. */
export interface Insert {
  name: string;
  text: string;
}

/** Sees one tenant's rows only, and fills in `org_id` and `project_id` on insert. */
export type TenantDb = Db & { readonly tenant: Tenant };

export type Transaction = TenantDb & {
  /** Sends a statement in the same flight as COMMIT, so the rows it locks are held briefly. */
  withCommit(send: () => Promise<unknown>): void;
  /** The same for inserts that depend on nothing. A transaction sends all of them as one statement. */
  insertWithCommit(insert: Insert, values: unknown[]): void;
  /** Lets an org's transaction work in one of that org's projects for a while. */
  inProject<T>(projectId: string, work: () => Promise<T>): Promise<T>;
};
