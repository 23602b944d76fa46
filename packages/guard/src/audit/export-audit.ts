import { Readable } from "node:stream";
import {
  defineOrgOperation,
  Refusal,
  timestamp,
  type Services,
  type TenantDb,
} from "@proctor/contract";
import type { Checkpoint } from "@proctor/db/audit-chain";
import { z } from "zod";
import { defineTask } from "../bulk/task.ts";
import { readHead } from "./chain.ts";
import { CHAIN_START } from "./checkpoint.ts";
import { eventFilter } from "./find-events.ts";
import { checkpointLine, CSV_HEADER, csvRows, writePage } from "./formats.ts";
import { chainStart, FEW_EVENTS, readChain } from "./read-chain.ts";

const LINK_MS = 15 * 60_000;
const LINK_PURPOSE = "audit export link";

const format = z.enum(["jsonl", "csv", "ocsf"]);

export interface AuditExport {
  grant: string;
  expiresAt: number;
  format: z.output<typeof format>;
  filter?: z.output<typeof eventFilter>;
  /** The signed extent of the chain when the export was asked for. */
  extent: Checkpoint;
}

export const exportAudit = defineOrgOperation({
  name: "export_audit",
  description:
    "Get a short-lived link that streams the audit log, oldest first. JSON Lines with no filter can be verified offline.",
  tier: "read",
  toolset: "audit",
  role: "auditor",
  showsSecret: true,
  input: eventFilter.extend({ format: format.default("jsonl") }),
  output: z.object({ url: z.string(), expiresAt: timestamp, verifiable: z.boolean() }),
  async run(context, { format, ...filter }) {
    const { db, caller, services, now } = context;
    const { auditChain } = services;
    await services.audit.flush();
    await auditChain.sealAll(caller.org.id);
    const start = await chainStart(context);
    const stored = (await readHead(db, caller.org.id)) ?? CHAIN_START;
    // The signature must not vouch for an end that the witness knows to be short.
    const witnessed = await auditChain.witnessed(caller.org.id).catch(() => undefined);
    const end = witnessed && witnessed.last > stored.last ? witnessed : stored;
    const extent = auditChain.key.sign({
      kind: "export",
      org: caller.org.id,
      first: start.last + 1,
      last: end.last,
      previous: start.hash,
      hash: end.hash,
      time: now.toISOString(),
    });
    const isFiltered = Object.keys(filter).length > 0;
    const wanted: AuditExport = {
      grant: caller.grant.id,
      expiresAt: now.getTime() + LINK_MS,
      format,
      filter: isFiltered ? filter : undefined,
      extent,
    };
    const link = await services.vault.seal(LINK_PURPOSE, JSON.stringify(wanted));
    return {
      url: `${services.publicUrl}/files/audit/${link}`,
      expiresAt: new Date(wanted.expiresAt).toISOString(),
      verifiable: format === "jsonl" && !isFiltered,
    };
  },
});

export async function readExportLink(services: Services, link: string): Promise<AuditExport> {
  const text = await services.vault.openFromClient(LINK_PURPOSE, link).catch(() => undefined);
  const wanted = text === undefined ? undefined : (JSON.parse(text) as AuditExport);
  if (wanted && wanted.expiresAt > services.clock().getTime()) return wanted;
  throw new Refusal("not_found", "This link is wrong or has expired. Call export_audit again.");
}

async function* exportText(db: TenantDb, { format, filter, extent }: AuditExport) {
  if (format === "csv") yield CSV_HEADER;
  if (format === "jsonl" && !filter) yield checkpointLine(extent);
  for await (const page of readChain(db, {
    after: extent.first - 1,
    through: extent.last,
    filter,
  })) {
    if (format === "csv") yield csvRows(page);
    else
      yield writePage(page, format, { withCheckpoints: !filter })
        .map(({ text }) => text)
        .join("");
  }
}

export const writeAuditFile = defineTask({
  name: "write_audit_file",
  isSmall: ({ extent }: AuditExport) => extent.last - extent.first < FEW_EVENTS,
  run: async ({ db }: { db: TenantDb }, wanted: AuditExport) =>
    Readable.from(exportText(db, wanted), { objectMode: false }),
});
