import {
  keyFormat,
  notFound,
  timestamp,
  type ProjectContext,
  type TenantDb,
} from "@proctor/contract";
import { statement } from "@proctor/db";
import { tallyOutput, verdictOutput } from "@proctor/qa/verdict";
import { z } from "zod";
import { authorJson, authorOutput } from "../cases/output.ts";
import { expiryOfLinks, linkExpiry, linkTo } from "../exports/links.ts";
import { isoTime } from "../runs/iso-time.ts";

export const reportKeys = keyFormat("REP");
export const reportReference = z.string().max(200);

/** Some 300 pages. */
const MAX_PDF_RESULTS = 10_000;

export const signOffDecision = z.enum(["accept", "reject"]);

export const reportOutput = z.object({
  key: z.string(),
  title: z.string(),
  /** The key of a run or a release. */
  subject: z.string(),
  verdict: verdictOutput,
  totals: tallyOutput,
  digest: z.string(),
  signOffs: z.array(
    z.object({
      person: z.string(),
      decision: signOffDecision,
      comment: z.string().optional(),
      time: timestamp,
    }),
  ),
  author: authorOutput,
  createdAt: timestamp,
});
type ReportOutput = z.output<typeof reportOutput>;

export function reportsWhere<Values extends unknown[]>(condition: string) {
  return statement<{ report: ReportOutput; number: number }, Values>(`
    select number, json_build_object(
      'key', 'REP-' || number, 'title', title, 'subject', subject, 'verdict', verdict,
      'totals', totals, 'digest', digest, 'signOffs', sign_offs,
      'author', ${authorJson("reports")}, 'createdAt', ${isoTime("created_at")}) as report
    from reports where withdrawn_at is null and ${condition}`);
}

const byNumber = reportsWhere<[number]>("number = $1");

export async function findReport(db: TenantDb, key: string) {
  return (await byNumber(db, reportKeys.parse(key) ?? 0))[0];
}

export async function resolveReport(db: TenantDb, key: string) {
  const found = await findReport(db, key);
  if (!found) throw notFound("report", key, "list_reports gives the keys.");
  return found;
}

export const linkedReportOutput = reportOutput.extend({
  urls: z.object({
    html: z.string(),
    json: z.string(),
    pdf: z.string().optional().describe(`Absent past ${MAX_PDF_RESULTS} results`),
  }),
  expiresAt: linkExpiry,
});

export async function withLinks(context: ProjectContext, key: string) {
  const { report } = await resolveReport(context.db, key);
  const link = (format: "html" | "json" | "pdf") =>
    linkTo(context, { kind: "report", key, format });
  const pdf = report.totals.total <= MAX_PDF_RESULTS ? await link("pdf") : undefined;
  return {
    ...report,
    urls: { html: await link("html"), json: await link("json"), pdf },
    expiresAt: expiryOfLinks(context.now).toISOString(),
  };
}
