import type { Socket } from "node:net";
import type { Queryable } from "@proctor/contract";
import pg from "pg";
import { DatabaseUnavailable } from "./errors.ts";

export const socketOf = (client: pg.Client) => client.connection.stream as Socket;

/** Our own statements go as a ready `Query`: `pg` copies a config slowly, by its descriptors. */
function send(client: pg.ClientBase, config: pg.QueryConfig, values?: unknown[]) {
  const { name, text } = config;
  const isFromDrizzle = config.types !== undefined;
  if (isFromDrizzle) return client.query(config, values);
  return new Promise<pg.QueryResult>((resolve, reject) => {
    const query = new pg.Query(text, values ?? config.values, (error, result) =>
      error ? reject(error) : resolve(result),
    );
    client.query(Object.assign(query, { name }));
  });
}

/** A pooled connection on loan. Statements sent in one tick leave in one packet. */
export class Connection implements Queryable {
  #client: pg.PoolClient | undefined;
  #broken = false;

  constructor(
    client: pg.PoolClient,
    private readonly onReturn: () => void,
  ) {
    this.#client = client;
  }

  async query(config: pg.QueryConfig, values?: unknown[]): Promise<pg.QueryResult> {
    // By now the connection may be serving another tenant.
    if (!this.#client) throw new Error("A database handle was used after its transaction ended");
    const socket = socketOf(this.#client);
    if (socket.writableCorked === 0) {
      socket.cork();
      process.nextTick(() => socket.uncork());
    }
    try {
      return await send(this.#client, config, values);
    } catch (error) {
      if (error instanceof pg.DatabaseError && error.severity === "ERROR") throw error;
      this.#broken = true;
      throw new DatabaseUnavailable(error);
    }
  }

  /** Sends the last statements, and returns the connection once the server has answered them all. */
  async finish<T>(send: () => Promise<T>[]): Promise<T[]> {
    const client = this.#client;
    const sent = send();
    this.#client = undefined;
    await Promise.allSettled(sent);
    if (client) {
      client.release(this.#broken);
      this.onReturn();
    }
    return Promise.all(sent);
  }
}
