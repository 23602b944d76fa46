import { EventEmitter, once } from "node:events";
import type { ServerResponse } from "node:http";
import { setTimeout as wait } from "node:timers/promises";
import type { FastifyInstance, FastifyRequest } from "fastify";
import type { Observer } from "../observability/observer.ts";

/** Within the 30 seconds that Kubernetes gives by default. */
const FINISH_MS = 20_000;
/** For calls that were cut off to notice, and to leave their audit events. */
const GIVE_UP_MS = 3_000;

/** An MCP client's subscription has no end of its own to wait for. */
const isSubscription = ({ headers }: FastifyRequest) =>
  headers["mcp-method"] === "subscriptions/listen";

/** Counts the work in flight. Calls count by themselves, since one can outlive its request. */
export class Drain implements Observer {
  #inFlight = 0;
  #isDraining = false;
  readonly #events = new EventEmitter();
  readonly #end = () => {
    if (--this.#inFlight === 0 && this.#isDraining) this.#events.emit("idle");
  };

  readonly call = () => {
    this.#inFlight += 1;
    return this.#end;
  };

  request(request: FastifyRequest, response: ServerResponse): () => void {
    if (this.#isDraining) response.setHeader("connection", "close");
    return isSubscription(request) ? () => {} : this.call();
  }

  get isDraining(): boolean {
    return this.#isDraining;
  }

  /** Serves on for `noticeMs`, while load balancers notice, and then lets what has begun finish. */
  async run({ server }: FastifyInstance, noticeMs: number): Promise<void> {
    this.#isDraining = true;
    await wait(noticeMs);
    server.close();
    await this.#idle(FINISH_MS);
    server.closeAllConnections();
    await this.#idle(GIVE_UP_MS);
  }

  async #idle(withinMs: number): Promise<void> {
    if (this.#inFlight === 0) return;
    await once(this.#events, "idle", { signal: AbortSignal.timeout(withinMs) }).catch(() => {});
  }
}
