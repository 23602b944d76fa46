import type { Clock, Db } from "@proctor/contract";
import { onlyRow, statement, type Database } from "@proctor/db";
import { auditAnchors, auditCheckpoints, type Checkpoint } from "@proctor/db/audit-chain";
import { desc, eq } from "drizzle-orm";
import { CHAIN_START, extend, isSigned, type CheckpointKey, type Position } from "./checkpoint.ts";
import { RECORD } from "./record.ts";
import { forgetRemovedEvents, INDEXED, INDEXING } from "./terms.ts";
import type { Witness } from "./witness.ts";

/** A seal takes whole inserts, until it has this many events. */
const BATCH = 2_000;

// Plans are kept, and one made while the log was small would go on reading all of it.
const takeTurn = statement<never, [org: string]>(`
  select set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true),
    pg_advisory_xact_lock(hashtextextended('audit ' || $1, 0))`);

const orgsWaiting = statement<{ id: string }>(
  "select id from orgs where id in (select org_id from audit_unsealed)",
);

interface RetentionLimits {
  sealedBefore: Date;
  through: number;
}

interface Batch {
  /** An array literal, which goes back to Postgres as it came. */
  ids: string | null;
  digests: string;
  oldest: Date;
  newest: Date;
}

// Each event is fetched by its key, whatever the statistics say, and once for both its uses.
const takeBatch = statement<Batch, [org: string]>(`
  with waiting as (
    select ctid, sum(cardinality(ids)) over (order by first) - cardinality(ids) as ahead
    from audit_unsealed where org_id = $1 order by first limit ${BATCH}
  ), taken as (
    delete from audit_unsealed where ctid = any(array(select ctid from waiting where ahead < ${BATCH}))
    returning ids
  ), events as materialized (
    select event.* from (select unnest(ids) as taken_id from taken order by 1) ids, lateral (
      select id, time, encode(sha256(convert_to(${RECORD}, 'UTF8')), 'hex') as digest, ${INDEXED}
      from audit_events where org_id = $1 and id = taken_id limit 1) event
  ), ${INDEXING}
  select array_agg(id)::text as ids, string_agg(digest, ' ') as digests,
    min(time) as oldest, max(time) as newest
  from events`);

const storeSeal = statement(`
  insert into audit_checkpoints (org_id, last, checkpoint, event_ids, hashes, oldest, newest)
  values ($1, $2, $3, $4, decode($5, 'hex'), $6, $7)`);

const oldestSeals = statement<{ checkpoint: Checkpoint }, [org: string]>(
  "select checkpoint from audit_checkpoints where org_id = $1 order by last limit 25",
);

const removeThrough = statement<never, [org: string, last: number]>(`
  with removed as (
    delete from audit_checkpoints where org_id = $1 and last <= $2 returning event_ids)
  delete from audit_events
  where org_id = $1 and id = any(array(select unnest(event_ids) from removed))`);

export async function readAnchor(db: Db, orgId: string): Promise<Checkpoint | undefined> {
  const [row] = await db.select().from(auditAnchors).where(eq(auditAnchors.orgId, orgId));
  return row?.checkpoint;
}

export async function readHead(db: Db, orgId: string): Promise<Checkpoint | undefined> {
  const [row] = await db
    .select({ checkpoint: auditCheckpoints.checkpoint })
    .from(auditCheckpoints)
    .where(eq(auditCheckpoints.orgId, orgId))
    .orderBy(desc(auditCheckpoints.last))
    .limit(1);
  return row?.checkpoint ?? readAnchor(db, orgId);
}

/** The one writer of the hash chains. Processes take turns at an org under a lock. */
export class AuditChain {
  constructor(
    private readonly database: Database,
    readonly key: CheckpointKey,
    private readonly witness: Witness,
    private readonly clock: Clock,
  ) {}

  async witnessed(orgId: string): Promise<Checkpoint | undefined> {
    const kept: unknown = JSON.parse((await this.witness.recall(orgId)) ?? "null");
    return isSigned(kept, this.key.publicKey) && kept.org === orgId ? kept : undefined;
  }

  /** One batch for each org that has events waiting. True if some org has more. */
  async sealWaiting(): Promise<boolean> {
    let hasMore = false;
    for (const { id } of await orgsWaiting(this.database.system)) {
      if (await this.#sealBatch(id)) hasMore = true;
    }
    return hasMore;
  }

  async sealAll(orgId: string): Promise<void> {
    while (await this.#sealBatch(orgId));
  }

  async #sealBatch(orgId: string): Promise<boolean> {
    // Sealing goes on while the witness is out of reach, and tells it of a later checkpoint.
    const witnessed = await this.witnessed(orgId).catch(() => undefined);
    const sealed = await this.database.systemTransaction(async (db) => {
      await takeTurn(db, orgId);
      const batch = onlyRow(await takeBatch(db, orgId));
      if (batch.ids === null) return undefined;
      const stored: Position = (await readHead(db, orgId)) ?? CHAIN_START;
      // After a cut the chain goes on from the witnessed end, so that the gap never heals.
      const head = witnessed && witnessed.last > stored.last ? witnessed : stored;
      let { hash } = head;
      const hashes = batch.digests.split(" ").map((digest) => (hash = extend(hash, digest)));
      const checkpoint = this.key.sign({
        kind: "seal",
        org: orgId,
        first: head.last + 1,
        last: head.last + hashes.length,
        previous: head.hash,
        hash,
        time: this.clock().toISOString(),
      });
      const { ids, oldest, newest } = batch;
      await storeSeal(db, orgId, checkpoint.last, checkpoint, ids, hashes.join(""), oldest, newest);
      return checkpoint;
    });
    if (!sealed) return false;
    await this.witness.remember(sealed).catch(() => {});
    return sealed.last - sealed.first + 1 >= BATCH;
  }

  async removeDue(orgId: string, limits: RetentionLimits, signal: AbortSignal): Promise<void> {
    let hasRemoved = false;
    while (!signal.aborted && (await this.removeOldest(orgId, limits))) hasRemoved = true;
    if (!hasRemoved) return;
    await this.database.systemTransaction(async (db) => {
      await takeTurn(db, orgId);
      await forgetRemovedEvents(db, orgId);
    });
  }

  /** Removes some of the oldest events, and signs where the chain now starts. False if none is due. */
  removeOldest(orgId: string, limits: RetentionLimits): Promise<boolean> {
    return this.database.systemTransaction(async (db) => {
      await takeTurn(db, orgId);
      // Only a signed time counts, or an edited one would have retention erase the evidence.
      const due = (await oldestSeals(db, orgId)).findLast(
        ({ checkpoint }) =>
          isSigned(checkpoint, this.key.publicKey) &&
          checkpoint.kind === "seal" &&
          checkpoint.org === orgId &&
          checkpoint.last <= limits.through &&
          new Date(checkpoint.time) < limits.sealedBefore,
      );
      if (!due) return false;
      const { last, hash } = due.checkpoint;
      const checkpoint = this.key.sign({
        kind: "retention",
        org: orgId,
        first: 1,
        last,
        previous: CHAIN_START.hash,
        hash,
        time: this.clock().toISOString(),
      });
      await db.$client.query({ text: "set local proctor.retention = 'on'" });
      await removeThrough(db, orgId, last);
      await db
        .insert(auditAnchors)
        .values({ orgId, checkpoint })
        .onConflictDoUpdate({ target: auditAnchors.orgId, set: { checkpoint } });
      return true;
    });
  }
}
