import { caseText } from "../cases/parts.ts";
import { draftUnmatchedTests } from "../ci/draft-unmatched-tests.ts";
import { listAutomatedCases } from "../ci/list-automated-cases.ts";
import { listCiTests } from "../ci/list-ci-tests.ts";
import { reportCiRun } from "../ci/report-ci-run.ts";
import { fitted } from "../fitted.ts";
import { addLink, listLinks, removeLink } from "../links/links.ts";
import { listReleases } from "../releases/list-releases.ts";
import { getRelease } from "../releases/readiness.ts";
import { createRelease, updateRelease } from "../releases/releases.ts";
import { getRequirement, listRequirements } from "../requirements/coverage.ts";
import { removeRequirement, saveRequirements } from "../requirements/requirements.ts";
import { bulkReportResults } from "../results/bulk-report-results.ts";
import { listResults } from "../results/list-results.ts";
import { reportResult } from "../results/report-result.ts";
import { retractResult } from "../results/retract.ts";
import { setStatuses } from "../results/set-statuses.ts";
import { assignRunCases, listAssignments } from "./assignment.ts";
import { listConfigurations, setConfigurations } from "./configurations.ts";
import { createRun } from "./create-run.ts";
import { getRun, getRunItem } from "./get-run.ts";
import { closeRun, discardRun, finishRun, reopenRun } from "./lifecycle.ts";
import { listRunItems } from "./list-run-items.ts";
import { listRunSuites } from "./list-run-suites.ts";
import { listRuns } from "./list-runs.ts";
import { overrideSuiteStatus } from "./override-suite-status.ts";
import { removeRunCases } from "./remove-run-cases.ts";
import { updateRun } from "./update-run.ts";
import { watchRun } from "./watch-run.ts";

export const runOperations = [
  fitted(listRuns, { page: "runs" }),
  fitted(getRun, { page: "items", whole: caseText.map((name) => `items.${name}`) }),
  fitted(createRun),
  reportResult,
  fitted(finishRun),
  fitted(getRunItem, { whole: caseText }),
  listRunItems,
  listRunSuites,
  watchRun,
  fitted(updateRun),
  removeRunCases,
  assignRunCases,
  fitted(listAssignments, { page: "runs" }),
  overrideSuiteStatus,
  fitted(closeRun),
  reopenRun,
  discardRun,
  fitted(bulkReportResults, { page: "results" }),
  retractResult,
  fitted(listResults, { page: "results" }),
  setStatuses,
  fitted(listConfigurations),
  setConfigurations,
  addLink,
  removeLink,
  listLinks,
  reportCiRun,
  fitted(listCiTests, { page: "tests" }),
  listAutomatedCases,
  draftUnmatchedTests,
  listReleases,
  fitted(getRelease, { page: "problems" }),
  createRelease,
  updateRelease,
  listRequirements,
  fitted(getRequirement, { page: "cases" }),
  saveRequirements,
  removeRequirement,
] as const;
