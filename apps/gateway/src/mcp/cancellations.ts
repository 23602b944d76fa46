import type { Relay } from "@proctor/connectors";
import { UnderWay, type Caller, type Cancellation } from "@proctor/contract";
import type { FastifyReply, FastifyRequest } from "fastify";
import { cancellationOf } from "../http/entrance.ts";

const TOPIC = "cancelled";

type Message = { id?: unknown; method?: unknown; params?: { requestId?: unknown } } | undefined;

interface Cancellable {
  request: FastifyRequest;
  caller: Caller;
  cancellation: Cancellation;
}

/** An object is no request id, and may be nested too deeply to be written out. */
const textOf = (id: unknown) => (typeof id === "object" ? "" : JSON.stringify(id)?.slice(0, 200));

const keyOf = ({ request, caller }: Omit<Cancellable, "cancellation">, id: unknown) =>
  `${caller.grant.id} ${request.headers["mcp-session-id"]} ${textOf(id)}`;

/**
 * A 2026 client cancels by closing its request. A 2025 client sends a notification instead, which
 * may reach any process, and can name only a request of its own grant and connection.
 */
export async function followCancellations(relay: Relay) {
  const underWay = new UnderWay<number, Cancellable>();
  let calls = 0;
  // Cancelling is rare, so it searches, and a call pays for no key.
  function cancel(key: string): void {
    for (const call of underWay.values()) {
      const { id } = call.request.body as NonNullable<Message>;
      if (key.startsWith(call.caller.grant.id) && key === keyOf(call, id))
        call.cancellation.abort();
    }
  }
  await relay.subscribe(TOPIC, cancel);

  /** Acts on the request if it is a cancellation, and gives the request's own. */
  return (reply: FastifyReply, caller: Caller): Cancellation => {
    const { request } = reply;
    const message = request.body as Message;
    if (message?.method === "notifications/cancelled") {
      const key = keyOf({ request, caller }, message.params?.requestId);
      cancel(key);
      // Without the relay, a call in another process runs to its end, as the protocol allows.
      relay.publish(TOPIC, key).catch(() => {});
    }
    const cancellation = cancellationOf(reply);
    const isLegacyCall = message?.method === "tools/call" && !request.headers["mcp-method"];
    if (isLegacyCall && !cancellation.aborted) {
      reply.raw.on("close", underWay.add(++calls, { request, caller, cancellation }));
    }
    return cancellation;
  };
}
