import { fitted } from "../fitted.ts";
import { browseCases, searchCases } from "../search/search-cases.ts";
import { createSuite, deleteSuite, moveSuite } from "../suites/arrange-suites.ts";
import { listSuites } from "../suites/list-suites.ts";
import { archiveCases, unarchiveCases } from "./archive.ts";
import { bulkUpdateCases } from "./bulk-update.ts";
import { getCase } from "./get-case.ts";
import { diffCase, getCaseHistory } from "./history.ts";
import { caseText } from "./parts.ts";
import { createCase, restoreCase, updateCase } from "./write-case.ts";

export const caseOperations = [
  fitted(searchCases, { page: "cases" }),
  fitted(getCase, { whole: caseText }),
  listSuites,
  fitted(getCaseHistory, { page: "versions" }),
  fitted(diffCase),
  bulkUpdateCases,
  archiveCases,
  browseCases,
  createSuite,
  moveSuite,
  deleteSuite,
  createCase,
  updateCase,
  restoreCase,
  unarchiveCases,
] as const;
