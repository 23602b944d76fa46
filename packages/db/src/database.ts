import type { Db, Queryable, Tenant, TenantDb, Transaction } from "@proctor/contract";
import pg from "pg";
import { valueOf } from "./connection.ts";
import { asTenant, asTransaction, drizzleOver, type Closing } from "./handles.ts";
import { Lender, SYSTEM } from "./lender.ts";
import { timeLimits, type TimeLimits } from "./limits.ts";
import { BEGIN, COMMIT, setLocally, type Settings } from "./local-settings.ts";
import { behindOpening } from "./opening.ts";
import { Reads } from "./reads.ts";
import { Watchdog } from "./watchdog.ts";

/**
 * A connection keeps its plans, so one made while a table was small would go on reading all of it
 * after a large import. Every tenant query has an index to use, and none runs long enough to repay
 * compiling it.
 */
const STEADY_PLANS = { enable_seqscan: "off", jit: "off" };

export class Database {
  /** The owner's view, past row-level security: for sign-in, jobs and the audit buffer only. */
  readonly system: Db;
  readonly #lender: Lender;
  readonly #reads: Reads;
  readonly #limits: TimeLimits;
  /** How long any transaction may wait, and be waited for. */
  readonly #waits: Settings;

  constructor(
    readonly pool: pg.Pool,
    readonly kind: "postgres" | "embedded",
    private readonly options: {
      limits?: TimeLimits;
      watchdog?: Watchdog;
      onClose?(): Promise<void>;
    },
  ) {
    this.#limits = options.limits ?? timeLimits;
    const { lock, idleTransaction } = this.#limits;
    this.#waits = this.#within({ lock, idle_in_transaction_session: idleTransaction });
    this.#lender = new Lender(pool, this.#limits, options.watchdog);
    this.#reads = new Reads(this.#lender);
    this.system = drizzleOver({
      query: async (config, values) => {
        const connection = await this.#lender.borrow(SYSTEM);
        const [outcome] = await connection.finish(() => [connection.query(config, values)]);
        return valueOf(outcome);
      },
    });
  }

  /** A handle that cannot write and holds no connection: each statement is one round trip. */
  reader(tenant: Tenant, statementMs = this.#limits.read): TenantDb {
    const settings = {
      ...STEADY_PLANS,
      ...this.#within({ statement: statementMs }),
      ...asTenant(tenant),
    };
    const key = Object.values(settings).join();
    const reader = { org: tenant.orgId, key, settings: setLocally(settings) };
    const query: Queryable["query"] = (config, values) => this.#reads.query(reader, config, values);
    return Object.assign(drizzleOver({ query }), { tenant });
  }

  /** Inside `work`, use no other handle: the embedded database has a single connection. */
  transaction<T>(
    tenant: Tenant,
    work: (db: Transaction) => Promise<T>,
    statementMs = this.#limits.write,
  ): Promise<T> {
    const closing: Closing = [];
    const settings = this.#within({ statement: statementMs });
    return this.#transact(
      tenant.orgId,
      [BEGIN, setLocally(Object.assign(settings, this.#waits, STEADY_PLANS, asTenant(tenant)))],
      closing,
      (handle) => work(asTransaction(handle, tenant, closing)),
    );
  }

  systemTransaction<T>(work: (db: Db) => Promise<T>): Promise<T> {
    // SET takes no snapshot, so that `work` may still choose its isolation level.
    const sets = Object.entries(this.#waits).map(([name, ms]) => `set local ${name} = ${ms}`);
    return this.#transact(SYSTEM, [{ text: ["begin", ...sets].join("; ") }], [], work);
  }

  /** The embedded database has no timers, and nobody else to hold up. */
  #within(limits: Record<string, number>): Settings {
    const timed = this.kind === "embedded" ? [] : Object.entries(limits);
    return Object.fromEntries(timed.map(([what, ms]) => [`${what}_timeout`, String(ms)]));
  }

  async #transact<T>(
    org: string,
    opening: pg.QueryConfig[],
    closing: Closing,
    work: (db: Db) => Promise<T>,
  ): Promise<T> {
    const connection = await this.#lender.borrow(org);
    const sent: Promise<unknown>[] = [];
    let result: T;
    try {
      const opened = Promise.all(opening.map((config) => connection.query(config)));
      result = await work(drizzleOver(behindOpening(connection, opened)));
      await opened;
      for (const send of closing) sent.push(send());
    } catch (error) {
      await connection.finish(() => [...sent, connection.query({ text: "rollback" })]);
      throw error;
    }
    const commit = async () => {
      const { command } = await connection.query(COMMIT);
      if (command !== "COMMIT") throw new Error("A failed statement rolled the transaction back");
    };
    (await connection.finish(() => [...sent, commit()])).forEach(valueOf);
    return result;
  }

  async close(): Promise<void> {
    await this.#lender.close();
    await this.options.onClose?.();
  }
}

export function connectPostgres(url: string, limits = timeLimits): Database {
  const config = { connectionString: url, application_name: "proctor", keepAlive: true };
  const watchdog = new Watchdog(config, limits.tick);
  const pool = new pg.Pool({
    ...config,
    Client: watchdog.watchedClient(),
    pipeline: true,
    max: 16,
  });
  return new Database(pool, "postgres", { limits, watchdog });
}
