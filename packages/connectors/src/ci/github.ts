import { Refusal } from "@proctor/contract";
import { z } from "zod";
import { JOBS_A_PAGE, stateReader, webUrl, type CiRun, type Provider } from "./provider.ts";
import type { Workflow } from "./workflow.ts";

const RUNS_A_PAGE = 30;
const MAX_RUN_PAGES = 10;

const stateOf = stateReader({
  queued: ["queued", "requested", "pending"],
  running: ["in_progress"],
  waiting: ["waiting", "action_required"],
  passed: ["success"],
  failed: ["failure", "timed_out", "startup_failure"],
  cancelled: ["cancelled", "stale"],
  skipped: ["skipped", "neutral"],
});

const progress = z.object({ status: z.string().nullable(), conclusion: z.string().nullable() });
const wordOf = ({ status, conclusion }: z.output<typeof progress>) =>
  (status === "completed" ? conclusion : status) ?? "";

const repository = z.object({ id: z.number() }).nullable();

const workflowRun = progress.extend({
  id: z.number(),
  path: z.string(),
  event: z.string(),
  head_branch: z.string().nullable(),
  head_sha: z.string(),
  html_url: webUrl,
  created_at: z.string(),
  repository,
  head_repository: repository,
});

const job = progress.extend({
  name: z.string(),
  html_url: webUrl.nullable(),
  steps: z.array(progress.extend({ name: z.string() })).default([]),
});

const dispatched = z.object({ workflow_run_id: z.number(), html_url: webUrl }).optional();

/** A fork's pull request can come from a branch named `main` too, and says nothing of ours. */
const isOwn = (run: z.output<typeof workflowRun>) => run.head_repository?.id === run.repository?.id;

function describeRun(run: z.output<typeof workflowRun>): CiRun {
  return {
    id: String(run.id),
    state: stateOf(wordOf(run)),
    reportedAs: wordOf(run),
    ref: run.head_branch ?? "",
    commit: run.head_sha,
    event: run.event,
    url: run.html_url,
    createdAt: run.created_at,
  };
}

const actions = (workflow: Workflow) => `/repos/${workflow.repository}/actions`;

export const github: Provider = {
  title: "GitHub",
  defaultApiUrl: "https://api.github.com",
  tokenNeeds: "the Actions permission, read and write, on this repository",
  headers: (token) => ({
    authorization: `Bearer ${token}`,
    accept: "application/vnd.github+json",
    "x-github-api-version": "2022-11-28",
  }),

  async trigger(api, workflow, request) {
    const path = `${actions(workflow)}/workflows/${workflow.file}/dispatches`;
    const started = await api
      .ask(path, dispatched, { ...request, return_run_details: true })
      .catch((error: unknown) => {
        // An Enterprise Server without this field turns the whole request down, and starts nothing.
        const isOfField =
          error instanceof Refusal &&
          error.code === "invalid_input" &&
          error.message.includes("return_run_details");
        if (!isOfField) throw error;
        return api.ask(path, dispatched, request);
      });
    return started && { run: String(started.workflow_run_id), url: started.html_url };
  },

  async latestRun(api, workflow, ref) {
    const query = new URLSearchParams({ branch: ref, per_page: String(RUNS_A_PAGE) });
    for (let page = 1; page <= MAX_RUN_PAGES; page++) {
      const { workflow_runs: runs } = await api.ask(
        `${actions(workflow)}/workflows/${workflow.file}/runs?${query}&page=${page}`,
        z.object({ workflow_runs: z.array(workflowRun) }),
      );
      const latest = runs.find(isOwn);
      if (latest || runs.length < RUNS_A_PAGE) return latest && describeRun(latest);
    }
    const seen = `The last ${MAX_RUN_PAGES * RUNS_A_PAGE} runs on ${ref} are all of forks`;
    throw new Refusal("not_found", `${seen}. Name the run by its id.`);
  },

  async run(api, workflow, id) {
    const run = await api.ask(`${actions(workflow)}/runs/${id}`, workflowRun);
    const isOfWorkflow = run.path.split("@")[0]?.endsWith(`/${workflow.file}`);
    return isOfWorkflow && isOwn(run) ? describeRun(run) : undefined;
  },

  async jobs(api, workflow, id, page) {
    const { jobs } = await api.ask(
      `${actions(workflow)}/runs/${id}/jobs?per_page=${JOBS_A_PAGE}&page=${page}`,
      z.object({ jobs: z.array(job) }),
    );
    return jobs.map((one) => ({
      name: one.name,
      state: stateOf(wordOf(one)),
      failure: one.steps.find((step) => stateOf(wordOf(step)) === "failed")?.name,
      url: one.html_url ?? undefined,
    }));
  },
};
