import {
  cursorInput,
  cursorOutput,
  cutPage,
  decodeCursor,
  faces,
  instant,
  tiers,
  timestamp,
  type OrgContext,
} from "@proctor/contract";
import { auditEvents as events, auditOutcomes } from "@proctor/db/audit";
import {
  and,
  desc,
  eq,
  gte,
  isNotNull,
  isNull,
  lt,
  ne,
  or,
  sql,
  type Column,
  type SQL,
} from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import { z } from "zod";
import { END_OF_TIME, indexedPeriod, rangesWith, termsOf, type Period } from "./terms.ts";

const label = z.string().max(300);

export const eventFilter = z
  .strictObject({
    project: label,
    person: label.toLowerCase(),
    grant: z.uuid(),
    session: z.uuid(),
    client: label,
    face: z.enum(faces),
    server: label,
    tool: label,
    tier: z.enum(tiers),
    outcome: z.enum(auditOutcomes),
    object: label.describe("A key that the call returned or changed"),
    redacted: z.boolean(),
    pageViews: z.boolean().describe("false leaves out the reads that the console made for people"),
    since: instant,
    until: instant,
  })
  .partial();

export type Filter = z.output<typeof eventFilter>;

export const eventPaging = { limit: z.int().min(1).max(1_000).default(50), cursor: cursorInput };

export const auditEvent = z.object({
  id: z.string(),
  time: timestamp,
  project: z.string().nullable(),
  person: z.string(),
  grant: z.object({ id: z.string(), label: z.string() }).nullable(),
  session: z.string().nullable(),
  conversation: z.string().nullable(),
  client: z.string().nullable(),
  ip: z.string(),
  face: z.enum(faces),
  server: z.string(),
  tool: z.string(),
  tier: z.enum(tiers).nullable(),
  outcome: z.enum(auditOutcomes),
  code: z.string().nullable(),
  replayed: z.boolean(),
  durationMs: z.number(),
  arguments: z.unknown(),
  returned: z.array(z.string()),
  changed: z.array(z.string()),
  redactions: z.array(z.object({ kind: z.string(), left: z.boolean() })),
});

export const eventPage = z.object({ events: z.array(auditEvent), cursor: cursorOutput });

function describeEvent(row: typeof events.$inferSelect): z.output<typeof auditEvent> {
  return {
    id: row.id,
    time: row.time.toISOString(),
    project: row.project,
    person: row.person,
    grant: row.grantId ? { id: row.grantId, label: row.grantLabel ?? "" } : null,
    session: row.sessionId,
    conversation: row.conversation,
    client: row.client,
    ip: row.ip,
    face: row.face,
    server: row.server,
    tool: row.tool,
    tier: row.tier,
    outcome: row.outcome,
    code: row.code,
    replayed: row.replayed ?? false,
    durationMs: row.durationMs,
    arguments: row.arguments,
    returned: row.returned ?? [],
    changed: row.changed ?? [],
    redactions: row.redactions ?? [],
  };
}

/** The lowest id that an event at this time can have, so that a time range uses the primary key. */
function firstIdAt(time: string): string {
  return new Date(time).getTime().toString(16).padStart(12, "0").padEnd(32, "0");
}

const outcomes = alias(events, "outcomes");

/** A write to another system is two rows. Once the outcome is there, it stands for both. */
const isNotAnsweredIntent = or(
  ne(events.outcome, "unknown"),
  sql`not exists (select from ${events} as ${outcomes} where ${outcomes.intentId} = ${events.id})`,
);

const isNotPageView = or(
  ne(events.face, "console"),
  // A sign-in or a consent has no tier.
  isNull(events.tier),
  ne(events.tier, "read"),
  ne(events.outcome, "ok"),
);

export function matching(filter: Filter): SQL | undefined {
  const given = <T>(value: T | undefined, condition: (value: T) => SQL | undefined) =>
    value === undefined ? undefined : condition(value);
  const equal = (column: Column, value: string | undefined) =>
    given(value, () => eq(column, value));
  return and(
    equal(events.project, filter.project),
    equal(events.person, filter.person),
    equal(events.grantId, filter.grant),
    equal(events.sessionId, filter.session),
    equal(events.face, filter.face),
    equal(events.server, filter.server),
    equal(events.tool, filter.tool),
    equal(events.tier, filter.tier),
    equal(events.outcome, filter.outcome),
    // A client's label is "name/version"; the name alone finds every version.
    given(filter.client, (client) => sql`starts_with(${events.client} || '/', ${`${client}/`})`),
    given(
      filter.object,
      (key) => sql`(${key} = any(${events.returned}) or ${key} = any(${events.changed}))`,
    ),
    given(filter.redacted, (redacted) => (redacted ? isNotNull : isNull)(events.redactions)),
    filter.pageViews === false ? isNotPageView : undefined,
    given(filter.since, (since) => gte(events.id, firstIdAt(since))),
    given(filter.until, (until) => lt(events.id, firstIdAt(until))),
    isNotAnsweredIntent,
  );
}

export function periodOf({ since, until }: Filter): Period {
  return { from: since ? Date.parse(since) : 0, to: until ? Date.parse(until) : END_OF_TIME };
}

/** A session's events have an index of their own. */
export const termsFor = (filter: Filter) => (filter.session ? [] : termsOf(filter));

/** Holds for an event in the row of `rangesWith` that the query calls `range`. */
export const isInRange = sql`${events.id} >= range.low and ${events.id} < range.high`;

const timeOf = (id: string) => parseInt(id.replace("-", "").slice(0, 12), 16);

export async function findEvents(
  { db, caller, services }: OrgContext,
  { limit, cursor, ...filter }: Filter & { limit: number; cursor?: string },
): Promise<z.output<typeof eventPage>> {
  await services.audit.flush();
  const before = decodeCursor(cursor, z.uuid());
  let wanted = and(matching(filter), before === undefined ? undefined : lt(events.id, before));
  const terms = termsFor(filter);
  if (terms.length > 0) {
    const period = periodOf(filter);
    if (before !== undefined) period.to = Math.min(period.to, timeOf(before) + 1);
    const ranges = rangesWith(terms, period, await indexedPeriod(db, caller.org.id));
    wanted = sql`${events.id} = any(array(
      select found.id from (${ranges}) range, lateral (
        select id from ${events} where ${isInRange} and ${wanted} order by id desc limit ${limit + 1}
      ) found
      order by range.slot desc, found.id desc limit ${limit + 1}))`;
  }
  const rows = await db
    .select()
    .from(events)
    .where(wanted)
    .orderBy(desc(events.id))
    .limit(limit + 1);
  const page = cutPage(caller, rows.map(describeEvent), limit, ({ id }) => id);
  return { events: page.items, cursor: page.cursor };
}
