import { defineChange, defineOperation, text, type WriteContext } from "@proctor/contract";
import { onlyRow, statement, takeNumbers } from "@proctor/db";
import { reports } from "@proctor/db/reports";
import { and, eq, sql } from "drizzle-orm";
import { notDiagnosed } from "../diagnosis/problems.ts";
import { diagnoseRun } from "../diagnosis/store.ts";
import { resolveSubject, subjectInput, type Subject } from "./evidence.ts";
import { findReport, linkedReportOutput, reportKeys, withLinks } from "./lookup.ts";
import { snapshotFindings } from "./snapshot.ts";

const reportMade = defineChange({
  kind: "report_made",
  async undo({ db, now }, key) {
    await db
      .update(reports)
      .set({ withdrawnAt: now })
      .where(and(eq(reports.number, reportKeys.parse(key) ?? 0), sql`sign_offs = '[]'`));
    return (await findReport(db, key)) ? { kept: "A lead has signed it." } : undefined;
  },
});

const sizeOfRuns = statement<{ results: number }, [runs: number[]]>(`
  select coalesce(sum(last_position + coalesce((tests->>'total')::int, 0)), 0)::float8 as results
  from runs where number = any($1)`);

async function snapshotOf(context: WriteContext, subject: Subject) {
  const wanted = { subject, ...onlyRow(await sizeOfRuns(context.db, subject.runs)) };
  const first = await snapshotFindings.perform(context, wanted);
  if (first.snapshot) return first.snapshot;
  for (const { run } of first.undiagnosed) await diagnoseRun(context, run);
  const { snapshot, undiagnosed } = await snapshotFindings.perform(context, wanted);
  if (snapshot) return snapshot;
  const { run, pending } = onlyRow(undiagnosed);
  throw notDiagnosed(run, pending);
}

export const createReport = defineOperation({
  name: "create_report",
  description:
    "Make a test summary report of a run or a release as it stands, with its verdict, defects, " +
    "causes and every result, and get links to it as HTML, PDF and JSON. Cannot sign it.",
  tier: "contained",
  scope: "report",
  toolset: "reports",
  input: subjectInput.extend({ title: text(200).optional() }),
  output: linkedReportOutput,
  undo: [reportMade],
  // The guard asks this inside the transaction of the write.
  async stands(context, first, input) {
    if (first.expiresAt <= context.now.toISOString()) return false;
    if (!(await findReport(context.db, first.key))) return false;
    const subject = await resolveSubject(context.db, input);
    return (await snapshotOf(context as WriteContext, subject)).digest === first.digest;
  },
  async run(context, input) {
    const { db, author, now, changed } = context;
    const subject = await resolveSubject(db, input);
    const snapshot = await snapshotOf(context, subject);
    const number = await takeNumbers(db, "report");
    const title = input.title ?? subject.name;
    await db
      .insert(reports)
      .values({ number, title, subject: subject.key, ...snapshot, ...author, createdAt: now });
    changed(reportMade.of(reportKeys.format(number), undefined));
    return withLinks(context, reportKeys.format(number));
  },
});
