import {
  boolean,
  foreignKey,
  integer,
  json,
  pgTable,
  primaryKey,
  text,
  unique,
  uuid,
  type PgColumn,
} from "drizzle-orm/pg-core";
import { orgId, projectId, projectPolicy, time } from "./columns.ts";
import { personKey, projectKey } from "./identity.ts";

/** MCP servers behind a project's connector URL. */
export const upstreams = pgTable(
  "upstreams",
  {
    orgId: orgId(),
    projectId: projectId(),
    id: uuid("id").notNull(),
    name: text("name").notNull(),
    /** What may be shown of its URL. An upstream has either that or `local`. */
    url: text("url"),
    sealedUrl: text("sealed_url"),
    /** The name of a command in the operator's file. */
    local: text("local"),
    headerNames: text("header_names").array().notNull().default([]),
    sealedHeaders: text("sealed_headers"),
    /** Set when each person has an OAuth grant of their own. */
    sealedOauthClient: text("sealed_oauth_client"),
    preset: text("preset"),
    untrusted: boolean("untrusted").notNull(),
    timeoutSeconds: integer("timeout_seconds").notNull(),
    maxResultCharacters: integer("max_result_characters").notNull(),
    /** Names of listed tools whose definitions cannot be used. */
    skipped: text("skipped").array().notNull().default([]),
    /** Why the last contact failed, if it did. */
    problem: text("problem"),
    checkedAt: time("checked_at").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.id] }),
    unique("upstreams_name").on(table.name, table.projectId),
    projectKey("upstreams_project", table),
    projectPolicy(),
  ],
);

const upstreamKey = (name: string, table: { projectId: PgColumn; upstreamId: PgColumn }) =>
  foreignKey({
    name,
    columns: [table.projectId, table.upstreamId],
    foreignColumns: [upstreams.projectId, upstreams.id],
  }).onDelete("cascade");

export const upstreamTools = pgTable(
  "upstream_tools",
  {
    projectId: projectId(),
    upstreamId: uuid("upstream_id").notNull(),
    name: text("name").notNull(),
    state: text("state", { enum: ["pending", "approved", "changed"] }).notNull(),
    /** The definition that the server last listed. */
    offered: json("offered").notNull(),
    fingerprint: text("fingerprint").notNull(),
    isListed: boolean("is_listed").notNull().default(true),
    /** The definition that a lead approved, and on what terms. */
    pinned: json("pinned"),
    terms: json("terms"),
    approvedBy: text("approved_by"),
    approvedAt: time("approved_at"),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.upstreamId, table.name] }),
    upstreamKey("upstream_tools_upstream", table),
    projectPolicy(),
  ],
);

/** Where a stateful upstream keeps one caller's state, so that every process can find it. */
export const upstreamLinks = pgTable(
  "upstream_links",
  {
    orgId: orgId(),
    projectId: projectId(),
    upstreamId: uuid("upstream_id").notNull(),
    /** An agent session, or the grant of a person who calls the tools themselves. */
    holder: uuid("holder").notNull(),
    personId: uuid("person_id").notNull(),
    /** The server's session id or, for a local command, its address on the relay. */
    address: text("address").notNull(),
    version: text("version").notNull(),
    openedAt: time("opened_at").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.upstreamId, table.holder] }),
    upstreamKey("upstream_links_upstream", table),
    projectPolicy(),
  ],
);

/** A person's own OAuth grant at an upstream. */
export const upstreamAccounts = pgTable(
  "upstream_accounts",
  {
    orgId: orgId(),
    projectId: projectId(),
    upstreamId: uuid("upstream_id").notNull(),
    personId: uuid("person_id").notNull(),
    sealedTokens: text("sealed_tokens"),
    /** One process refreshes at a time, because a refresh token may work only once. */
    refreshingUntil: time("refreshing_until"),
    /** A consent that was started and has not come back yet. */
    consentState: text("consent_state"),
    sealedVerifier: text("sealed_verifier"),
    consentExpiresAt: time("consent_expires_at"),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.upstreamId, table.personId] }),
    upstreamKey("upstream_accounts_upstream", table),
    personKey("upstream_accounts_person", table),
    projectPolicy(),
  ],
);
