import type { Org, OrgContext } from "@proctor/contract";
import { writeAuditFile, type AuditExport } from "@proctor/guard";

const files = {
  jsonl: { ending: "jsonl", mediaType: "application/x-ndjson" },
  ocsf: { ending: "ocsf.jsonl", mediaType: "application/x-ndjson" },
  csv: { ending: "csv", mediaType: "text/csv; charset=utf-8" },
};

/** What a link from `export_audit` leads to. */
export async function auditDownload(
  context: Pick<OrgContext, "db" | "services">,
  org: Org,
  wanted: AuditExport,
) {
  const { ending, mediaType } = files[wanted.format];
  return {
    name: `${org.key}-audit-${wanted.extent.time.slice(0, 10)}.${ending}`,
    mediaType,
    body: await writeAuditFile.perform(context, wanted),
  };
}
