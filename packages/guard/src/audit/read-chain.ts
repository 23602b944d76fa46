import type { OrgContext, TenantDb } from "@proctor/contract";
import { statement } from "@proctor/db";
import { auditEvents } from "@proctor/db/audit";
import type { Checkpoint } from "@proctor/db/audit-chain";
import { and, sql } from "drizzle-orm";
import type { z } from "zod";
import type { SealedEvent } from "./chain-check.ts";
import { readAnchor } from "./chain.ts";
import { CHAIN_START, isSigned, type Position } from "./checkpoint.ts";
import { matching, type eventFilter } from "./find-events.ts";
import { RECORD } from "./record.ts";

/** As many as are checked or written in some ten milliseconds. */
export const FEW_EVENTS = 1_000;

interface Stretch {
  /** The key of its row, to read on from. */
  last: number;
  /** As stored: nothing has checked its signature yet. */
  checkpoint: Checkpoint;
  events: SealedEvent[];
}

interface Row {
  last: string;
  checkpoint: Checkpoint;
  ids: string[];
  hashes: string;
}

/** Whole checkpoints, about 2,000 events' worth. */
const nextSeals = statement<Row, [after: number, through: number, since?: Date, until?: Date]>(`
  select last, checkpoint, event_ids as ids, encode(hashes, 'hex') as hashes
  from (
    select *, min(last) over () as nearest from (
      select * from audit_checkpoints
      where last > $1 and last <= $2
        and newest >= coalesce($3::timestamptz, '-infinity')
        and oldest < coalesce($4::timestamptz, 'infinity')
      order by last limit 500) seals) seals
  where last < nearest + 2000 order by last`);

/** A start that retention did not sign counts for nothing, so what it hides shows as missing. */
export async function chainStart({ db, services }: OrgContext): Promise<Position> {
  const { orgId } = db.tenant;
  const anchor = await readAnchor(db, orgId);
  const isValid = isSigned(anchor, services.auditChain.key.publicKey);
  return isValid && anchor.kind === "retention" && anchor.org === orgId ? anchor : CHAIN_START;
}

/**
 * The org's sealed events in the chain's order, a page of stretches at a time, holding no connection
 * between pages. An event that is gone, or that the filter leaves out, has no `record`.
 */
export async function* readChain(
  db: TenantDb,
  range: { after: number; through: number; filter?: z.output<typeof eventFilter> },
): AsyncGenerator<Stretch[]> {
  const { through, filter } = range;
  const [since, until] = [filter?.since, filter?.until].map((time) =>
    time === undefined ? undefined : new Date(time),
  );
  for (let { after } = range; ;) {
    const seals = await nextSeals(db, after, through, since, until);
    if (seals.length === 0) return;
    const wanted = sql`${auditEvents.id} = any(${sql.param(seals.flatMap(({ ids }) => ids))}::uuid[])`;
    const found = await db
      .select({ id: auditEvents.id, record: sql<string>`${sql.raw(RECORD)}` })
      .from(auditEvents)
      .where(and(wanted, filter && matching(filter)));
    const records = new Map(found.map(({ id, record }) => [id, record]));
    yield seals.map(({ last, checkpoint, ids, hashes }) => ({
      last: Number(last),
      checkpoint,
      events: ids.map((id, index) => ({
        id,
        sequence: checkpoint.first + index,
        hash: hashes.slice(index * 64, (index + 1) * 64),
        record: records.get(id),
      })),
    }));
    after = Number(seals.at(-1)?.last);
  }
}
