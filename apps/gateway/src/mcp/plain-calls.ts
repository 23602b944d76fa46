import type { IncomingHttpHeaders } from "node:http";
import {
  ProtocolError,
  Server,
  SERVER_INFO_META_KEY,
  type CallToolResult,
} from "@modelcontextprotocol/server";
import type { Core } from "../core.ts";
import { eraOf } from "./eras.ts";
import { callTool, serverInfo, type Exchange } from "./server.ts";

// The SDK's dispatch costs more than the guard does. So a tool call of the plainest form,
// which wants no stream, is answered here; all else takes the SDK's own route.
// The test beside this file sends the same requests both ways and compares the answers.

/** Never connected: it only puts results into the form that 2025 clients accept. */
const legacyServer = new Server(serverInfo);

const resultForms = {
  legacy: (result: CallToolResult) => legacyServer.projectCallToolResult(result, undefined),
  modern: (result: CallToolResult) =>
    Object.assign({}, result, {
      resultType: "complete",
      _meta: Object.assign({}, result._meta, { [SERVER_INFO_META_KEY]: serverInfo }),
    }),
};

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function plainCallIn(body: unknown) {
  if (!isObject(body) || !isObject(body.params)) return undefined;
  const { jsonrpc, id, method, params } = body;
  const { name, arguments: input = {}, _meta: meta = {} } = params;
  const isPlain =
    jsonrpc === "2.0" &&
    (typeof id === "string" || Number.isSafeInteger(id)) &&
    method === "tools/call" &&
    Object.keys(body).length === 4 &&
    Object.keys(params).every((key) => key === "name" || key === "arguments" || key === "_meta") &&
    typeof name === "string" &&
    isObject(input) &&
    isObject(meta) &&
    meta.progressToken === undefined;
  return isPlain ? { id, name, input, meta } : undefined;
}

/** Answers a plain tool call. Gives nothing for any other request, having run none of it. */
export async function answerPlainCall(
  core: Core,
  headers: IncomingHttpHeaders,
  body: unknown,
  exchange: Exchange,
): Promise<object | undefined> {
  const call = plainCallIn(body);
  const era = call && eraOf(headers, call.name, call.meta);
  if (!era) return undefined;
  const { id } = call;
  try {
    return { jsonrpc: "2.0", id, result: resultForms[era](await callTool(core, exchange, call)) };
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
    const { code, message, data } = error;
    return { jsonrpc: "2.0", id, error: { code, message, data } };
  }
}
