import { randomUUID } from "node:crypto";
import type { Db, Tenant, Transaction } from "@proctor/contract";
import { statement } from "@proctor/db";
import PgBoss from "pg-boss";

/** Every kind of job shares one queue, so that an idle process polls with one query. */
export const QUEUE = "proctor";

/** A try lapses after this long, unless the process that runs it renews it. */
const LEASE_SECONDS = 30;

export interface Envelope {
  job: string;
  tenant?: Tenant;
  payload?: unknown;
}

export interface EnqueueOptions {
  /** While a job of this kind, tenant and key waits for its first try, no other is added. */
  key?: string;
  delaySeconds?: number;
}

export function entryFor(
  data: Envelope,
  retries: number,
  { key = randomUUID(), delaySeconds = 0 }: EnqueueOptions,
): PgBoss.JobInsert {
  return {
    name: QUEUE,
    data,
    singletonKey: [data.job, data.tenant?.orgId, data.tenant?.projectId, key].join(" "),
    startAfter: `${delaySeconds} seconds`,
    retryLimit: retries,
    retryDelay: 5,
    retryBackoff: true,
    expireInSeconds: LEASE_SECONDS,
  };
}

/** pg-boss gives a failed try its own back-off, and takes no other. */
export const postpone = statement<never, [id: string, waitMs: number]>(`
  update pgboss.job set start_after = greatest(start_after, now() + $2::float8 * interval '1 ms')
  where name = '${QUEUE}' and id = $1 and state = 'retry'`);

/**
 * A script that fails after its own BEGIN, as the loser of a race to install does, would hand its
 * connection back inside an aborted transaction. Without BEGIN it is one transaction all the same.
 */
const unwrapped = (script: string) => script.trim().replace(/^BEGIN;|COMMIT;$/g, "");

/** pg-boss with no pool and no timer of its own: each statement goes through `db`. */
export function bossOver({ $client }: Pick<Db, "$client">): PgBoss {
  return new PgBoss({
    db: { executeSql: (text, values) => $client.query({ text: unwrapped(text) }, values) },
    schedule: false,
    supervise: false,
    archiveCompletedAfterSeconds: 3_600,
  });
}

/** The tenant's role has no rights on the queue, so it is put down for this one statement. */
export function insertOnCommit(db: Transaction, entry: PgBoss.JobInsert): void {
  db.withCommit(() =>
    Promise.all([
      db.$client.query({ text: "set local role none" }),
      bossOver(db).insert([entry]),
      db.$client.query({ text: "set local role proctor_tenant" }),
    ]),
  );
}
