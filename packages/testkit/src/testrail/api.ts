import * as fixed from "./instance.ts";
import { PROJECT, type Instance, type Row } from "./instance.ts";

export interface Edition {
  /** Lists are bare arrays, as before TestRail 6.7, and there are no shared steps. */
  legacy?: boolean;
  suiteMode: 1 | 2 | 3;
  admin?: boolean;
  pageSize?: number;
}

export interface ApiCall {
  method: string;
  /** What follows the method: an id, or several. */
  path: string;
  id: number;
  filters: URLSearchParams;
  body: Record<string, unknown>;
}

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

function one<Found extends Row>(rows: Found[], id: unknown): Found {
  const found = rows.find((row) => row.id === id);
  if (!found) throw new ApiError(400, "Field :id is not a valid ID.");
  return found;
}

const CUT_SILENTLY = ["runs", "plans", "results"];

function page(edition: Edition, { method, id, filters }: ApiCall, name: string, all: Row[]) {
  const after = (filter: string, key: string) => (row: Row) =>
    !filters.has(filter) || Number(row[key]) > Number(filters.get(filter));
  const rows = all
    .filter(after("updated_after", "updated_on"))
    .filter(after("created_after", "created_on"));
  const offset = Number(filters.get("offset"));
  if (edition.legacy) return CUT_SILENTLY.includes(name) ? rows.slice(offset, offset + 250) : rows;
  const limit = edition.pageSize ?? 250;
  const items = rows.slice(offset, offset + limit);
  const next =
    offset + limit < rows.length
      ? `/api/v2/${method}/${id}&limit=${limit}&offset=${offset + limit}`
      : null;
  return { offset, limit, size: items.length, _links: { next, prev: null }, [name]: items };
}

function reads(data: Instance, edition: Edition, call: ApiCall): Record<string, () => unknown> {
  const { path, id, filters } = call;
  const list = (name: string, rows: Row[]) => page(edition, call, name, rows);
  const inSuite = (rows: Row[]) => {
    if (filters.has("suite_id"))
      return rows.filter((row) => row.suite_id === Number(filters.get("suite_id")));
    if (edition.suiteMode === 1) return rows;
    throw new ApiError(400, "Field :suite_id is a required field.");
  };
  const filesOf = (kind: string) =>
    data.attachments
      .filter(({ owner }) => owner === `${kind}/${path}`)
      .map((file) => ({
        id: file.id,
        name: file.name,
        size: file.size,
        result_id: file.result_id,
      }));
  return {
    get_project: () => one([{ id: PROJECT, name: "Web shop", suite_mode: edition.suiteMode }], id),
    get_users() {
      if (!id && !edition.admin) throw new ApiError(403, "Requires administrator privileges.");
      return list("users", fixed.users);
    },
    get_case_fields: () => data.caseFields,
    get_result_fields: () => fixed.resultFields,
    get_case_types: () => fixed.caseTypes,
    get_priorities: () => fixed.priorities,
    get_statuses: () => fixed.statuses,
    get_templates: () => fixed.templates,
    get_configs: () => fixed.configGroups,
    get_suites: () => list("suites", data.suites),
    get_sections: () => list("sections", inSuite(data.sections)),
    get_cases: () => list("cases", inSuite(data.cases)),
    get_case: () => one(data.cases, id),
    get_milestones: () => list("milestones", data.milestones),
    get_runs: () => list("runs", data.runs.filter((run) => !run.plan_id).reverse()),
    get_plans: () => list("plans", data.plans),
    get_plan: () => ({
      ...one(data.plans, id),
      entries: data.runs
        .filter((run) => run.plan_id === id)
        .map((run) => ({
          id: `entry-${run.id}`,
          runs: [edition.legacy ? { ...run, created_on: undefined } : run],
        })),
    }),
    get_tests: () =>
      list(
        "tests",
        data.tests.filter((test) => test.run_id === id),
      ),
    get_results_for_run: () => list("results", data.resultsOf(one(data.runs, id)).reverse()),
    get_results: () =>
      list(
        "results",
        data.results.filter((result) => result.test_id === id),
      ),
    get_attachments_for_plan: () => list("attachments", filesOf("plan")),
    get_attachments_for_plan_entry: () => filesOf("plan_entry"),
    get_attachments_for_case: () => list("attachments", filesOf("case")),
    get_attachments_for_run: () => list("attachments", filesOf("run")),
    get_attachments_for_test: () => filesOf("test"),
    get_attachment: () => one(data.attachments, Number(path) || path).bytes,
    ...(!edition.legacy && {
      get_shared_steps: () =>
        list(
          "shared_steps",
          data.sharedSteps.map((set) => ({ id: set.id, title: set.title })),
        ),
      get_shared_step: () => one(data.sharedSteps, id),
    }),
  };
}

function writes(
  data: Instance,
  edition: Edition,
  { id, body }: ApiCall,
): Record<string, () => unknown> {
  return {
    add_suite() {
      if (edition.suiteMode !== 3) throw new ApiError(403, "This project has a single suite.");
      return data.addSuite(String(body.name));
    },
    add_section() {
      const parent = body.parent_id ? one(data.sections, body.parent_id) : undefined;
      return data.addSection(one(data.suites, body.suite_id), String(body.name), parent);
    },
    add_case: () => data.addCase(one(data.sections, id), body),
    update_case: () => data.updateCase(one(data.cases, id), body),
    add_run() {
      const { case_ids: ids, ...fields } = body;
      const inSuite = data.cases.filter((row) => row.suite_id === body.suite_id);
      return data.addRun(
        (ids as number[]).map((caseId) => one(inSuite, caseId)),
        fields,
      );
    },
    add_results_for_cases() {
      const run = one(data.runs, id);
      const results = body.results as Record<string, unknown>[];
      if (run.is_completed) throw new ApiError(403, "The test run is closed.");
      if (results.some((result) => !data.testOf(run, result.case_id) || result.status_id === 3)) {
        throw new ApiError(400, "Field :results contains one or more invalid results.");
      }
      return results.map((result) => data.addResult(run, result));
    },
  };
}

export function answer(data: Instance, edition: Edition, call: ApiCall, isPost: boolean): unknown {
  const handler = (isPost ? writes : reads)(data, edition, call)[call.method];
  if (!handler) throw new ApiError(404, `Unknown method '${call.method}'`);
  return handler();
}
