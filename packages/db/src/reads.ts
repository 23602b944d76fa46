import type pg from "pg";
import { valueOf, type Connection } from "./connection.ts";
import { postgresError } from "./errors.ts";
import type { Lender } from "./lender.ts";
import { BEGIN_READING, COMMIT } from "./local-settings.ts";

const MAX_SHARED = 32;

/** Whom a read is for: the org whose share of the pool it takes, and the statement that says so. */
export interface Reader {
  org: string;
  /** The same for readers with the same settings. */
  key: string;
  settings: pg.QueryConfig;
}

interface Flight {
  queries: [config: pg.QueryConfig, values?: unknown[]][];
  outcomes: Promise<PromiseSettledResult<pg.QueryResult>[]>;
}

/**
 * Runs each read in a read-only transaction that takes one round trip. When one tenant sends the
 * same prepared statement many times at once, they share that trip: waking a backend costs more
 * than a look-up by key. Unlike statements never share, so a quick one waits behind no slow one.
 */
export class Reads {
  readonly #boarding = new Map<string, Flight>();

  constructor(private readonly lender: Lender) {}

  async query(reader: Reader, config: pg.QueryConfig, values?: unknown[]): Promise<pg.QueryResult> {
    const flight = config.name
      ? this.#shared(config.name + reader.key, reader)
      : this.#depart(reader);
    const seat = flight.queries.push([config, values]) - 1;
    const outcomes = await flight.outcomes;
    const before = outcomes[seat - 1];
    // An earlier read's error ended the shared transaction, through no fault of this one.
    if (before?.status === "rejected" && postgresError(before.reason)) {
      return this.query(reader, { ...config, name: undefined }, values);
    }
    return valueOf(outcomes[seat]);
  }

  #shared(key: string, reader: Reader): Flight {
    const boarding = this.#boarding.get(key);
    if (boarding && boarding.queries.length < MAX_SHARED) return boarding;
    const flight: Flight = this.#depart(
      reader,
      () => this.#boarding.get(key) === flight && this.#boarding.delete(key),
    );
    this.#boarding.set(key, flight);
    return flight;
  }

  #depart({ org, settings }: Reader, closeDoors?: () => unknown): Flight {
    const queries: Flight["queries"] = [];
    const send = async (connection: Connection) => {
      const [begun, settled, ...outcomes] = await connection.finish(() => [
        connection.query(BEGIN_READING),
        connection.query(settings),
        ...queries.map((query) => connection.query(...query)),
        connection.query(COMMIT),
      ]);
      // No answer counts unless it was read as the tenant.
      valueOf(begun);
      valueOf(settled);
      return outcomes;
    };
    return { queries, outcomes: this.lender.borrow(org).finally(closeDoors).then(send) };
  }
}
