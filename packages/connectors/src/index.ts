import type { Author, Transaction } from "@proctor/contract";
import type { Mailer } from "./mail/mailer.ts";
import type { Outbound } from "./outbound/outbound.ts";
import type { Upstreams } from "./upstreams/upstreams.ts";

declare module "@proctor/contract" {
  interface Services {
    /** Absent when no SMTP server is set. */
    mailer: Mailer | undefined;
    outbound: Outbound;
    upstreams: Upstreams;
    /** Keeps a file, under an id that a result can attach. */
    storeFile(
      writer: { db: Transaction; author: Author; now: Date },
      file: { name: string; bytes: Buffer },
    ): Promise<{ id: string }>;
  }
}

export { mailNotice, mailOperations } from "./mail/mail-notice.ts";
export { Mailer } from "./mail/mailer.ts";
export { ciServiceOperations } from "./ci/operations.ts";
export { parseEndpoint } from "./outbound/addresses.ts";
export { Outbound } from "./outbound/outbound.ts";
export { loadUpstreamTools } from "./upstreams/calls/catalogue.ts";
export { LocalServers } from "./upstreams/connections/local-servers.ts";
export { connectRedisRelay, LocalRelay, type Relay } from "./upstreams/connections/relay.ts";
export { checkIdleUpstreams, endLapsedConnections } from "./upstreams/jobs.ts";
export { upstreamOperations } from "./upstreams/operations.ts";
export { importedText } from "./upstreams/trust/imported-text.ts";
export { Upstreams } from "./upstreams/upstreams.ts";
export { announce } from "./webhooks/announce.ts";
export { webhookOperations } from "./webhooks/operations.ts";
export { postNotice } from "./webhooks/post-notice.ts";
export { streamAudit } from "./webhooks/stream-audit.ts";
export { PAGE_SIZE, TestRailClient } from "./testrail/client.ts";
export { isRejection, TestRailError } from "./testrail/errors.ts";
export * as testRail from "./testrail/shapes.ts";
