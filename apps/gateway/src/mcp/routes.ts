import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { builtInScopes, connectorUrl, notFound, Refusal, slug } from "@proctor/contract";
import { onlyRow } from "@proctor/db";
import type { CallRequest } from "@proctor/guard";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { Core } from "../core.ts";
import { unreadable } from "../http/bodies.ts";
import type { Arrival, Entrance } from "../http/entrance.ts";
import { sendProblem } from "../http/problems.ts";
import { followCancellations } from "./cancellations.ts";
import { labelsOf, sessionHeaderFor, type UncheckedMessage } from "./labels.ts";
import { answerPlainCall } from "./plain-calls.ts";
import { authInfoFor, optionsFor, serverInfo, withHandlers, type Exchange } from "./server.ts";

const MAX_BATCH = 50;

type Route = {
  Params: { org: string; project: string };
  Querystring: { toolsets?: string | string[] };
};

const messagesIn = (body: unknown) =>
  (Array.isArray(body) ? body : [body]).map((message) => (message ?? {}) as UncheckedMessage);

function callIn({ method, params }: UncheckedMessage): CallRequest {
  const name = method === "tools/call" ? params?.name : method;
  return { name: typeof name === "string" ? name : "unreadable", input: params?.arguments ?? {} };
}

function arrivalOf(request: FastifyRequest<Route>, message: UncheckedMessage = {}): Arrival {
  const { client, conversation } = labelsOf(request, message);
  return {
    address: { org: request.params.org, project: request.params.project, isConnector: true },
    origin: { face: "mcp", ip: request.ip, client, conversation },
    call: callIn(message),
  };
}

function webRequest(request: FastifyRequest, publicUrl: string, signal: AbortSignal): Request {
  const headers = Object.entries(request.headers).map(([name, value]): [string, string] => [
    name,
    String(value),
  ]);
  return new Request(`${publicUrl}${request.url}`, { method: request.method, headers, signal });
}

export async function mcpRoutes(
  app: FastifyInstance,
  core: Core,
  entrance: Entrance,
): Promise<void> {
  const { guard, services } = core;
  const cancellationOf = await followCancellations(core.relay);
  const sdk = createMcpHandler(({ authInfo }) =>
    withHandlers(new Server(serverInfo, optionsFor(authInfo)), core),
  );
  app.addHook("preClose", () => sdk.close());

  /** The SDK answers a malformed call itself, and that call is owed an audit event too. */
  function auditUnguarded(messages: UncheckedMessage[], exchange: Exchange): void {
    const calls = messages.filter(({ method }) => method === "tools/call");
    const refusal = new Refusal("invalid_input", "The request breaks the protocol.");
    const isMalformed = ({ params }: UncheckedMessage) =>
      Number(typeof params?.name !== "string" || typeof (params.arguments ?? {}) !== "object");
    for (const message of calls
      .sort((a, b) => isMalformed(a) - isMalformed(b))
      .slice(exchange.guarded)) {
      void guard.turnedAway(exchange.caller, callIn(message), refusal);
    }
  }

  /** Each message of a batch counts against the rate limit, and is audited if it is turned away. */
  async function enterEach(
    request: FastifyRequest<Route>,
    reply: FastifyReply,
    messages: UncheckedMessage[],
  ) {
    const entries = messages.map((message, placeInBatch) =>
      entrance(request, reply, { ...arrivalOf(request, message), placeInBatch }),
    );
    await Promise.allSettled(entries);
    return onlyRow(await Promise.all(entries));
  }

  async function handler(request: FastifyRequest<Route>, reply: FastifyReply) {
    const messages = messagesIn(request.body);
    const arrival = arrivalOf(request, messages[0]);
    const isBatch = messages.length > 1 && messages.length <= MAX_BATCH;
    const caller = await (isBatch
      ? enterEach(request, reply, messages)
      : entrance(request, reply, arrival));
    if (messages.length > MAX_BATCH) {
      const refusal = new Refusal("too_large", `A batch may hold at most ${MAX_BATCH} messages.`);
      await guard.turnedAway(caller, arrival.call, refusal);
      throw refusal;
    }
    const toolsets = request.query.toolsets?.toString();
    const cancellation = cancellationOf(reply, caller);
    const exchange: Exchange = { caller, toolsets, cancellation, guarded: 0 };
    const body = request.body as UncheckedMessage | undefined;
    const answer =
      request.method === "POST" && (await answerPlainCall(core, request.headers, body, exchange));
    if (answer) return answer;

    if (body?.method === "initialize") reply.header("mcp-session-id", sessionHeaderFor(body));
    reply.raw.once("close", () => auditUnguarded(messages, exchange));
    const options = { authInfo: authInfoFor(exchange), parsedBody: body };
    return sdk.fetch(webRequest(request, services.publicUrl, cancellation.signal), options);
  }

  async function answerUnreadable(
    error: unknown,
    request: FastifyRequest<Route>,
    reply: FastifyReply,
  ) {
    const refusal = unreadable(error);
    if (!refusal) throw error;
    const arrival = arrivalOf(request);
    await guard.turnedAway(await entrance(request, reply, arrival), arrival.call, refusal);
    const { statusCode } = error as { statusCode: number };
    const rpcError = {
      code: statusCode === 400 ? -32700 : -32000,
      message: `${refusal.code}: ${refusal.message}`,
    };
    return reply.code(statusCode).send({ jsonrpc: "2.0", id: null, error: rpcError });
  }

  app.route<Route>({
    // The HEAD route that Fastify would add fails on the SDK's kind of answer.
    method: ["POST", "GET", "HEAD", "DELETE"],
    url: "/mcp/:org/:project",
    handler,
    errorHandler: (error, request, reply) =>
      answerUnreadable(error, request, reply).catch((other: unknown) => sendProblem(reply, other)),
  });

  // The same for every name, so that it does not tell which projects exist.
  app.get<Route>("/.well-known/oauth-protected-resource/mcp/:org/:project", async ({ params }) => {
    const badName = [params.org, params.project].find((key) => !slug.safeParse(key).success);
    if (badName !== undefined) throw notFound("org or project", badName);
    return {
      resource: connectorUrl(services.publicUrl, params.org, params.project),
      authorization_servers: [services.publicUrl],
      resource_name: "Proctor",
      scopes_supported: builtInScopes,
      bearer_methods_supported: ["header"],
    };
  });
}
