import { defineOutsideOperation, notFound, Refusal, slug } from "@proctor/contract";
import { scrubLabel } from "@proctor/guard";
import { z } from "zod";
import { ciJob, ciRun, JOBS_A_PAGE } from "./provider.ts";
import { connect } from "./providers.ts";
import { allowsRef, chosenRef, findWorkflow, refName } from "./workflow.ts";

const LONGEST_LABEL = 200;

export const getCiStatus = defineOutsideOperation({
  name: "get_ci_status",
  description:
    "Show a GitHub Actions or GitLab CI run and its jobs: the one that trigger_ci started, or " +
    "the latest on a branch. Cannot show a workflow that no admin listed.",
  tier: "read",
  scope: "read",
  toolset: "ci",
  input: z.strictObject({
    workflow: slug.describe("A name from list_ci_workflows"),
    run: z
      .string()
      .regex(/^\d{1,16}$/, "use the id that trigger_ci gave")
      .optional(),
    ref: refName.optional().describe("Without run: the latest on this branch or tag"),
    page: z.int().min(1).max(100).optional().describe("Of jobs"),
  }),
  output: z.object({
    workflow: z.string(),
    /** Null when nothing has run on the ref. */
    run: ciRun.nullable(),
    jobs: z.array(ciJob),
    nextPage: z.int().optional(),
  }),
  async run(context, { run: id, ref, page = 1, ...given }) {
    if (id !== undefined && ref !== undefined) {
      throw new Refusal("invalid_input", "Give run or ref, not both.");
    }
    const workflow = await findWorkflow(context.db, given.workflow);
    const { provider, api } = await connect(context, workflow);
    const run = await (id === undefined
      ? provider.latestRun(api, workflow, chosenRef(workflow, ref))
      : provider.run(api, workflow, id));
    if (id !== undefined && !(run && allowsRef(workflow, run.ref))) {
      throw notFound(`run of ${workflow.name} with the id`, id);
    }
    if (!run) return { workflow: workflow.name, run: null, jobs: [] };

    const jobs = await provider.jobs(api, workflow, run.id, page);
    // Whoever can push to the repository writes the names of its jobs and steps.
    await context.services.untrusted.mark(context, [`CI workflow ${workflow.name}`]);
    return {
      workflow: workflow.name,
      run,
      jobs: jobs.map((job) => ({
        ...job,
        name: scrubLabel(job.name, LONGEST_LABEL),
        failure: job.failure && scrubLabel(job.failure, LONGEST_LABEL),
      })),
      nextPage: jobs.length >= JOBS_A_PAGE ? page + 1 : undefined,
    };
  },
});
