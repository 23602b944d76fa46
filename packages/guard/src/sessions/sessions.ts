import type { Budget, Caller, Clock, Grant, Project, TenantDb } from "@proctor/contract";
import { onlyRow, statement, type Database } from "@proctor/db";
import { z } from "zod";
import { HOUR_MS, hourOf, type Counters, type ReadMeter } from "../budgets/counters.ts";
import { spentToday } from "../budgets/ledger.ts";
import { CEILING_FACTOR, policySetting } from "../policy/policy.ts";

export const IDLE_MS = 30 * 60_000;
export const LIFETIME_MS = 12 * HOUR_MS;
/** How long a process trusts what it knows of a session before it writes to the row again. */
const HEARTBEAT_MS = 30_000;

/** A process's view of an open session. A stop or a release raises the org's version, which drops it. */
export interface Session {
  id: string;
  startedAt: Date;
  stopped: Budget[];
  reads: number;
}

interface Heartbeat {
  until: number;
  opening: Promise<Session>;
  session: Session | undefined;
}

export const budgetFigures = z.object({ reads: z.int(), writes: z.int(), results: z.int() });
export const sessionSummary = z.object({
  id: z.string(),
  left: budgetFigures,
  stopped: z.array(z.string()).optional(),
});

// A stopped session stays open, or waiting half an hour would undo the stop.
const endLapsed = statement<never, [grant: string, idleBefore: Date, startedBefore: Date]>(`
  update sessions
  set ended_at = last_seen_at, end_reason = case when last_seen_at < $2 then 'idle' else 'expired' end
  where grant_id = $1 and ended_at is null and stopped = '{}'
    and (last_seen_at < $2 or started_at <= $3)`);

const openOrTouch = statement<Session>(`
  insert into sessions (grant_id, person_id, client, started_at, last_seen_at)
  values ($1, $2, $3, $4, $4)
  on conflict (grant_id, project_id) where ended_at is null do update
  set last_seen_at = greatest(sessions.last_seen_at, $4),
      client = coalesce($3, sessions.client),
      reads = greatest(sessions.reads, case when sessions.id = $5 then $6 else 0 end)
  returning id, started_at as "startedAt", stopped, reads`);

const findSpent = statement<SessionSpend, [id: string]>(`
  select id, person_id as "personId", reads, writes, results, stopped from sessions where id = $1`);

type SessionSpend = Record<Budget, number> & { id: string; personId: string; stopped: Budget[] };

export const ceilingOwner = (project: Project, personId: string) => `${project.id}:${personId}`;

export function readMeter(
  project: Project,
  personId: string,
  session: { id: string; reads: number },
  now: Date,
): ReadMeter {
  const limit = policySetting.of(project).budgets.reads;
  return {
    session: session.id,
    owner: ceilingOwner(project, personId),
    floor: session.reads,
    limit,
    ceiling: limit * CEILING_FACTOR,
    hour: hourOf(now),
  };
}

/** The server owns sessions: a grant has at most one open, and nothing a client sends opens another. */
export class Sessions {
  readonly #known = new WeakMap<Grant, Heartbeat>();

  constructor(
    private readonly database: Database,
    private readonly counters: Counters,
    private readonly clock: Clock,
  ) {}

  open(caller: Caller, project: Project, now: Date): Promise<Session> {
    const last = this.#known.get(caller.grant);
    if (last && now.getTime() < last.until) return last.opening;
    const opening = this.#heartbeat(caller, project, now, last?.opening);
    const next: Heartbeat = { until: now.getTime() + HEARTBEAT_MS, opening, session: undefined };
    this.#known.set(caller.grant, next);
    opening.then(
      (session) => (next.session = session),
      () => this.forget(caller.grant),
    );
    return opening;
  }

  /** The grant's session, if opening it would take no trip. */
  known(grant: Grant, now: Date): Session | undefined {
    const last = this.#known.get(grant);
    return last && now.getTime() < last.until ? last.session : undefined;
  }

  forget(grant: Grant): void {
    this.#known.delete(grant);
  }

  async #heartbeat(caller: Caller, project: Project, now: Date, previous?: Promise<Session>) {
    const last = await previous;
    const { grant, person, org, client } = caller;
    const ago = (ms: number) => new Date(now.getTime() - ms);
    return this.database.transaction({ orgId: org.id, projectId: project.id }, async (db) => {
      const [, opened] = await Promise.all([
        endLapsed(db, grant.id, ago(IDLE_MS), ago(LIFETIME_MS)),
        openOrTouch(db, grant.id, person.id, client, now, last?.id, last?.reads ?? 0),
      ]);
      return onlyRow(opened);
    });
  }

  /** The caller's own session, if it is an agent. */
  async describe(
    db: TenantDb,
    caller: Caller,
  ): Promise<z.output<typeof sessionSummary> | undefined> {
    if (!caller.sessionId || !caller.project) return undefined;
    const session = onlyRow(await findSpent(db, caller.sessionId));
    const { left } = await this.account(db, caller.project, session);
    return {
      id: session.id,
      left,
      ...(session.stopped.length > 0 && { stopped: session.stopped }),
    };
  }

  /** What is left is the lesser of the session's budget and its person's daily ceiling. */
  async account(db: TenantDb, project: Project, session: SessionSpend) {
    const now = this.clock();
    const [reads, today] = await Promise.all([
      this.counters.countReads(readMeter(project, session.personId, session, now), 0),
      spentToday(db, session.personId, now),
    ]);
    const spent = { reads: reads.session, writes: session.writes, results: session.results };
    const daily = { ...today, reads: reads.day };
    const limits = policySetting.of(project).budgets;
    const leftOf = (budget: Budget) => {
      if (session.stopped.includes(budget)) return 0;
      const underCeiling = limits[budget] * CEILING_FACTOR - daily[budget];
      return Math.max(0, Math.min(limits[budget] - spent[budget], underCeiling));
    };
    const atCeiling = Object.entries(daily).some(
      ([budget, amount]) => amount > 0 && amount >= limits[budget as Budget] * CEILING_FACTOR,
    );
    return {
      spent,
      left: { reads: leftOf("reads"), writes: leftOf("writes"), results: leftOf("results") },
      atCeiling,
    };
  }
}
