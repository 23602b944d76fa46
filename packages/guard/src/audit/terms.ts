// The search index of the audit log. The sealer writes it, so that no call pays for it.
import type { Db } from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import { sql, type SQL } from "drizzle-orm";

export const SLOT_MS = 30 * 60_000;
/** Later than any event, and still within the 48 bits of an id. */
export const END_OF_TIME = 2 ** 48 - 1;

/** From `from` up to, and not including, `to`, in milliseconds. */
export interface Period {
  from: number;
  to: number;
}

/** Those that narrow a search most come first. */
const FIELDS = {
  grant: "grant_id::text",
  person: "person",
  client: "split_part(client, '/', 1)",
  redacted: "case when redactions is not null then 'true' end",
  tool: "tool",
  server: "server",
  project: "project",
  outcome: "outcome",
  tier: "tier",
  face: "face",
};
const fields = Object.keys(FIELDS) as (keyof typeof FIELDS)[];

/** Every event has this term. */
const EVERY_EVENT = "*";

export function termsOf(filter: Partial<Record<keyof typeof FIELDS | "object", string | boolean>>) {
  const indexed = { ...filter, client: filter.client?.toString().split("/")[0] };
  return (["object", ...fields] as const)
    .filter((field) => indexed[field] !== undefined && indexed[field] !== false)
    .map((field) => {
      const value = String(indexed[field]);
      return `${field} ${field === "grant" ? value.toLowerCase() : value}`;
    });
}

const millisecondsOf = (id: string) =>
  `('x' || encode(substr(uuid_send(${id}), 1, 6), 'hex'))::bit(48)::bigint`;
const firstIdAt = (ms: string) => sql.raw(`rpad(lpad(to_hex(${ms}), 12, '0'), 32, '0')::uuid`);

const COUNTS = {
  ok: "outcome = 'ok'",
  refused: "outcome = 'refused'",
  error: "outcome = 'error'",
  page_views: "outcome = 'ok' and face = 'console' and coalesce(tier, 'read') = 'read'",
};
const eachCount = (write: (name: string, condition: string) => string) =>
  Object.entries(COUNTS)
    .map(([name, condition]) => write(name, condition))
    .join(", ");

const tally = `ms / ${SLOT_MS} as slot, min(ms) as first, max(ms) as last,
  ${eachCount((name, counted) => `count(*) filter (where ${counted}) as ${name}`)}`;
const tallied = `slot, first, last, ${eachCount((name) => name)}`;
const quoted = fields.map((field) => `"${field}"`).join(", ");

/** What `INDEXING` needs of a row of `audit_events`. */
export const INDEXED = `${millisecondsOf("id")} as ms, returned || changed as keys,
  ${fields.map((field) => `${FIELDS[field]} as "${field}"`).join(", ")}`;

/** Parts of a WITH that add its part `events`, which are of org $1, to the index. */
export const INDEXING = `
  alike as (select ${quoted}, ${tally} from events group by ${quoted}, slot),
  tallies as (
    select term, ${tallied} from alike,
      unnest(array['${EVERY_EVENT}', ${fields.map((field) => `'${field} ' || "${field}"`).join(", ")}]) term
    where term is not null
    union all
    select 'object ' || key, ${tally} from events, lateral (select distinct unnest(keys) as key) named
    where keys is not null group by key, slot
  ), indexed as (
    insert into audit_terms as known (org_id, term, ${tallied})
    select $1, hashtextextended(term, 0), slot, min(first), max(last),
      ${eachCount((name) => `sum(${name})`)}
    from tallies group by 2, 3 order by 2, 3
    on conflict (org_id, term, slot) do update
    set first = least(known.first, excluded.first), last = greatest(known.last, excluded.last),
      ${eachCount((name) => `${name} = known.${name} + excluded.${name}`)}
  )`;

const edge = (table: string, order: string, id = "id") =>
  `(select ${millisecondsOf(id)} from ${table} where org_id = $1 order by ${id} ${order} limit 1)`;

export const forgetRemovedEvents = statement<never, [org: string]>(`
  delete from audit_terms
  where org_id = $1 and last < coalesce(${edge("audit_events", "asc")}, ${END_OF_TIME})`);

const selectIndexed = statement<Period, [org: string]>(`
  select coalesce(${edge("audit_events", "asc")}, 0)::float8 as from,
    coalesce(${edge("audit_unsealed", "asc", "first")}, ${edge("audit_events", "desc")}, 0)::float8 as to`);

/** From the oldest event that is kept, up to the first that the index may lack. */
export async function indexedPeriod(db: Db, orgId: string): Promise<Period> {
  return onlyRow(await selectIndexed(db, orgId));
}

const hashOf = (term: string) => sql`hashtextextended(${term}, 0)`;
const slotOf = (ms: number) => Math.floor(ms / SLOT_MS);

/** A query for the ranges of ids (`low`, `high`) in which an event can have all of `terms`. */
export function rangesWith(terms: string[], { from, to }: Period, indexed: Period): SQL {
  const split = terms.length === 0 ? from : Math.min(Math.max(indexed.to, from), to);
  const unindexed = sql`select ${slotOf(END_OF_TIME)}::int as slot,
    ${split}::bigint as first, ${to}::bigint as beyond`;
  const names = terms.map((_, place) => `term${place}`);
  const each = (column: string) => sql.raw(names.map((name) => `${name}.${column}`).join(", "));
  const rows = terms.map(
    (term, place) => sql`(select * from audit_terms where term = ${hashOf(term)}
      and slot between ${slotOf(from)} and ${slotOf(split)}) ${sql.raw(`term${place}`)}
      ${sql.raw(place > 0 ? "using (slot)" : "")}`,
  );
  const slots = sql`union all
    select slot, greatest(${each("first")}, ${from}), least(least(${each("last")}) + 1, ${split})
    from ${sql.join(rows, sql` join `)}`;
  return sql`
    select slot, ${firstIdAt("first")} as low, ${firstIdAt("beyond")} as high
    from (${unindexed} ${split > from ? slots : sql``}) ranges order by slot desc`;
}

/** A query for the counts, in each slot of the period, of the events that have one term. */
export function talliesOf(term: string | undefined, { from, to }: Period): SQL {
  return sql`select * from audit_terms where term = ${hashOf(term ?? EVERY_EVENT)}
    and slot >= ${slotOf(from)} and slot < ${slotOf(to)}`;
}
