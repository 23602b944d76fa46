import { z } from "zod";
import { JOBS_A_PAGE, stateReader, webUrl, type CiRun, type Provider } from "./provider.ts";
import type { Workflow } from "./workflow.ts";

const stateOf = stateReader({
  queued: ["created", "waiting_for_resource", "preparing", "pending", "scheduled"],
  running: ["running", "canceling"],
  waiting: ["manual", "waiting_for_callback"],
  passed: ["success"],
  failed: ["failed"],
  cancelled: ["canceled"],
  skipped: ["skipped"],
});

const pipeline = z.object({
  id: z.number(),
  status: z.string(),
  ref: z.string(),
  sha: z.string(),
  source: z.string().optional(),
  web_url: webUrl,
  created_at: z.string(),
});

const job = z.object({
  name: z.string(),
  status: z.string(),
  failure_reason: z.string().nullish(),
  web_url: webUrl.optional(),
});

function describeRun(run: z.output<typeof pipeline>): CiRun {
  return {
    id: String(run.id),
    state: stateOf(run.status),
    reportedAs: run.status,
    ref: run.ref,
    commit: run.sha,
    event: run.source,
    url: run.web_url,
    createdAt: run.created_at,
  };
}

const project = (workflow: Workflow) => `/projects/${encodeURIComponent(workflow.repository)}`;

export const gitlab: Provider = {
  title: "GitLab",
  defaultApiUrl: "https://gitlab.com/api/v4",
  tokenNeeds: "the api scope, and a role that may run pipelines on this branch",
  headers: (token) => ({ "private-token": token }),

  async trigger(api, workflow, { ref, inputs }) {
    const body = Object.keys(inputs).length > 0 ? { ref, inputs } : { ref };
    const started = await api.ask(`${project(workflow)}/pipeline`, pipeline, body);
    return { run: String(started.id), url: started.web_url };
  },

  async latestRun(api, workflow, ref) {
    const query = new URLSearchParams({ ref, per_page: "1" });
    const [latest] = await api.ask(`${project(workflow)}/pipelines?${query}`, z.array(pipeline));
    return latest && describeRun(latest);
  },

  async run(api, workflow, id) {
    return describeRun(await api.ask(`${project(workflow)}/pipelines/${id}`, pipeline));
  },

  async jobs(api, workflow, id, page) {
    const list = (kind: string) =>
      api.ask(
        `${project(workflow)}/pipelines/${id}/${kind}?per_page=${JOBS_A_PAGE}&page=${page}`,
        z.array(job),
      );
    // The jobs that start other pipelines, and fail with them, are listed apart.
    // GitLab 19.2 deprecates `bridges` for `trigger_jobs`, which no earlier version has.
    const lists = await Promise.all([list("jobs"), list("bridges")]);
    return lists.flat().map((one) => ({
      name: one.name,
      state: stateOf(one.status),
      failure: one.failure_reason ?? undefined,
      url: one.web_url,
    }));
  },
};
