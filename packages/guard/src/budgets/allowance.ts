import {
  Refusal,
  type Budget,
  type Caller,
  type Cost,
  type Project,
  type Transaction,
} from "@proctor/contract";
import { raiseOrgVersion, statement, type Database } from "@proctor/db";
import { consolePath, notify } from "../notifications/notify.ts";
import { CEILING_FACTOR, policySetting } from "../policy/policy.ts";
import { readMeter, type Session, type Sessions } from "../sessions/sessions.ts";
import type { Counters, ReadCount, ReadMeter } from "./counters.ts";
import { shortfallIn, spendOnCommit } from "./ledger.ts";

const WARN_FROM = 0.8;

const markStopped = statement<{ id: string }, [session: string, budget: Budget, reads: number]>(`
  update sessions set stopped = stopped || $2::text, reads = greatest(reads, $3)
  where id = $1 and ended_at is null and not $2 = any(stopped) returning id`);

/** One agent call's dealings with its session's budgets. */
export class Allowance {
  #lastSpent: { budget: Budget; account: { left: number } }[] = [];

  constructor(
    private readonly stores: { database: Database; counters: Counters; sessions: Sessions },
    private readonly caller: Caller,
    private readonly project: Project,
    private readonly session: Session,
    private readonly now: Date,
    private readonly paidRead: Caller["paidRead"],
  ) {}

  #limit(budget: Budget): number {
    return policySetting.of(this.project).budgets[budget];
  }

  assertNotStopped(budget: Budget): void {
    if (this.session.stopped.includes(budget)) throw this.#exhausted(budget);
  }

  /** Gives nothing to wait for when the read was granted with the request's rate, as most are. */
  spendRead(): Promise<void> | undefined {
    this.assertNotStopped("reads");
    const paid = this.paidRead;
    if (paid?.meter.session === this.session.id) return this.#noteRead(paid.meter, paid.count);
    const meter = readMeter(this.project, this.caller.person.id, this.session, this.now);
    return this.stores.counters.countReads(meter, 1).then((count) => this.#noteRead(meter, count));
  }

  #noteRead(meter: ReadMeter, { granted, session, day }: ReadCount): Promise<never> | undefined {
    this.session.reads = Math.max(this.session.reads, session);
    if (!granted)
      return this.#stop("reads", session < meter.limit).then((stop) => Promise.reject(stop));
    const left = Math.min(meter.limit - session, meter.ceiling - day);
    this.#lastSpent = [{ budget: "reads", account: { left } }];
    return undefined;
  }

  spendOnCommit(db: Transaction, costs: Cost[]): void {
    this.#lastSpent = costs.map((cost) => {
      const limit = this.#limit(cost.budget);
      const account = spendOnCommit(db, {
        ...cost,
        sessionId: this.session.id,
        personId: this.caller.person.id,
        limit,
        ceiling: limit * CEILING_FACTOR,
        now: this.now,
      });
      return { budget: cost.budget, account };
    });
  }

  /** Turns a commit that failed for want of budget into its refusal. Other errors pass through. */
  async explain(error: unknown): Promise<unknown> {
    const shortfall = shortfallIn(error);
    if (!shortfall) return error;
    if (shortfall.limit === "ended") {
      this.stores.sessions.forget(this.caller.grant);
      return new Refusal("unavailable", "The session ended during this call. Send it again.");
    }
    const { budget, amount } = shortfall;
    if (shortfall.left <= 0) return this.#stop(budget, shortfall.limit === "ceiling");
    const left = `${shortfall.left} are left`;
    return new Refusal(
      "too_large",
      `This call needs ${amount} ${budget} and ${left}. Send a part of it.`,
    );
  }

  warning(): string | undefined {
    const low = this.#lastSpent.findLast(({ budget, account }) => {
      const limit = this.#limit(budget);
      return limit - account.left >= limit * WARN_FROM;
    });
    if (!low) return undefined;
    const { budget, account } = low;
    const limit = this.#limit(budget);
    return `${account.left} of ${limit} ${budget} left. Finish what matters most: past 0 the session stops.`;
  }

  async #stop(budget: Budget, atCeiling: boolean): Promise<Refusal> {
    const { caller, session } = this;
    const tenant = { orgId: caller.org.id, projectId: this.project.id };
    await this.stores.database.transaction(tenant, async (db) => {
      const [first] = await markStopped(db, session.id, budget, session.reads);
      if (!first) return;
      const spent = atCeiling
        ? `reached your daily ceiling of ${budget}, which a lead can lift`
        : `used all ${this.#limit(budget)} of its ${budget}`;
      await notify(db, [caller.person.id], {
        kind: "session_stopped",
        message: `"${caller.grant.label}" was stopped in ${this.project.name}: it ${spent}.`,
        path: consolePath(caller, `agents/${session.id}`),
        createdAt: this.now,
      });
      raiseOrgVersion(db);
    });
    return this.#exhausted(budget, atCeiling);
  }

  #exhausted(budget: Budget, atCeiling = false): Refusal {
    const { email } = this.caller.person;
    const remedy = atCeiling
      ? `${email} has reached the daily ceiling, which only a lead can lift`
      : `${email} was told, and can release session ${this.session.id}`;
    return new Refusal(
      "budget_exhausted",
      `This session is stopped: it has no ${budget} left. ${remedy}. Do not retry; tell the user what is still to do.`,
      { details: { budget, session: this.session.id } },
    );
  }
}
