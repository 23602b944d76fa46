import { sql } from "drizzle-orm";
import {
  boolean,
  customType,
  date,
  doublePrecision,
  foreignKey,
  index,
  integer,
  jsonb,
  pgTable,
  primaryKey,
  text,
  unique,
  uniqueIndex,
  uuid,
  type PgColumn,
} from "drizzle-orm/pg-core";
import { caseVersions } from "./cases.ts";
import { authorColumns, oneOf, projectId, projectPolicy, time } from "./columns.ts";
import { ownerProject } from "./identity.ts";

export const runStates = ["open", "awaiting_signoff", "closed", "discarded"] as const;
export type RunState = (typeof runStates)[number];

/** What a status counts as, most pressing first. */
export const outcomes = [
  "failed",
  "blocked",
  "in_progress",
  "untested",
  "passed",
  "skipped",
] as const;
export type Outcome = (typeof outcomes)[number];

export const suiteStatuses = ["not_started", "in_progress", "completed", "blocked"] as const;
export type SuiteStatus = (typeof suiteStatuses)[number];

export interface StepResult {
  /** Counted from 1. */
  step: number;
  status: string;
  outcome: Exclude<Outcome, "in_progress">;
  note?: string;
  byPerson: boolean;
}

/** The tests that CI reported in a run. Flaky ones are among those that passed. */
export interface TestCounts {
  total: number;
  passed: number;
  failed: number;
  skipped: number;
  /** Reported as pending or other. Left out when there are none. */
  other?: number;
  flaky: number;
  unmatched: number;
}

const transactionId = customType<{ data: string }>({ dataType: () => "xid8" });

export const releases = pgTable(
  "releases",
  {
    projectId: ownerProject(),
    number: integer("number").notNull(),
    name: text("name").notNull(),
    description: text("description"),
    dueOn: date("due_on"),
    releasedAt: time("released_at"),
    createdAt: time("created_at").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.number] }),
    unique("releases_name").on(table.name, table.projectId),
    projectPolicy(),
  ],
);

export const runs = pgTable(
  "runs",
  {
    projectId: ownerProject(),
    number: integer("number").notNull(),
    title: text("title").notNull(),
    environment: text("environment"),
    state: text("state", { enum: runStates }).notNull(),
    assignees: uuid("assignees").array().notNull().default([]),
    /** Each case is run once for each of these. */
    configurations: text("configurations").array().notNull().default([]),
    release: integer("release"),
    /** The CI build whose uploads make up this run. */
    build: text("build"),
    tests: jsonb("tests").$type<TestCounts>(),
    /** The last position handed to an item. Positions are never used twice. */
    lastPosition: integer("last_position").notNull().default(0),
    /** The sessions and people that changed the run itself since it was made. */
    editors: uuid("editors").array().notNull().default([]),
    /** The session or person that last changed its state. */
    stateSetBy: uuid("state_set_by"),
    summary: text("summary"),
    ...authorColumns(),
    createdAt: time("created_at").notNull(),
    finishedAt: time("finished_at"),
    closedAt: time("closed_at"),
    closedBy: uuid("closed_by"),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.number] }),
    uniqueIndex("runs_build")
      .on(table.build, table.projectId)
      .where(sql`build is not null and state <> 'discarded'`),
    index("runs_by_release")
      .on(table.release, table.projectId)
      .where(sql`release is not null`),
    foreignKey({
      name: "runs_release",
      columns: [table.projectId, table.release],
      foreignColumns: [releases.projectId, releases.number],
    }).onDelete("cascade"),
    oneOf("runs_state", table.state, runStates),
    projectPolicy(),
  ],
);

export const runKey = (name: string, table: { projectId: PgColumn; run: PgColumn }) =>
  foreignKey({
    name,
    columns: [table.projectId, table.run],
    foreignColumns: [runs.projectId, runs.number],
  }).onDelete("cascade");

