import { createDefect } from "./defects/create-defect.ts";
import { getDefect, listDefects } from "./defects/list-defects.ts";
import { triageFailure } from "./defects/triage-failure.ts";
import { updateDefect } from "./defects/update-defect.ts";
import { designTestsOperation } from "./design/design-tests.ts";
import { draftDesign } from "./design/draft-design.ts";
import { compareRunsOperation } from "./diagnosis/compare-runs.ts";
import { diagnoseFailure } from "./diagnosis/diagnose-failure.ts";
import { listFailures, listProblems } from "./diagnosis/list-problems.ts";
import { fitted } from "./fitted.ts";
import { getFix, listFixes } from "./fixes/list-fixes.ts";
import { proposeFix } from "./fixes/propose-fix.ts";
import { reviewFix } from "./fixes/review-fix.ts";
import { verifyFix } from "./fixes/verify-fix.ts";
import { explainTesting } from "./knowledge/explain-testing.ts";
import { listKnowledge } from "./knowledge/list-knowledge.ts";
import { proposeKnowledge } from "./knowledge/propose-knowledge.ts";
import { reviewKnowledge } from "./knowledge/review-knowledge.ts";
import { createReport } from "./reports/create-report.ts";
import { getVerdict } from "./reports/get-verdict.ts";
import { getReport, listReports } from "./reports/list-reports.ts";
import { signReport } from "./reports/sign-report.ts";

/** A QA engineer's method, in its order: design, diagnose, fix, report, remember. */
export const methodOperations = [
  designTestsOperation,
  draftDesign,
  diagnoseFailure,
  fitted(listProblems, { page: "problems" }),
  fitted(listFailures, { page: "failures" }),
  compareRunsOperation,
  fitted(triageFailure),
  createDefect,
  fitted(listDefects, { page: "defects" }),
  fitted(getDefect, { page: "failures" }),
  updateDefect,
  fitted(proposeFix),
  listFixes,
  fitted(getFix),
  reviewFix,
  verifyFix,
  getVerdict,
  createReport,
  fitted(listReports, { page: "reports" }),
  fitted(getReport),
  signReport,
  proposeKnowledge,
  fitted(listKnowledge, { page: "entries" }),
  reviewKnowledge,
  explainTesting,
] as const;
