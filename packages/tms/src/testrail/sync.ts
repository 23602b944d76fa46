import { isRejection, TestRailClient } from "@proctor/connectors";
import { Refusal, type Author, type Transaction, type WriteContext } from "@proctor/contract";
import { testRailConnections as connections } from "@proctor/db/testrail";
import {
  jobEvent,
  notify,
  projectLeads,
  storeEvent,
  type JobAction,
  type ProjectJobContext,
} from "@proctor/guard";
import { and, eq } from "drizzle-orm";
import type { Connection } from "./connection.ts";
import { noteProblem } from "./ledger.ts";

/** Longer than a request, a wait for the rate limit and the time between renewals, together. */
export const LEASE_MS = 180_000;
const RENEW_AFTER_MS = 20_000;
/** Lists are read again from this long before they last were, for writes that committed late. */
export const OVERLAP_SECONDS = 300;

/** The settings changed, or another process took over. */
export class Superseded extends Error {}

export type Turn = Pick<WriteContext, "db" | "author" | "now" | "changed">;

/** One process's hold on a project's sync. Every write to the database proves that it still has it. */
export class Sync {
  readonly client: TestRailClient;
  readonly author: Author;
  /** Set when a write's outcome has to be looked for again soon. */
  hasWritesInDoubt = false;
  #phase = "Starting";
  #renewedAt: Date;

  constructor(
    readonly job: ProjectJobContext,
    readonly connection: Connection & { lease: string; startedAt: Date },
    private readonly email: string,
    apiKey: string,
  ) {
    this.#renewedAt = job.now;
    this.author = {
      personId: connection.personId,
      via: "person",
      sessionId: null,
      client: "TestRail",
    };
    this.client = new TestRailClient(
      job.services.outbound,
      { ...connection, apiKey },
      { signal: job.signal, beforeRequest: () => this.#keepLease() },
    );
  }

  get now(): Date {
    return this.job.services.clock();
  }

  /** Where a list that is about to be read should start next time. */
  get nextSince(): number {
    return Math.floor(this.client.serverTime ?? this.now.getTime() / 1_000) - OVERLAP_SECONDS;
  }

  enter(phase: string): Promise<void> {
    this.#phase = phase;
    return this.turn(async () => {});
  }

  /** One short transaction, audited if it reports a change. It never waits on TestRail. */
  turn<T>(work: (turn: Turn) => Promise<T>): Promise<T> {
    const { now, author, connection } = this;
    return this.job.transaction(async (db) => {
      const held = await db
        .update(connections)
        .set({ leaseUntil: new Date(now.getTime() + LEASE_MS), phase: this.#phase })
        .where(
          and(
            eq(connections.lease, connection.lease),
            eq(connections.revision, connection.revision),
          ),
        )
        .returning({ lease: connections.lease });
      if (held.length === 0) throw new Superseded();
      this.#renewedAt = now;
      const changed = new Set<string>();
      const value = await work({ db, author, now, changed: ({ key }) => void changed.add(key) });
      if (changed.size > 0) {
        const pull = { server: "proctor", tool: "pull_testrail", changed: [...changed] };
        await this.audit(db, { ...pull, outcome: "ok" });
      }
      return value;
    });
  }

  async audit(db: Transaction, action: Omit<JobAction, "org" | "project" | "email">) {
    const { org, project } = this.job;
    const { id, event } = jobEvent({ org, project, email: this.email, ...action }, this.now);
    await storeEvent(db, event);
    return id;
  }

  async tellLeads(db: Transaction, kind: string, message: string): Promise<void> {
    const path = `/${this.job.org.key}/${this.job.project.key}/integrations`;
    await notify(db, await projectLeads(db), { kind, message, path, createdAt: this.now });
  }

  /** One thing that either side refuses becomes a problem for a person, and the sync goes on. */
  async tolerating(subject: string, work: () => Promise<void>): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      const isTooLarge = error instanceof Refusal && error.code === "too_large";
      if (!isRejection(error) && !isTooLarge) throw error;
      await this.turn((turn) => noteProblem(turn, subject, error.message));
      return false;
    }
  }

  async #keepLease(): Promise<void> {
    this.job.signal.throwIfAborted();
    if (this.now.getTime() - this.#renewedAt.getTime() > RENEW_AFTER_MS)
      await this.enter(this.#phase);
  }
}
