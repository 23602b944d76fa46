import { sql } from "drizzle-orm";
import {
  boolean,
  foreignKey,
  index,
  integer,
  jsonb,
  pgTable,
  primaryKey,
  text,
  unique,
  uuid,
  type PgColumn,
} from "drizzle-orm/pg-core";
import { authorColumns, projectId, projectPolicy, time } from "./columns.ts";
import { ownerProject } from "./identity.ts";

export interface Step {
  action: string;
  expected: string;
  data?: string;
}

export type FieldValue = string | number | boolean | string[];

/** All that a version says. Optional parts are left out, never empty. */
export interface CaseContent {
  title: string;
  description?: string;
  preconditions?: string;
  steps: Step[];
  priority?: string;
  tags?: string[];
  requirements?: string[];
  fields?: Record<string, FieldValue>;
}

export const versionSources = ["edit", "import", "draft", "restore", "bulk", "merge"] as const;
export type VersionSource = (typeof versionSources)[number];

export const suites = pgTable(
  "suites",
  {
    projectId: ownerProject(),
    number: integer("number").notNull(),
    /** Names from the top down, joined by " > ". Every ancestor has a row too. */
    path: text("path").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.number] }),
    unique("suites_path").on(table.path, table.projectId),
    projectPolicy(),
  ],
);

export const cases = pgTable(
  "cases",
  {
    projectId: projectId(),
    number: integer("number").notNull(),
    /** The current version, and copies of the parts of it that cases are filtered by. */
    version: integer("version").notNull(),
    suite: integer("suite").notNull(),
    priority: text("priority"),
    tags: text("tags").array().notNull().default([]),
    requirements: text("requirements").array().notNull().default([]),
    archivedAt: time("archived_at"),
    /** The agent session that archived it, if one did. */
    archivedIn: uuid("archived_in"),
    /** The case that it was archived in favour of. */
    mergedInto: integer("merged_into"),
    /** Whether the duplicate scan has seen the current version. */
    scanned: boolean("scanned").notNull().default(false),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.number] }),
    // Partial, or a tenant without statistics may have it chosen for look-ups by number.
    index("cases_by_suite")
      .on(table.projectId, table.suite, table.number)
      .where(sql`archived_at is null`),
    index("cases_with_requirements")
      .on(table.projectId, table.number)
      .where(sql`requirements <> '{}' and archived_at is null`),
    index("cases_archived")
      .on(table.number, table.projectId)
      .where(sql`archived_at is not null`),
    index("cases_to_scan")
      .on(table.projectId, table.number)
      .where(sql`not scanned and archived_at is null`),
    foreignKey({
      name: "cases_suite",
      columns: [table.projectId, table.suite],
      foreignColumns: [suites.projectId, suites.number],
    }).onDelete("cascade"),
    projectPolicy(),
  ],
);

export const caseKey = (name: string, table: { projectId: PgColumn; caseNumber: PgColumn }) =>
  foreignKey({
    name,
    columns: [table.projectId, table.caseNumber],
    foreignColumns: [cases.projectId, cases.number],
  }).onDelete("cascade");

export const caseVersions = pgTable(
  "case_versions",
  {
    projectId: projectId(),
    caseNumber: integer("case_number").notNull(),
    version: integer("version").notNull(),
    suite: integer("suite").notNull(),
    content: jsonb("content").$type<CaseContent>().notNull(),
    source: text("source", { enum: versionSources }).notNull(),
    /** The draft that was promoted to make this version, and the person who promoted it. */
    draft: integer("draft"),
    reviewer: uuid("reviewer"),
    ...authorColumns(),
    createdAt: time("created_at").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.caseNumber, table.version] }),
    index("case_versions_by_suite").on(table.suite, table.projectId),
    caseKey("case_versions_case", table),
    projectPolicy(),
  ],
);

/** Ids that a case had elsewhere. Every operation accepts them in place of its key. */
export const caseAliases = pgTable(
  "case_aliases",
  {
    projectId: projectId(),
    alias: text("alias").notNull(),
    caseNumber: integer("case_number").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.alias, table.projectId] }),
    index("case_aliases_by_case").on(table.caseNumber, table.projectId),
    caseKey("case_aliases_case", table),
    projectPolicy(),
  ],
);
