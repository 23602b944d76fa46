import type { Caller, Refusal } from "@proctor/contract";
import type { CallRequest } from "@proctor/guard";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { Core } from "../core.ts";
import { acceptBytes, unreadable } from "../http/bodies.ts";
import { cancellationOf, userAgent, type Arrival, type Entrance } from "../http/entrance.ts";
import { problemOf, sendProblem } from "../http/problems.ts";
import { takeOver } from "../observability/observer.ts";
import { fileRoutes } from "./files.ts";
import { openApiDocument } from "./openapi.ts";

const JSON_LINES = "application/x-ndjson";

type Route = { Params: { org: string; project?: string; operation: string } };

function arrivalOf(request: FastifyRequest<Route>, reply: FastifyReply): Arrival {
  const { org, project, operation } = request.params;
  const client = userAgent(request);
  return {
    address: { org, project, isConnector: false },
    origin: { face: client?.startsWith("proctor-cli/") ? "cli" : "api", ip: request.ip, client },
    call: {
      name: operation,
      input: request.body === undefined ? {} : request.body,
      idempotencyKey: request.headers["idempotency-key"]?.toString(),
      cancellation: cancellationOf(reply),
    },
  };
}

export function apiRoutes(app: FastifyInstance, core: Core, entrance: Entrance): void {
  const { guard, services } = core;
  fileRoutes(app, core);

  /** Lines of `{progress}`, then one of `{answer}` or `{problem}`. */
  async function callWithProgress(caller: Caller, call: CallRequest, reply: FastifyReply) {
    takeOver(reply).writeHead(200, { "content-type": JSON_LINES, "cache-control": "no-store" });
    const send = (line: object) => reply.raw.write(`${JSON.stringify(line)}\n`);
    await guard.call(caller, { ...call, progress: (progress) => send({ progress }) }).then(
      (answer) => send({ answer }),
      (refusal: Refusal) => send({ problem: problemOf(refusal) }),
    );
    reply.raw.end();
  }

  async function handler(request: FastifyRequest<Route>, reply: FastifyReply) {
    const arrival = arrivalOf(request, reply);
    const caller = await entrance(request, reply, arrival);
    if (request.headers.accept === JSON_LINES) return callWithProgress(caller, arrival.call, reply);
    reply.header("cache-control", "no-store");
    return guard.call(caller, arrival.call);
  }

  /** A body that cannot be read is still someone's call, and is audited as one. */
  async function auditUnreadable(
    error: unknown,
    request: FastifyRequest<Route>,
    reply: FastifyReply,
  ) {
    const refusal = unreadable(error);
    if (!refusal) return error;
    const arrival = arrivalOf(request, reply);
    await guard.turnedAway(await entrance(request, reply, arrival), arrival.call, refusal);
    return refusal;
  }

  app.register(async (api) => {
    acceptBytes(api);
    for (const url of ["/api/v1/:org/:operation", "/api/v1/:org/:project/:operation"]) {
      api.post<Route>(url, {
        handler,
        errorHandler: async (error, request, reply) =>
          sendProblem(
            reply,
            await auditUnreadable(error, request, reply).catch((denied: unknown) => denied),
          ),
      });
    }
  });

  let document: string | undefined;
  app.get("/api/openapi.json", async (_request, reply) => {
    document ??= JSON.stringify(openApiDocument(services.registry.operations, services.publicUrl));
    return reply.type("application/json").send(document);
  });
}
