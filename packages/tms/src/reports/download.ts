import { Readable } from "node:stream";
import type { TenantDb } from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import { writeHtmlReport, writePdfReport, type Findings, type TestReport } from "@proctor/formats";
import { defineTask, fingerprint } from "@proctor/guard";
import { LRUCache } from "lru-cache";
import type { Download, DownloadContext } from "../exports/downloads.ts";
import { resolveReport } from "./lookup.ts";
import { FEW_RESULTS } from "./snapshot.ts";

type Format = "html" | "json" | "pdf";

const mediaTypes = {
  html: "text/html; charset=utf-8",
  json: "application/json",
  pdf: "application/pdf",
};

const findingsOf = statement<{ findings: string }, [number]>(
  "select findings from reports where number = $1",
);
const orgName = statement<{ name: string }, []>("select name from orgs where id = current_org()");

interface Wanted extends Omit<TestReport, "findings"> {
  number: number;
  results: number;
  format: Format;
}

/** A long PDF takes seconds to draw, so a link that is passed round draws it once. */
const pdfs = new LRUCache<string, Buffer, () => Promise<TestReport>>({
  maxSize: 20_000_000,
  sizeCalculation: ({ length }) => length,
  ignoreFetchAbort: true,
  fetchMethod: async (_key, _stale, { context: read }) => writePdfReport(await read()),
});

export const writeReportFile = defineTask({
  name: "write_report_file",
  isSmall: ({ format, results }: Wanted) => format !== "pdf" && results <= FEW_RESULTS,
  async run({ db }: { db: TenantDb }, { number, format, control, signOffs }: Wanted) {
    async function read(): Promise<TestReport> {
      const findings = JSON.parse(onlyRow(await findingsOf(db, number)).findings) as Findings;
      return { control, findings, signOffs };
    }
    if (format === "html") return Readable.from(writeHtmlReport(await read()));
    if (format === "json") return Readable.from(JSON.stringify(await read()));
    const version = fingerprint(db.tenant, control, signOffs);
    return Readable.from(await pdfs.forceFetch(version, { context: read }));
  },
});

export async function downloadReport(
  context: DownloadContext,
  { key, format }: { key: string; format: Format },
): Promise<Download> {
  const { db, project } = context;
  const { report, number } = await resolveReport(db, key);
  const { title, subject, createdAt, digest, signOffs, totals } = report;
  const { via, client, person } = report.author;
  const control = {
    key,
    title,
    organisation: onlyRow(await orgName(db)).name,
    project: project.name,
    subject,
    author: via === "person" ? person : `${client ?? "An agent"}, for ${person}`,
    createdAt,
    digest,
  };
  const wanted = { number, format, control, signOffs, results: totals.total };
  return {
    name: `${project.key}-${key}.${format}`,
    mediaType: mediaTypes[format],
    body: await writeReportFile.perform(context, wanted),
  };
}