/** One pinned case in one configuration, with a copy of the result that stands. */
export const runItems = pgTable(
  "run_items",
  {
    projectId: projectId(),
    run: integer("run").notNull(),
    caseNumber: integer("case_number").notNull(),
    /** Empty in a run without configurations. */
    configuration: text("configuration").notNull().default(""),
    position: integer("position").notNull(),
    version: integer("version").notNull(),
    suite: integer("suite").notNull(),
    assignee: uuid("assignee"),
    status: text("status").notNull().default("untested"),
    outcome: text("outcome", { enum: outcomes }).notNull().default("untested"),
    /** The sequence of the result that stands. */
    result: integer("result"),
    reportedAt: time("reported_at"),
    /** Lets a live view or a remembered count ask for what its last snapshot could not see. */
    changedIn: transactionId("changed_in")
      .notNull()
      .default(sql`pg_current_xact_id()`),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.run, table.caseNumber, table.configuration] }),
    index("run_items_last_result")
      .on(table.caseNumber, table.projectId, table.reportedAt, table.run, table.outcome)
      .where(sql`reported_at is not null`),
    index("run_items_changed").on(table.changedIn, table.projectId),
    runKey("run_items_run", table),
    projectPolicy(),
  ],
);

/** Append-only. A row holds the whole state of its item after one report or retraction. */
export const results = pgTable(
  "results",
  {
    projectId: projectId(),
    caseNumber: integer("case_number").notNull(),
    run: integer("run").notNull(),
    /** Counts up for each case in each run. */
    sequence: integer("sequence").notNull(),
    configuration: text("configuration").notNull(),
    version: integer("version").notNull(),
    status: text("status").notNull(),
    outcome: text("outcome", { enum: outcomes }).notNull(),
    /** The status was given, not derived from the steps. */
    given: boolean("given").notNull(),
    steps: jsonb("steps").$type<StepResult[]>().notNull(),
    notes: text("notes"),
    /** What a person last noted, which an agent's own notes do not displace. */
    personNotes: text("person_notes"),
    durationSeconds: doublePrecision("duration_seconds"),
    unverified: boolean("unverified").notNull().default(false),
    flaky: boolean("flaky").notNull().default(false),
    /** Rolled up from the tests in a CI report. */
    automated: boolean("automated").notNull().default(false),
    /** The sequence of the result that stood before this one. */
    previous: integer("previous"),
    /** On a retraction: the sequence of the result that it takes back. */
    retracts: integer("retracts"),
    ...authorColumns(),
    createdAt: time("created_at").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.caseNumber, table.run, table.sequence] }),
    // Few results are in these two, so a report seldom writes to either.
    index("results_failed")
      .on(table.caseNumber, table.projectId, table.run, table.sequence)
      .where(sql`outcome = 'failed' and retracts is null`),
    index("results_marked")
      .on(table.run, table.projectId, table.caseNumber, table.sequence)
      .where(sql`unverified or flaky or retracts is not null`),
    // To the version, not the run: every reporter would share a lock on the run's one row.
    foreignKey({
      name: "results_case_version",
      columns: [table.projectId, table.caseNumber, table.version],
      foreignColumns: [caseVersions.projectId, caseVersions.caseNumber, caseVersions.version],
    }).onDelete("cascade"),
    projectPolicy(),
  ],
);

const count = (name: string) => integer(name).notNull().default(0);

/**
 * Counts of a run's items, for each suite and (as suite 0) for the whole run. They are spread
 * over stripes, so that concurrent reports seldom wait for one another's commit. Only the
 * sums mean anything: one stripe's count can be negative.
 */
export const runTallies = pgTable(
  "run_tallies",
  {
    projectId: projectId(),
    run: integer("run").notNull(),
    suite: integer("suite").notNull(),
    stripe: integer("stripe").notNull(),
    untested: count("untested"),
    inProgress: count("in_progress"),
    passed: count("passed"),
    failed: count("failed"),
    blocked: count("blocked"),
    skipped: count("skipped"),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.run, table.suite, table.stripe] }),
    runKey("run_tallies_run", table),
    projectPolicy(),
  ],
);

export const suiteOverrides = pgTable(
  "suite_overrides",
  {
    projectId: projectId(),
    run: integer("run").notNull(),
    suite: integer("suite").notNull(),
    status: text("status", { enum: suiteStatuses }).notNull(),
    reason: text("reason").notNull(),
    ...authorColumns(),
    createdAt: time("created_at").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.run, table.suite] }),
    runKey("suite_overrides_run", table),
    projectPolicy(),
  ],
);
