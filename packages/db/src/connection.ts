import type { Socket } from "node:net";
import type { Queryable } from "@proctor/contract";
import pg from "pg";
import { prepareValue } from "pg/lib/utils.js";
import { Batch, type Member } from "./batch.ts";
import { DatabaseUnavailable } from "./errors.ts";

export const socketOf = (client: pg.Client) => client.connection.stream as Socket;

/** Without values or a name, a text may hold several statements, which a batch cannot take. */
const isScript = ({ config, values }: Member) => !config.name && values.length === 0;

/** A pooled connection on loan. Statements sent in one tick leave in one packet, as one batch. */
export class Connection implements Queryable {
  #isOnLoan = true;
  #isBroken = false;
  #unsent: Member[] = [];
  /** The server never hears of this failure, so nothing may follow it: least of all a COMMIT. */
  #unsendable: Error | undefined;

  constructor(
    private readonly client: pg.PoolClient,
    private readonly onReturn: () => void,
  ) {}

  query(config: pg.QueryConfig, values: unknown[] = config.values ?? []): Promise<pg.QueryResult> {
    return new Promise((resolve, reject) => {
      // By now the connection may be serving another tenant.
      if (!this.#isOnLoan)
        throw new Error("A database handle was used after its transaction ended");
      if (this.#unsendable) throw this.#unsendable;
      const fail = (error: Error) => reject(this.#explain(error));
      const member = { config, values: this.#written(values), resolve, reject: fail };
      if (this.#unsent.push(member) === 1) process.nextTick(() => this.#send());
    });
  }

  /** Sends the last statements, and returns the connection once the server has answered them all. */
  async finish<T>(send: () => Promise<T>[]): Promise<PromiseSettledResult<T>[]> {
    const sent = send();
    this.#isOnLoan = false;
    this.#send();
    const outcomes = await Promise.allSettled(sent);
    const hasFailed = outcomes.some(({ status }) => status === "rejected");
    // The failure may have made the server skip a COMMIT.
    if (hasFailed && !this.#isBroken) {
      await this.client.query("rollback").catch(() => (this.#isBroken = true));
    }
    this.client.release(this.#isBroken);
    this.onReturn();
    return outcomes;
  }

  #written(values: unknown[]): Member["values"] {
    try {
      return values.map((value) => prepareValue(value));
    } catch (error) {
      throw (this.#unsendable = error as Error);
    }
  }

  #explain(error: Error): Error {
    if (error instanceof pg.DatabaseError && error.severity === "ERROR") return error;
    this.#isBroken = true;
    return new DatabaseUnavailable(error);
  }

  #send(): void {
    if (this.#unsent.length === 0) return;
    const socket = socketOf(this.client);
    socket.cork();
    const members: Member[] = [];
    const sendMembers = () => members.length > 0 && this.client.query(new Batch(members.splice(0)));
    for (const member of this.#unsent.splice(0)) {
      if (isScript(member)) {
        sendMembers();
        this.client.query(member.config).then(member.resolve, member.reject);
      } else members.push(member);
    }
    sendMembers();
    socket.uncork();
  }
}

export function valueOf<T>(outcome: PromiseSettledResult<T> | undefined): T {
  if (outcome?.status === "fulfilled") return outcome.value;
  throw outcome?.reason;
}
