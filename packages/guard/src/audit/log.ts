import { Refusal, type Db, type Transaction } from "@proctor/contract";
import { closingInsert, postgresError, statement, type Database } from "@proctor/db";
import type { SerialisedEvent } from "./event.ts";

const FLUSH_AFTER_MS = 50;
const RETRY_AFTER_MS = 500;
const MAX_BUFFERED_CHARACTERS = 16_000_000;
const MAX_BATCH = 2_000;
const UNIQUE_VIOLATION = "23505";

const INSERT = `
  insert into audit_events select * from json_populate_recordset(null::audit_events, $1)`;
const insert = statement<never, [events: string]>(INSERT);
const insertOnCommit = closingInsert<[events: string]>(INSERT);
const insertMissing = statement<never, [events: string]>(`${INSERT} on conflict do nothing`);

export function storeOnCommit(db: Transaction, event: SerialisedEvent): void {
  insertOnCommit(db, `[${event}]`);
}

export async function storeEvents(db: Db, events: SerialisedEvent[]): Promise<void> {
  await insert(db, `[${events.join(",")}]`);
}

/** Events whose acknowledgement was lost are sent again. Only then is each one looked for. */
async function storeOnce(db: Db, events: SerialisedEvent[]): Promise<void> {
  try {
    await storeEvents(db, events);
  } catch (error) {
    if (postgresError(error)?.code !== UNIQUE_VIOLATION) throw error;
    await insertMissing(db, `[${events.join(",")}]`);
  }
}

export const storeEvent = (db: Db, event: SerialisedEvent) => storeEvents(db, [event]);

/** Events that share no transaction with a change. Reads are batched off the request path. */
export class AuditLog {
  #waiting: SerialisedEvent[] = [];
  #characters = 0;
  #timer: NodeJS.Timeout | undefined;
  #flushing: Promise<void> = Promise.resolve();

  constructor(
    private readonly database: Database,
    private readonly logFailure: (error: unknown, context: object) => void,
  ) {}

  get hasRoom(): boolean {
    return this.#characters < MAX_BUFFERED_CHARACTERS;
  }

  assertHasRoom(): void {
    if (this.hasRoom) return;
    throw new Refusal(
      "unavailable",
      "The audit log cannot be written, so no call runs. Try again shortly.",
    );
  }

  buffer(event: SerialisedEvent): void {
    this.#waiting.push(event);
    this.#characters += event.length;
    this.#flushSoon(FLUSH_AFTER_MS);
  }

  /** Stores an event before the answer goes out or, if the database is down, as soon as it is back. */
  async store(event: SerialisedEvent): Promise<void> {
    try {
      await storeEvent(this.database.system, event);
    } catch {
      this.buffer(event);
    }
  }

  /** Resolves once everything buffered before the call is stored. */
  flush(): Promise<void> {
    const storeWaiting = () => this.#storeWaiting();
    this.#flushing = this.#flushing.then(storeWaiting, storeWaiting);
    return this.#flushing;
  }

  async close(): Promise<void> {
    clearTimeout(this.#timer);
    await this.flush();
  }

  #flushSoon(delayMs: number): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.flush().catch((error: unknown) => {
        this.logFailure(error, { waitingEvents: this.#waiting.length });
        this.#flushSoon(RETRY_AFTER_MS);
      });
    }, delayMs).unref();
  }

  async #storeWaiting(): Promise<void> {
    for (let left = this.#waiting.length; left > 0;) {
      const batch = this.#waiting.slice(0, Math.min(left, MAX_BATCH));
      await storeOnce(this.database.system, batch);
      this.#waiting.splice(0, batch.length);
      for (const event of batch) this.#characters -= event.length;
      left -= batch.length;
    }
  }
}
