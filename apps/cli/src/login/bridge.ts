import {
  isJSONRPCRequest,
  isJSONRPCResultResponse,
  SdkHttpError,
  StreamableHTTPClientTransport,
  UnauthorizedError,
  type JSONRPCMessage,
  type RequestId,
} from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { causeOf } from "../errors.ts";

const SERVER_ERROR = -32_000;

function reasonFor(error: Error): string {
  if (error instanceof UnauthorizedError) {
    return "forbidden: The token was revoked or has expired. Run proctor login, or set a new PROCTOR_TOKEN.";
  }
  if (error instanceof SdkHttpError) return error.message;
  const why = causeOf(error);
  return `unavailable: Proctor did not answer (${why}).`;
}

/** Passes messages unchanged between standard streams and the connector URL, in either era. */
export async function bridge(url: URL, token: () => Promise<string | undefined>): Promise<void> {
  const local = new StdioServerTransport();
  const remote = new StreamableHTTPClientTransport(url, { authProvider: { token } });
  const inFlight = new Map<RequestId, AbortController>();

  async function forward(message: JSONRPCMessage): Promise<void> {
    if ("method" in message && message.method === "notifications/cancelled") {
      // Over HTTP, a call is cancelled by dropping its request.
      return inFlight.get(message.params?.requestId as RequestId)?.abort();
    }
    if (!isJSONRPCRequest(message)) return remote.send(message).catch(() => {});
    const { id } = message;
    const call = new AbortController();
    inFlight.set(id, call);
    try {
      await remote.send(message, { requestSignal: call.signal });
    } catch (failure) {
      inFlight.delete(id);
      const error = { code: SERVER_ERROR, message: reasonFor(failure as Error) };
      if (!call.signal.aborted) await local.send({ jsonrpc: "2.0", id, error });
    }
  }

  remote.onmessage = (message) => {
    if (!("method" in message) && message.id !== undefined) inFlight.delete(message.id);
    const version = isJSONRPCResultResponse(message) && message.result.protocolVersion;
    if (typeof version === "string") remote.setProtocolVersion(version);
    void local.send(message).catch(() => {});
  };
  local.onmessage = (message) => void forward(message);
  // Not left to the event loop: a login may still be waiting for the browser.
  local.onclose = () => void remote.close().finally(() => process.exit());
  local.onerror = () => console.error("A line of input was not a JSON-RPC message.");
  await remote.start();
  await local.start();
}
