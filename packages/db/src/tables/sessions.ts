import type { Budget } from "@proctor/contract";
import { sql } from "drizzle-orm";
import {
  bigint,
  foreignKey,
  index,
  integer,
  json,
  jsonb,
  pgTable,
  primaryKey,
  text,
  uniqueIndex,
  uuid,
} from "drizzle-orm/pg-core";
import { orgId, orgOrProjectPolicy, projectId, projectPolicy, time } from "./columns.ts";
import { grants, ownerOrg, ownerProject, personKey } from "./identity.ts";

export const sessions = pgTable(
  "sessions",
  {
    orgId: orgId(),
    projectId: projectId(),
    id: uuid("id").notNull().defaultRandom(),
    grantId: uuid("grant_id").notNull(),
    personId: uuid("person_id").notNull(),
    client: text("client"),
    startedAt: time("started_at").notNull(),
    lastSeenAt: time("last_seen_at").notNull(),
    endedAt: time("ended_at"),
    endReason: text("end_reason", { enum: ["idle", "expired", "released"] }),
    /** A copy of the counter store's figure, at most one heartbeat old. */
    reads: integer("reads").notNull().default(0),
    writes: integer("writes").notNull().default(0),
    results: integer("results").notNull().default(0),
    stopped: text("stopped").array().$type<Budget[]>().notNull().default([]),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.id] }),
    uniqueIndex("sessions_one_open")
      .on(table.grantId, table.projectId)
      .where(sql`ended_at is null`),
    index("sessions_by_start").on(table.projectId, table.startedAt),
    foreignKey({
      name: "sessions_grant",
      columns: [table.orgId, table.grantId],
      foreignColumns: [grants.orgId, grants.id],
    }).onDelete("cascade"),
    projectPolicy(),
  ],
);

/** What a person's agents spent in each of the last hours, across all their sessions. */
export const dailySpend = pgTable(
  "daily_spend",
  {
    projectId: ownerProject(),
    personId: uuid("person_id").notNull(),
    budget: text("budget").$type<Budget>().notNull(),
    hours: jsonb("hours").$type<Record<string, number>>().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.personId, table.budget] }),
    projectPolicy(),
  ],
);

/** The journal of what agent sessions changed. */
export const changes = pgTable(
  "changes",
  {
    projectId: ownerProject(),
    /** No foreign key: its check would lock the row that the session's other writes spend from. */
    sessionId: uuid("session_id").notNull(),
    id: bigint("id", { mode: "number" }).notNull().generatedAlwaysAsIdentity(),
    eventId: uuid("event_id").notNull(),
    personId: uuid("person_id").notNull(),
    client: text("client"),
    conversation: text("conversation"),
    tool: text("tool").notNull(),
    kind: text("kind").notNull(),
    key: text("key").notNull(),
    detail: jsonb("detail"),
    time: time("time").notNull(),
    undoneAt: time("undone_at"),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.sessionId, table.id] }),
    projectPolicy(),
  ],
);

/** First answers to writes, by a hash of grant, operation and input, or of an idempotency key. */
export const replays = pgTable(
  "replays",
  {
    orgId: ownerOrg(),
    fingerprint: text("fingerprint").notNull(),
    projectId: uuid("project_id").default(sql`current_project()`),
    /** The fingerprint of the call, which a repeated idempotency key has to match. */
    call: text("call").notNull(),
    answer: json("answer"),
    createdAt: time("created_at").notNull(),
  },
  (table) => [primaryKey({ columns: [table.orgId, table.fingerprint] }), orgOrProjectPolicy()],
);

export const notifications = pgTable(
  "notifications",
  {
    orgId: orgId(),
    personId: uuid("person_id").notNull(),
    id: bigint("id", { mode: "number" }).notNull().generatedAlwaysAsIdentity(),
    projectId: uuid("project_id").default(sql`current_project()`),
    kind: text("kind").notNull(),
    message: text("message").notNull(),
    /** The console page to act on it, from the root. */
    path: text("path").notNull(),
    createdAt: time("created_at").notNull(),
    readAt: time("read_at"),
  },
  (table) => [
    primaryKey({ columns: [table.orgId, table.personId, table.id] }),
    personKey("notifications_person", table),
    orgOrProjectPolicy(),
  ],
);
