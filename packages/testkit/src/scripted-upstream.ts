import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import type { TestGateway } from "./gateway.ts";
import { serveLoopback } from "./loopback.ts";
import { randomName } from "./stores.ts";

type Fields = Record<string, unknown>;

interface RpcMessage {
  id?: unknown;
  method?: string;
  params?: Fields & { name?: string; arguments?: Fields; _meta?: Fields };
  error?: { message: string };
}

interface UpstreamCall {
  arguments: Fields;
  session: string;
  request: IncomingMessage;
  response: ServerResponse;
  progress(fields: Fields): void;
  /** Makes a request of the client on the call's stream, and resolves to its reply. */
  ask(method: string): Promise<RpcMessage>;
  /** Resolves when the client sends a cancellation for this call. */
  cancelled: Promise<void>;
}

/** A tool's definition, and how it behaves. Text stands for a result, and `{error}` for an error. */
export type ScriptedTool = Fields & { run(call: UpstreamCall): unknown };

const event = (message: Fields) => `data: ${JSON.stringify({ jsonrpc: "2.0", ...message })}\n\n`;

/** A stateful 2025 server written by hand, so that it can misbehave in ways that no SDK would. */
export async function serveUpstream(tools: Record<string, ScriptedTool>, gateway?: TestGateway) {
  const sessions = new Map<string, ServerResponse | undefined>();
  const calls: {
    id: unknown;
    name?: string;
    arguments?: Fields;
    headers: IncomingMessage["headers"];
  }[] = [];
  const waiting = new Map<unknown, (message: RpcMessage) => void>();
  const awaitMessage = (key: unknown) => new Promise<RpcMessage>((hear) => waiting.set(key, hear));
  /** Runs before each request, and answers it itself by returning true. */
  const hooks: { intercept?(request: IncomingMessage, response: ServerResponse): unknown } = {};

  async function callTool(
    { id, params = {} }: RpcMessage,
    session: string,
    response: ServerResponse,
  ) {
    const { req: request } = response;
    calls.push({ id, name: params.name, arguments: params.arguments, headers: request.headers });
    const outcome = await tools[params.name ?? ""]?.run({
      arguments: params.arguments ?? {},
      session,
      request,
      response,
      progress(fields) {
        const { progressToken } = params._meta ?? {};
        response.write(
          event({ method: "notifications/progress", params: { progressToken, ...fields } }),
        );
      },
      ask(method) {
        response.write(event({ id: method, method, params: {} }));
        return awaitMessage(method);
      },
      cancelled: awaitMessage(id).then(() => {}),
    });
    if (typeof outcome === "string")
      return { result: { content: [{ type: "text", text: outcome }] } };
    return outcome && "error" in (outcome as Fields) ? outcome : { result: outcome };
  }

  async function handle(request: IncomingMessage, response: ServerResponse) {
    if (await hooks.intercept?.(request, response)) return;
    const message = request.method === "POST" ? ((await json(request)) as RpcMessage) : {};
    const { id, method, params } = message;
    const session =
      method === "initialize" ? randomName() : String(request.headers["mcp-session-id"]);
    if (method === "initialize") sessions.set(session, undefined);
    if (!sessions.has(session)) return response.writeHead(404).end();
    if (request.method === "DELETE") return sessions.delete(session) && response.end();
    if (request.method === "POST" && (id === undefined || method === undefined)) {
      waiting.get(id ?? params?.requestId)?.(message);
      return response.writeHead(202).end();
    }
    response.writeHead(200, { "content-type": "text/event-stream", "mcp-session-id": session });
    response.flushHeaders();
    if (request.method === "GET") return sessions.set(session, response);
    if (method === "tools/call")
      return response.end(event({ id, ...(await callTool(message, session, response)) }));
    const listed = Object.entries(tools).map(([name, tool]) => ({
      name,
      inputSchema: { type: "object" },
      ...tool,
    }));
    const greeting = { protocolVersion: "2025-11-25", capabilities: { tools: {} } };
    return response.end(
      event({ id, result: method === "initialize" ? greeting : { tools: listed } }),
    );
  }

  const server = await serveLoopback(
    (request, response) => void handle(request, response),
    gateway,
  );
  return {
    ...server,
    tools,
    calls,
    sessions,
    hooks,
    announceNewTools(): void {
      for (const stream of sessions.values())
        stream?.write(event({ method: "notifications/tools/list_changed" }));
    },
  };
}
