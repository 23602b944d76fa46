import { defineSetting, Refusal } from "@proctor/contract";
import { streamFormats, webhooks } from "@proctor/db/webhooks";
import { defineOrgJob, readChain, TryLater, writePage, type OrgJobContext } from "@proctor/guard";
import { and, eq, isNull, lte, or } from "drizzle-orm";
import { z } from "zod";
import { send, updateWebhook, type Webhook } from "./send.ts";

/** Under the 1 MB that common collectors take. */
const MAX_BODY_BYTES = 500_000;
const HOLD_MS = 60_000;
const TURN_MS = 30_000;
const MAX_BACK_OFF_MS = 300_000;

/** Spares the orgs that have no stream a job every few seconds. */
export const streamSetting = defineSetting("auditStreams", z.object({ count: z.int().default(0) }));

function* bodiesOf(events: { sequence: number; text: string }[]) {
  let body = { text: "", bytes: 0, last: 0 };
  for (const { sequence, text } of events) {
    const bytes = Buffer.byteLength(text);
    if (body.bytes > 0 && body.bytes + bytes > MAX_BODY_BYTES) {
      yield body;
      body = { text: "", bytes: 0, last: 0 };
    }
    body = { text: body.text + text, bytes: body.bytes + bytes, last: sequence };
  }
  if (body.bytes > 0) yield body;
}

/** The position moves only after the receiver has answered, so an outage repeats and never skips. */
async function catchUp(context: OrgJobContext, stream: Webhook): Promise<void> {
  const { clock } = context.services;
  const format = z.enum(streamFormats).parse(stream.format);
  let delivered = stream.deliveredThrough ?? 0;
  const range = { after: delivered, through: Number.MAX_SAFE_INTEGER };
  for await (const page of readChain(context.db, range)) {
    const events = writePage(page, format, { withCheckpoints: true });
    for (const { text, last } of bodiesOf(events.filter(({ sequence }) => sequence > delivered))) {
      const id = `${stream.id}_${delivered + 1}_${last}`;
      await send(context, stream, { id, contentType: "application/x-ndjson", body: text });
      delivered = last;
      const heldUntil = new Date(clock().getTime() + HOLD_MS);
      const exists = await updateWebhook(context, stream, { deliveredThrough: last, heldUntil });
      if (!exists || clock().getTime() - context.now.getTime() > TURN_MS) return;
    }
  }
}

async function takeTurn(context: OrgJobContext, stream: Webhook): Promise<void> {
  try {
    await catchUp(context, stream);
    await updateWebhook(context, stream, { heldUntil: null });
  } catch (error) {
    const backOffMs = Math.min(MAX_BACK_OFF_MS, 5_000 * 2 ** stream.failures);
    const waitMs = Math.max(backOffMs, error instanceof TryLater ? error.waitMs : 0);
    const heldUntil = new Date(context.services.clock().getTime() + waitMs);
    await updateWebhook(context, stream, { heldUntil });
    // A receiver's failure is on the stream's record, and is no fault of Proctor's to log.
    if (!(error instanceof Refusal)) throw error;
  }
}

export const streamAudit = defineOrgJob({
  name: "stream_audit",
  retries: 0,
  everySeconds: 5,
  scheduledFor: (org) => streamSetting.of(org).count > 0,
  async run(context) {
    const { now } = context;
    const isFree = or(isNull(webhooks.heldUntil), lte(webhooks.heldUntil, now));
    const streams = await context.transaction((db) =>
      db
        .update(webhooks)
        .set({ heldUntil: new Date(now.getTime() + HOLD_MS) })
        .where(and(eq(webhooks.carries, "audit"), isFree))
        .returning(),
    );
    await Promise.all(streams.map((stream) => takeTurn(context, stream)));
  },
});
