import { INDEXED, INDEXING } from "@proctor/guard";
import { ciRun, errors, furnish, type TestTenant } from "@proctor/testkit";
import { raiseBudgets, seedCases } from "../harness/cases.ts";
import { auditSql, draftsSql, requirementsSql, runsSql } from "./history.ts";

export interface Size {
  cases: number;
  runs: number;
  events: number;
}

/** One transaction, without the triggers that check foreign keys and queue events for sealing. */
async function inBulk({ gateway, org, project }: TestTenant, statements: string[]): Promise<void> {
  const settings = `
    set local session_replication_role = replica; set local work_mem = '256MB';
    set local statement_timeout = 0; set local jit = off;
    set local proctor.org = '${org.id}'; set local proctor.project = '${project.id}'`;
  await gateway.database.pool.query([settings, ...statements].join(";"));
}

export async function buildHistory(tenant: TestTenant, { cases, runs, events }: Size) {
  await raiseBudgets(tenant);
  await tenant.agent({ label: "past sessions" });
  const testData = async () => {
    await seedCases(tenant, cases);
    await inBulk(tenant, [
      "analyze cases, case_versions",
      ...requirementsSql(cases),
      ...draftsSql(cases),
      ...runsSql(cases, runs),
    ]);
  };
  // As the sealer would have indexed them.
  const indexing = `
    with events as not materialized (
      select ${INDEXED} from audit_events where org_id = $1 and grant_label = 'bench' offset 0
    ), ${INDEXING} select`.replaceAll("$1", `'${tenant.org.id}'::uuid`);
  await Promise.all([testData(), inBulk(tenant, [...auditSql(cases, events), indexing])]);
  await tenant.gateway.database.pool.query("vacuum analyze");
}

export const UPSTREAM = "echo";
export const SCAN = {
  name: "shop",
  files: 0,
  languages: [],
  frameworks: [],
  databases: [],
  auth: [],
  testTools: [],
  testFiles: 0,
  testFolders: [],
  testCommands: [],
  ci: [],
  apiDescriptions: [],
  notes: [],
};

/**
 * Today's work, through the real operations: one of everything, an open run and a CI run.
 * `outsideUrl` is an MCP server with the tool `echo`, which the gateway may reach.
 */
export async function addPresent(tenant: TestTenant, { cases }: Size, outsideUrl: string) {
  const { lead } = tenant;
  await lead.call("store_scan", { scan: SCAN });
  await lead.call("add_upstream", { name: UPSTREAM, url: outsideUrl });
  const furniture = await furnish(tenant);
  const { key } = await lead.call("create_run", { title: "Today", suites: ["Area 1"] });
  const { items } = await lead.call("list_run_items", { key });
  const tests = Array.from(
    { length: cases / 20 },
    (_, index) => [`TC-${index + 1} works`, index % 20 === 0 ? errors.assertion : null] as const,
  );
  return {
    ...furniture,
    lead,
    colleague: await tenant.member("tester"),
    caseCount: cases,
    outsideUrl,
    openRun: { key, cases: items.map((item) => item.case) },
    ciRun: await ciRun(lead, Object.fromEntries(tests)),
  };
}

export type Furnished = Awaited<ReturnType<typeof addPresent>>;
