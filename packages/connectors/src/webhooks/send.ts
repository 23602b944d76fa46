import { createHmac } from "node:crypto";
import { Refusal } from "@proctor/contract";
import { webhooks } from "@proctor/db/webhooks";
import { TryLater, type OrgJobContext } from "@proctor/guard";
import { eq, sql } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import type { OutboundResponse } from "../outbound/outbound.ts";
import { retryAfterMs } from "../outbound/retry-after.ts";

const GONE = 410;
const BUSY = [429, 503];
const SLACK_REFUSALS = [400, 403, 404];

export type Webhook = typeof webhooks.$inferSelect;

export interface Target {
  url: string;
  headers: Record<string, string>;
  /** In base64. */
  secret: string;
}

interface Message {
  /** The same each time that this message is sent, so that a receiver can drop repeats. */
  id: string;
  contentType: string;
  body: string;
}

export const sealedAs = (id: string) => `webhook ${id}`;

export async function updateWebhook(
  { transaction }: OrgJobContext,
  { id }: Webhook,
  fields: PgUpdateSetSource<typeof webhooks>,
): Promise<boolean> {
  const { rowCount } = await transaction((db) =>
    db.update(webhooks).set(fields).where(eq(webhooks.id, id)),
  );
  return rowCount === 1;
}

/** The receiver has said that sending the message again cannot help. */
export class Declined extends Refusal {}

function failureOf({ host, format }: Webhook, answer: OutboundResponse): Refusal {
  const { status, body } = answer;
  // Slack names the cause in one word. No other answer is shown, since it could hold anything.
  const [cause] = (format === "slack" && /^[a-z_]{1,60}$/.exec(body.toString())) || [];
  const message = `${host} answered with HTTP ${status}${cause ? `: ${cause}` : ""}.`;
  const waitMs = BUSY.includes(status) && retryAfterMs(answer);
  if (waitMs) return new TryLater(message, waitMs);
  const isFinal = status === GONE || (cause !== undefined && SLACK_REFUSALS.includes(status));
  return new (isFinal ? Declined : Refusal)("unavailable", message);
}

/** Signed as the Standard Webhooks specification says, so that its libraries can verify it. */
async function post({ services, signal }: OrgJobContext, webhook: Webhook, message: Message) {
  const sealed = await services.vault.open(sealedAs(webhook.id), webhook.sealedTarget);
  const { url, headers, secret } = JSON.parse(sealed) as Target;
  const timestamp = String(Math.floor(services.clock().getTime() / 1_000));
  const signature = createHmac("sha256", Buffer.from(secret, "base64"))
    .update(`${message.id}.${timestamp}.${message.body}`)
    .digest("base64");
  const answer = await services.outbound.request(url, {
    method: "POST",
    headers: {
      "content-type": message.contentType,
      ...headers,
      "webhook-id": message.id,
      "webhook-timestamp": timestamp,
      "webhook-signature": `v1,${signature}`,
    },
    body: message.body,
    signal,
  });
  if (!answer.ok) throw failureOf(webhook, answer);
}

/** Sends one message, and records how that went for the org's admins. Throws unless it was taken. */
export async function send(context: OrgJobContext, webhook: Webhook, message: Message) {
  try {
    await post(context, webhook, message);
  } catch (error) {
    const lastError =
      error instanceof Refusal ? error.message : "Proctor failed, and has logged why.";
    await updateWebhook(context, webhook, { lastError, failures: sql`failures + 1` });
    throw error;
  }
  const lastDeliveredAt = context.services.clock();
  await updateWebhook(context, webhook, { lastError: null, failures: 0, lastDeliveredAt });
}
