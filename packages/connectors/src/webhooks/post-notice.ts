import { webhooks } from "@proctor/db/webhooks";
import { defineOrgJob } from "@proctor/guard";
import { eq } from "drizzle-orm";
import { Declined, send } from "./send.ts";

/** A notification as a webhook receives it. */
export interface PostedNotice {
  id: string;
  kind: string;
  message: string;
  url: string;
  org: string;
  project: string | null;
  to: string[];
  time: string;
}

/** With the queue's back-off, these tries span six hours or more. */
export const NOTICE_RETRIES = 12;

/** A token's label is a user's text, and must not be able to mention a channel or hide a link. */
function forSlack({ message, url }: PostedNotice) {
  const escaped = message.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return {
    text: escaped,
    unfurl_links: false,
    blocks: [
      {
        type: "section",
        text: { type: "plain_text", text: escaped.slice(0, 3_000), emoji: false },
      },
      { type: "section", text: { type: "mrkdwn", text: `<${url}|Open in Proctor>` } },
    ],
  };
}

export const postNotice = defineOrgJob<{ webhook: string; notice: PostedNotice }>({
  name: "post_notice",
  retries: NOTICE_RETRIES,
  async run(context, { webhook: id, notice }) {
    const [webhook] = await context.db.select().from(webhooks).where(eq(webhooks.id, id));
    if (!webhook) return;
    const body = JSON.stringify(webhook.format === "slack" ? forSlack(notice) : notice);
    try {
      await send(context, webhook, { id: notice.id, contentType: "application/json", body });
    } catch (error) {
      if (!(error instanceof Declined)) throw error;
    }
  },
});
