import type { ServerResponse } from "node:http";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { CallWatcher } from "./watched-guard.ts";

export interface Observer {
  /** Is told that a request arrives, and returns what to tell when it is over. */
  request(request: FastifyRequest, response: ServerResponse): (status: number) => void;
  call: CallWatcher;
  close?(): Promise<void>;
}

/** The status that proxies log when the client left before its answer. */
const CLIENT_LEFT = 499;

/** The pattern and never the path, which can hold a link's secret. */
export const routeOf = (request: FastifyRequest) => request.routeOptions.url ?? "unmatched";

/** For an answer that is written directly, past Fastify and the headers that it holds. */
export function takeOver(reply: FastifyReply): ServerResponse {
  return reply.hijack().raw.setHeader("x-request-id", reply.request.id);
}

export function observeRequests(app: FastifyInstance, observers: Observer[]): void {
  app.addHook("onRequest", (request, reply, done) => {
    const response = reply.header("x-request-id", request.id).raw;
    const ends = observers.map((observer) => observer.request(request, response));
    response.on("close", () => {
      for (const end of ends) end(response.headersSent ? response.statusCode : CLIENT_LEFT);
    });
    done();
  });
}
