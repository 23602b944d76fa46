import { setTimeout as pause } from "node:timers/promises";
import {
  Cancellation,
  OutsideFailure,
  Refusal,
  type Proxied,
  type ProxiedAnswer,
  type RefusalCode,
} from "@proctor/contract";
import { statement, type Database } from "@proctor/db";
import type { Call } from "./call.ts";
import { fingerprint } from "./replay.ts";
import { outsideContext, writeOutside, type Written } from "./write.ts";

/** Nobody can ask an upstream whether a write still stands, so it is taken to for this long. */
const STANDS_MS = 60_000;
const DEADLINE_SLACK_MS = 15_000;
/** A client that timed out cancels and sends again. This long, the write waits for that. */
const RESEND_GRACE_MS = 1_000;
const POLL_MS = { first: 10, longest: 250 };

type Outcome =
  | { answer: object }
  | { refusal: { code: RefusalCode; message: string; details: Record<string, unknown> } };

const unknownOutcome: Outcome = {
  refusal: {
    code: "unavailable",
    message: "Whether the write took effect is unknown. Look with a read before you send it again.",
    details: { outcome: "unknown" },
  },
};

const find = statement<
  { outcome: Outcome | null; deadline: Date; standsUntil: Date; isAwaited: boolean },
  [key: string]
>(`
  select outcome, deadline, stands_until as "standsUntil", is_awaited as "isAwaited"
  from proxied_writes where fingerprint = $1`);

const claim = statement<
  unknown,
  [key: string, grant: string, server: string, Date, Date, now: Date]
>(`
  insert into proxied_writes as earlier (fingerprint, grant_id, server, deadline, stands_until)
  values ($1, $2, $3, $4, $5)
  on conflict (project_id, fingerprint) do update
  set deadline = $4, stands_until = $5, outcome = null, is_answered = false, is_awaited = false
  where earlier.stands_until <= $6 returning true`);

const findStanding = statement<
  { fingerprint: string },
  [grant: string, server: string, now: Date]
>(`
  select fingerprint from proxied_writes
  where grant_id = $1 and server = $2 and stands_until > $3 and is_answered`);

// After A and then B, another A is no re-send: B may have undone it.
const supersede = statement<never, [keys: string[], standsUntil: Date]>(`
  update proxied_writes set stands_until = $2 where ctid = any(array(
    select ctid from proxied_writes where fingerprint = any($1) and is_answered
    for update skip locked))`);

const settle = statement<
  never,
  [key: string, outcome: string, isAnswered: boolean, standsUntil: Date]
>(
  "update proxied_writes set outcome = $2, is_answered = $3, stands_until = $4 where fingerprint = $1",
);

const awaitIt = statement<never, [key: string]>(
  "update proxied_writes set is_awaited = true where fingerprint = $1 and outcome is null",
);

/** Sends a write to an upstream once, however often and to whichever process it is sent. */
export class WriteOnce {
  readonly #key: string;
  readonly #context;
  /** The writes that this one follows, and supersedes if it is really sent. */
  #followed: string[] = [];

  constructor(
    private readonly database: Database,
    private readonly call: Call,
    private readonly proxied: Proxied,
  ) {
    const { caller, operation, input, idempotencyKey } = call;
    this.#key = fingerprint(caller.grant.id, operation.name, input, idempotencyKey);
    this.#context = outsideContext(database, call);
  }

  async write(): Promise<Written> {
    const [earlier] = await find(this.#context.db, this.#key);
    if (earlier && earlier.standsUntil > this.#after(0)) return this.#firstOutcome();
    await this.proxied.prepare(this.#context);
    if (!(await this.#claim())) return this.#firstOutcome();

    const stopWatching = this.#cancelOnlyUnawaited();
    try {
      const written = await writeOutside(this.database, this.call);
      const { isError, tookEffect } = written.answer as ProxiedAnswer;
      const stands = (tookEffect ?? !isError) && !this.proxied.repeatable;
      await this.#settle({ answer: written.answer }, stands);
      return written;
    } catch (error) {
      const isInDoubt =
        error instanceof Refusal
          ? error instanceof OutsideFailure && error.outcome === "unknown"
          : this.call.attempt.wasSent === true;
      const {
        code = "unavailable",
        message = "The call failed. Send it again.",
        details = {},
      } = error instanceof Refusal ? error : {};
      await this.#settle(
        isInDoubt ? unknownOutcome : { refusal: { code, message, details } },
        isInDoubt,
      );
      throw error;
    } finally {
      stopWatching();
    }
  }

  #after(ms: number): Date {
    return new Date(this.#context.services.clock().getTime() + ms);
  }

  #claim(): Promise<boolean> {
    const { server, timeoutMs } = this.proxied;
    const grant = this.call.caller.grant.id;
    const [now, longestMs] = [this.#after(0), timeoutMs + DEADLINE_SLACK_MS];
    const [deadline, standsUntil] = [this.#after(longestMs), this.#after(longestMs + STANDS_MS)];
    return this.#context.transaction(async (db) => {
      const claimed = await claim(db, this.#key, grant, server, deadline, standsUntil, now);
      const standing = await findStanding(db, grant, server, now);
      this.#followed = standing.map((write) => write.fingerprint);
      return claimed.length > 0;
    });
  }

  /** If this fails, a re-send waits for the deadline and is told that the outcome is unknown. */
  async #settle(outcome: Outcome, stands: boolean): Promise<void> {
    const longAgo = new Date(this.call.now.getTime() - STANDS_MS);
    const standsUntil = stands ? this.#after(STANDS_MS) : longAgo;
    await this.#context
      .transaction(async (db) => {
        if (this.call.attempt.wasSent) await supersede(db, this.#followed, longAgo);
        await settle(db, this.#key, JSON.stringify(outcome), "answer" in outcome, standsUntil);
      })
      .catch(() => {});
  }

  async #firstOutcome(): Promise<Written> {
    await this.#context.transaction((db) => awaitIt(db, this.#key));
    for (let waitMs = POLL_MS.first; ; waitMs = Math.min(2 * waitMs, POLL_MS.longest)) {
      const [first] = await find(this.#context.db, this.#key);
      const outcome =
        first?.outcome ?? (first && first.deadline > this.#after(0) ? undefined : unknownOutcome);
      if (outcome && "answer" in outcome) return { answer: outcome.answer, replayed: true };
      if (outcome) {
        const { code, message, details } = outcome.refusal;
        const preface = "The same call was sent just before, and this one was not sent on.";
        throw new Refusal(code, `${preface} ${message}`, { details });
      }
      if (this.call.cancellation.aborted)
        throw new Refusal("unavailable", "The call was cancelled.");
      await pause(waitMs);
    }
  }

  #cancelOnlyUnawaited(): () => void {
    const callers = this.call.cancellation;
    const upstreams = (this.call.cancellation = new Cancellation());
    let timer: NodeJS.Timeout | undefined;
    const cancel = () =>
      void find(this.#context.db, this.#key).then(
        ([write]) => write?.isAwaited || upstreams.abort(),
        () => upstreams.abort(),
      );
    const cancelSoon = () => (timer = setTimeout(cancel, RESEND_GRACE_MS));
    if (callers.aborted) upstreams.abort();
    callers.addEventListener("abort", cancelSoon);
    return () => {
      callers.removeEventListener("abort", cancelSoon);
      clearTimeout(timer);
    };
  }
}
