import type { Relay } from "@proctor/connectors";
import { UnderWay, type Caller, type Cancellation } from "@proctor/contract";
import type { FastifyReply } from "fastify";
import { cancellationOf } from "../http/entrance.ts";

const TOPIC = "cancelled";

type Message = { id?: unknown; method?: unknown; params?: { requestId?: unknown } } | undefined;

/**
 * A 2026 client cancels by closing its request. A 2025 client sends a notification instead, which
 * may reach any process, and can name only a request of its own grant and connection.
 */
export async function followCancellations(relay: Relay) {
  const underWay = new UnderWay<string, Cancellation>();
  const cancel = (key: string) => underWay.get(key)?.abort();
  await relay.subscribe(TOPIC, cancel);

  /** Acts on the request if it is a cancellation, and gives the request's own. */
  return (reply: FastifyReply, { grant }: Caller): Cancellation => {
    const { headers, body } = reply.request;
    const message = body as Message;
    const keyOf = (id: unknown) =>
      `${grant.id} ${headers["mcp-session-id"]} ${JSON.stringify(id)?.slice(0, 200)}`;
    if (message?.method === "notifications/cancelled") {
      const key = keyOf(message.params?.requestId);
      cancel(key);
      // Without the relay, a call in another process runs to its end, as the protocol allows.
      relay.publish(TOPIC, key).catch(() => {});
    }
    const isCancellable = message?.method === "tools/call" && headers["mcp-method"] === undefined;
    const cancellation = cancellationOf(reply);
    if (isCancellable && !cancellation.aborted) {
      reply.raw.on("close", underWay.add(keyOf(message.id), cancellation));
    }
    return cancellation;
  };
}
