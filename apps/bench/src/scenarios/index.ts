import type { Scenario } from "../harness/bench.ts";
import { auditChain } from "./audit-chain.ts";
import { bulkWork } from "./bulk-work.ts";
import { cli } from "./cli.ts";
import { draftCase } from "./draft-case.ts";
import { consoleScreens } from "./console.ts";
import { getCase } from "./get-case.ts";
import { largeProject } from "./large-project.ts";
import { manyTenants } from "./many-tenants.ts";
import { neighbours } from "./neighbours.ts";
import { proxiedCall } from "./proxied-call.ts";
import { reportResult } from "./report-result.ts";
import { importCases } from "./import-cases.ts";
import { sessions } from "./sessions.ts";
import { uploadResults } from "./upload-results.ts";

export const scenarios: Scenario[] = [
  getCase,
  manyTenants,
  reportResult,
  proxiedCall,
  draftCase,
  importCases,
  uploadResults,
  bulkWork,
  consoleScreens,
  auditChain,
  cli,
  sessions,
  largeProject,
  neighbours,
];
