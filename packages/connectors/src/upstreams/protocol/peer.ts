import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  PROTOCOL_VERSION_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/server";
import { UpstreamFault } from "./faults.ts";
import {
  isFields,
  MODERN_VERSION,
  nextRequestId,
  type Asking,
  type Channel,
  type Fields,
  type Message,
} from "./messages.ts";

const LEGACY_VERSION = "2025-11-25";

const clientInfo = { name: "proctor", version: "1" };

const envelope = {
  [PROTOCOL_VERSION_META_KEY]: MODERN_VERSION,
  [CLIENT_INFO_META_KEY]: clientInfo,
  [CLIENT_CAPABILITIES_META_KEY]: {},
};

export type Reply = Pick<Message, "result" | "error">;

/** A server that is ready for requests, wherever it runs. */
export interface Peer {
  request(method: string, params: Fields, asking: Asking): Promise<Reply>;
}

async function request(channel: Channel, method: string, params: Fields, asking: Asking) {
  const id = nextRequestId();
  const shared = channel.version === MODERN_VERSION ? envelope : undefined;
  const _meta = asking.progress ? { ...shared, progressToken: id } : shared;
  try {
    return await channel.ask(
      { jsonrpc: "2.0", id, method, params: _meta ? { _meta, ...params } : params },
      asking,
    );
  } catch (error) {
    const isAbandoned =
      error instanceof UpstreamFault && error.mayHaveRun && error.kind !== "broken";
    // The protocol lets no client cancel its greeting.
    if (isAbandoned && method !== "initialize") channel.cancel(id);
    throw error;
  }
}

export function peerOn(channel: Channel): Peer {
  return { request: (method, params, asking) => request(channel, method, params, asking) };
}

async function offer2026(channel: Channel, asking: Asking): Promise<boolean> {
  channel.version = MODERN_VERSION;
  const { result } = await request(channel, "server/discover", {}, asking).catch(
    (error: unknown) => {
      // A 2025 server answers the unknown method in any number of ways.
      if (error instanceof UpstreamFault && error.kind === "broken") return { result: undefined };
      throw error;
    },
  );
  const versions = isFields(result) && result.supportedVersions;
  return Array.isArray(versions) && versions.includes(MODERN_VERSION);
}

async function offer2025(channel: Channel, asking: Asking): Promise<boolean> {
  channel.version = undefined;
  const params = { protocolVersion: LEGACY_VERSION, capabilities: {}, clientInfo };
  const { result } = await request(channel, "initialize", params, asking);
  const version = isFields(result) && result.protocolVersion;
  if (typeof version !== "string" || !SUPPORTED_PROTOCOL_VERSIONS.includes(version)) return false;
  channel.version = version;
  await channel.tell({ jsonrpc: "2.0", method: "notifications/initialized" });
  return true;
}

/** Agrees on a revision. A command is offered 2025 first, since some end on an unknown request. */
export async function greet(channel: Channel, asking: Asking, first: "2025" | "2026") {
  const offers = first === "2026" ? [offer2026, offer2025] : [offer2025, offer2026];
  for (const offer of offers) if (await offer(channel, asking)) return;
  throw new UpstreamFault("broken", "It speaks no revision of MCP that Proctor knows.");
}
