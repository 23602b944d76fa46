import type { IncomingHttpHeaders } from "node:http";
import { classifyInboundRequest, SUPPORTED_PROTOCOL_VERSIONS } from "@modelcontextprotocol/server";
import { LRUCache } from "lru-cache";

const MODERN_VERSION = "2026-07-28";
const PROTOCOL_KEY = "io.modelcontextprotocol/";

export type Era = "legacy" | "modern";

/** All that decides the era of a well-formed tool call. It is the same on each call of a client. */
type Envelope = [version: string | undefined, method: string | undefined, meta: object | undefined];

const verdicts = new LRUCache<string, Era | "neither">({
  maxSize: 1_000_000,
  maxEntrySize: 4_000,
  sizeCalculation: (_verdict, envelope) => envelope.length + 100,
});

const legacyIfKnown = (version: string | undefined) =>
  version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(version) ? "legacy" : "neither";

function askSdk([protocolVersionHeader, mcpMethodHeader, _meta]: Envelope): Era | "neither" {
  const body = { jsonrpc: "2.0", id: 0, method: "tools/call", params: { _meta } };
  const headers = { protocolVersionHeader, mcpMethodHeader };
  const route = classifyInboundRequest({ httpMethod: "POST", ...headers, body });
  if (route.kind === "legacy" && route.reason === "no-claim") {
    return legacyIfKnown(protocolVersionHeader);
  }
  const agree = protocolVersionHeader === MODERN_VERSION && mcpMethodHeader === body.method;
  return route.kind === "modern" && agree ? "modern" : "neither";
}

function verdictOn(envelope: Envelope): Era | "neither" {
  try {
    const key = JSON.stringify(envelope);
    let verdict = verdicts.get(key);
    if (!verdict) verdicts.set(key, (verdict = askSdk(envelope)));
    return verdict;
  } catch {
    // It is nested too deeply to be written out.
    return "neither";
  }
}

/** The era in which the SDK would serve a well-formed call of this tool, if it would at all. */
export function eraOf(
  headers: IncomingHttpHeaders,
  tool: string,
  meta: Record<string, unknown>,
): Era | undefined {
  let claims: Record<string, unknown> | undefined;
  for (const key in meta) if (key.startsWith(PROTOCOL_KEY)) (claims ??= {})[key] = meta[key];
  const version = headers["mcp-protocol-version"]?.toString();
  const envelope: Envelope = [version, headers["mcp-method"]?.toString(), claims];
  const verdict = claims ? verdictOn(envelope) : legacyIfKnown(version);

  if (verdict === "modern") return headers["mcp-name"] === tool ? verdict : undefined;
  const { accept = "" } = headers;
  const acceptsBoth = accept.includes("application/json") && accept.includes("text/event-stream");
  return verdict === "legacy" && acceptsBoth ? verdict : undefined;
}
