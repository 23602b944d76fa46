import { bigint, integer, json, pgTable, primaryKey, uuid } from "drizzle-orm/pg-core";
import { bytea, orgId, orgPolicy, time } from "./columns.ts";
import { ownerOrg } from "./identity.ts";

/** The gateway's signed word on a stretch of one org's chain. */
export interface Checkpoint {
  /** That the stretch was sealed, was removed for its age, or is the whole of an export. */
  kind: "seal" | "retention" | "export";
  org: string;
  first: number;
  last: number;
  /** The chain's hash before `first`. */
  previous: string;
  /** The chain's hash at `last`. */
  hash: string;
  time: string;
  signature: string;
}

/** Events that wait for the sealer, in a row for each insert. It stays small, however large the log. */
export const auditUnsealed = pgTable(
  "audit_unsealed",
  {
    orgId: orgId(),
    /** The lowest of `ids`. */
    first: uuid("first").notNull(),
    ids: uuid("ids").array().notNull(),
  },
  (table) => [primaryKey({ columns: [table.orgId, table.first] }), orgPolicy()],
);

/** One row seals a batch, so that sealing neither rewrites an event nor adds a row for each. */
export const auditCheckpoints = pgTable(
  "audit_checkpoints",
  {
    orgId: ownerOrg(),
    last: bigint("last", { mode: "number" }).notNull(),
    checkpoint: json("checkpoint").$type<Checkpoint>().notNull(),
    eventIds: uuid("event_ids").array().notNull(),
    /** The chain's hash after each event, 32 bytes apiece. */
    hashes: bytea("hashes").notNull(),
    oldest: time("oldest").notNull(),
    newest: time("newest").notNull(),
  },
  (table) => [primaryKey({ columns: [table.orgId, table.last] }), orgPolicy()],
);

/** Where the chain starts, once retention has removed its oldest part. */
export const auditAnchors = pgTable(
  "audit_anchors",
  {
    orgId: ownerOrg().primaryKey(),
    checkpoint: json("checkpoint").$type<Checkpoint>().notNull(),
  },
  () => [orgPolicy()],
);

/** When, in one half hour, the sealed events with one person, tool, object or the like happened. */
export const auditTerms = pgTable(
  "audit_terms",
  {
    orgId: ownerOrg(),
    /** A hash of the field and its value. */
    term: bigint("term", { mode: "bigint" }).notNull(),
    /** In milliseconds, as in the events' ids. */
    first: bigint("first", { mode: "number" }).notNull(),
    last: bigint("last", { mode: "number" }).notNull(),
    slot: integer("slot").notNull(),
    ok: integer("ok").notNull(),
    refused: integer("refused").notNull(),
    error: integer("error").notNull(),
    pageViews: integer("page_views").notNull(),
  },
  (table) => [primaryKey({ columns: [table.orgId, table.term, table.slot] }), orgPolicy()],
);
