import { SCAN, UPSTREAM, type Furnished } from "./build.ts";
import type { Calls } from "./calls.ts";

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();

const auditFilters = ({ agent, keys }: Furnished) => ({
  all: {},
  "no page views": { pageViews: false },
  "common tool": { tool: "get_case" },
  "absent tool": { tool: "sign_report" },
  person: { person: "tester-7@example.com" },
  "absent person": { person: "nobody@example.com" },
  "person and tool": { person: "tester-7@example.com", tool: "get_run" },
  grant: { grant: agent.id },
  session: { session: keys.session },
  "absent client": { client: "other" },
  "absent project": { project: "other" },
  "absent server": { server: "other" },
  face: { face: "job" as const },
  tier: { tier: "critical" as const },
  refused: { outcome: "refused" as const },
  error: { outcome: "error" as const },
  object: { object: "TC-7" },
  redacted: { redacted: true },
  "a day": { since: daysAgo(1) },
  "90 days": { since: daysAgo(90) },
});

/** The reads that need input, or that take other paths with it. */
export function reads(project: Furnished): Calls {
  const { keys, openRun, ciRun } = project;
  const [suite, release, run, key] = ["Area 1", "v1", "R-1", "TC-5"];
  return {
    search_cases: {
      all: {},
      words: { query: "coba codi cofu" },
      suite: { suite },
      tag: { tag: "tag-3" },
      "rare tag": { tag: keys.tag },
      requirement: { requirement: "REQ-3" },
      "words in suite": { query: "coba codi", suite },
    },
    browse_cases: {
      all: {},
      suite: { suite },
      priority: { priority: "high" },
      archived: { archived: true },
    },
    get_case: { "": { key } },
    get_case_history: { "": { key: keys.case } },
    diff_case: { "": { key: keys.case } },
    get_draft: { "": { key: keys.draft } },
    list_drafts: { all: {}, rejected: { state: "rejected" } },
    lint_cases: { suite: { suite } },
    list_runs: { all: {}, open: { state: "open" } },
    get_run: { all: { key: run }, failed: { key: run, status: "failed" } },
    get_run_item: { "": { run, case: key } },
    list_run_items: {
      all: { key: openRun.key },
      "failures first": { key: run, failuresFirst: true },
    },
    list_run_suites: { "": { key: run } },
    watch_run: { "": { key: openRun.key } },
    list_results: { "": { case: key } },
    list_links: { "": { key: keys.case } },
    list_ci_tests: { all: { run: ciRun }, failed: { run: ciRun, status: "failed" } },
    list_releases: { readiness: { readiness: true } },
    get_release: { "": { key: release } },
    list_requirements: { all: {}, release: { release } },
    get_requirement: { "": { key: "REQ-3" } },
    design_tests: {
      "": { feature: "Basket", fields: [{ name: "count", type: "integer", min: 1, max: 9 }] },
    },
    diagnose_failure: { "": { error: "Error: connect ECONNREFUSED" } },
    list_problems: { manual: { run }, ci: { run: ciRun } },
    list_failures: { "": { run } },
    compare_runs: { manual: { baseline: run, run: "R-2" }, ci: { baseline: run, run: ciRun } },
    get_defect: { "": { key: keys.defect } },
    get_fix: { "": { key: keys.fix } },
    get_verdict: { run: { run }, release: { release } },
    get_report: { "": { key: keys.report } },
    get_collection: { "": { key: keys.collection } },
    get_shared_steps: { "": { key: keys.sharedSteps } },
    preview_import: { "": { upload: keys.upload } },
    list_attachments: { "": { key: keys.case } },
    get_scan: { "": { name: SCAN.name } },
    get_upstream: { "": { upstream: UPSTREAM } },
    find_tools: { "": { query: "release" } },
    get_approval: { "": { id: keys.approval } },
    list_sessions: { all: {}, active: { state: "active" } },
    get_session: { "": { id: keys.session } },
    get_session_timeline: { "": { id: keys.session } },
    search_audit: auditFilters(project),
    count_audit: auditFilters(project),
  };
}
