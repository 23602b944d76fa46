import { createHash, createHmac } from "node:crypto";
import { Refusal, type Transaction } from "@proctor/contract";
import { closingInsert, statement, type Database } from "@proctor/db";
import { tenantOf, type Call } from "./call.ts";

/** After this long an idempotency key may be used for something else. */
const KEY_LIFETIME_MS = 24 * 3_600_000;
/** This long, a write to another system that has no answer holds back an identical one. */
const UNANSWERED_MS = 60_000;

function sortedKeys(_name: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The same for equal JSON, whatever the order of its keys. */
export function fingerprint(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts, sortedKeys)).digest("base64url");
}

const lock = statement<never, [string]>("select pg_advisory_xact_lock(hashtextextended($1, 0))");
const find = statement<{ call: string; answer: object | null; createdAt: Date }, [string]>(`
  select call, answer, created_at as "createdAt" from replays where fingerprint = $1`);
const store = closingInsert<[fingerprint: string, call: string, answer: string | null, Date]>(`
  insert into replays (fingerprint, call, answer, created_at) values ($1, $2, $3, $4)
  on conflict (org_id, fingerprint) do update set call = $2, answer = $3, created_at = $4`);
const forget = statement<never, [fingerprints: string[]]>(
  "delete from replays where fingerprint = any($1) and answer is null",
);

const unanswered = () =>
  new Refusal(
    "duplicate",
    "The same call was sent before and has no answer yet, so this one was not sent on. " +
      "Look with a read whether it took effect before you send it again.",
  );

/** Two statements, so that the look-up sees what the previous holder of the lock committed. */
async function lockAndFind(db: Transaction, key: string) {
  const [, [first]] = await Promise.all([lock(db, key), find(db, key)]);
  return first;
}

/** Recognises a write that was sent before: by its idempotency key, or by being identical. */
export class Replay {
  readonly #sameCall: string = "";
  readonly #sameKey: string | undefined;

  constructor(private readonly call: Call) {
    const { caller, operation, input, idempotencyKey } = call;
    const owner = [caller.grant.id, caller.project?.id];
    if (idempotencyKey !== undefined) this.#sameKey = fingerprint(owner, idempotencyKey);
    if (this.#sameKey || this.#stands) this.#sameCall = fingerprint(owner, operation.name, input);
  }

  get #stands() {
    return this.call.operation.level === "project" ? this.call.operation.stands : undefined;
  }

  /** Whether only an identical call could make this a replay, which is rare. */
  get isUnlikely(): boolean {
    return this.#sameKey === undefined;
  }

  /** Whether an identical call is on record. Identical calls wait here for each other. */
  async hasTwin(db: Transaction): Promise<boolean> {
    return this.#stands !== undefined && (await lockAndFind(db, this.#sameCall)) !== undefined;
  }

  /** The first answer, if there is one to repeat. Identical calls wait here for each other. */
  async firstAnswer(db: Transaction): Promise<object | undefined> {
    const byKey = this.#sameKey ? await lockAndFind(db, this.#sameKey) : undefined;
    if (byKey && this.#ageOf(byKey) < KEY_LIFETIME_MS) {
      if (byKey.call !== this.#callOfKey(db)) {
        throw new Refusal(
          "invalid_input",
          "Idempotency-Key: it was used with other input. Use a new key.",
        );
      }
      if (byKey.answer) return byKey.answer;
      if (!this.call.operation.showsSecret) throw unanswered();
      throw new Refusal("duplicate", "This call already ran, and its answer is shown only once.");
    }
    if (!this.#stands) return undefined;
    const first = await lockAndFind(db, this.#sameCall);
    if (first?.answer === null && this.#ageOf(first) < UNANSWERED_MS) throw unanswered();
    const answer = first?.answer;
    if (!answer) return undefined;
    const stands = await this.#stands(this.call.projectContext(db), answer, this.call.input);
    if (!stands) return undefined;
    this.#rememberKey(db, answer);
    return answer;
  }

  /** With no answer, it marks a write that is about to go to another system. */
  rememberOnCommit(db: Transaction, answer?: object): void {
    this.#rememberKey(db, answer);
    if (this.#stands) this.#remember(db, this.#sameCall, this.#sameCall, answer);
  }

  /** For a marked write that is known to have done nothing, so that it can be sent again. */
  async forgetUnanswered(database: Database): Promise<void> {
    const keys = [this.#sameKey ?? [], this.#stands ? this.#sameCall : []].flat();
    if (keys.length === 0) return;
    await database.transaction(tenantOf(this.call.caller), (db) => forget(db, keys));
  }

  #ageOf({ createdAt }: { createdAt: Date }): number {
    return this.call.now.getTime() - createdAt.getTime();
  }

  /** Under a key of the server's, or the database alone could confirm guesses at a password. */
  #callOfKey(db: Transaction): string {
    const secret = this.call.context(db).services.vault.lastingKeyFor("idempotency keys");
    return createHmac("sha256", secret).update(this.#sameCall).digest("base64url");
  }

  #rememberKey(db: Transaction, answer?: object): void {
    if (this.#sameKey) this.#remember(db, this.#sameKey, this.#callOfKey(db), answer);
  }

  #remember(db: Transaction, key: string, call: string, answer?: object): void {
    const stored = answer && !this.call.operation.showsSecret ? JSON.stringify(answer) : null;
    store(db, key, call, stored, this.call.now);
  }
}
