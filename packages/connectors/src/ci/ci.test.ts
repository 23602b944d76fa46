// The doubles keep to the paths, fields and statuses of GitHub's OpenAPI description and GitLab's
// Pipelines and Jobs API reference.
import { json } from "node:stream/consumers";
import { ciWorkflows } from "@proctor/db/ci-workflows";
import { newTenant, serveLoopback } from "@proctor/testkit";
import { expect, it, onTestFinished } from "vitest";

const TOKEN = "double-7c1e55d0";
const ACTIONS = "/repos/acme/shop/actions";
const PROJECT = "/projects/acme%2Fweb%2Fshop";

const workflowRun = (id, more?) => ({
  id,
  path: ".github/workflows/e2e.yml",
  event: "workflow_dispatch",
  status: "completed",
  conclusion: "failure",
  head_branch: "main",
  head_sha: "abc123",
  html_url: `https://github.example.com/acme/shop/actions/runs/${id}`,
  created_at: "2027-01-02T10:00:00Z",
  repository: { id: 1 },
  head_repository: { id: 1 },
  ...more,
});
const done = (name, conclusion, more?) => ({ name, status: "completed", conclusion, ...more });
const pipeline = (status) => ({
  id: 61,
  status,
  ref: "main",
  sha: "abc123",
  web_url: "https://gitlab.example.com/acme/web/shop/-/pipelines/61",
  created_at: "2027-01-02T10:00:00.000Z",
});

const DISPATCH = `POST ${ACTIONS}/workflows/e2e.yml/dispatches`;
const routes = {
  [DISPATCH]: ({ return_run_details }) =>
    return_run_details ? [200, { workflow_run_id: 7, html_url: workflowRun(7).html_url }] : [204],
  [`GET ${ACTIONS}/workflows/e2e.yml/runs?branch=main&per_page=30&page=1`]: () => {
    const ofFork = workflowRun(9, { conclusion: "success", head_repository: { id: 2 } });
    return [200, { total_count: 2, workflow_runs: [ofFork, workflowRun(7)] }];
  },
  [`GET ${ACTIONS}/runs/7`]: () => [200, workflowRun(7)],
  [`GET ${ACTIONS}/runs/8`]: () => [200, workflowRun(8, { path: ".github/workflows/deploy.yml" })],
  [`GET ${ACTIONS}/runs/7/jobs?per_page=100&page=1`]: () => {
    const steps = [done("Install", "success"), done("Run tests", "failure")];
    return [200, { total_count: 1, jobs: [done("e2e", "failure", { html_url: null, steps })] }];
  },
  [`POST ${PROJECT}/pipeline`]: () => [201, pipeline("pending")],
  [`GET ${PROJECT}/pipelines?ref=release%2F2&per_page=1`]: () => [200, []],
  [`GET ${PROJECT}/pipelines/61`]: () => [200, pipeline("a_new_word")],
  [`GET ${PROJECT}/pipelines/61/jobs?per_page=100&page=1`]: () => [
    200,
    Array(100).fill({ name: "rspec", status: "failed", failure_reason: "script_failure" }),
  ],
  [`GET ${PROJECT}/pipelines/61/bridges?per_page=100&page=1`]: () => [
    200,
    [{ name: "child pipeline", status: "failed" }],
  ],
};

async function setUp(provider = "github", overrides = {}) {
  const tenant = await newTenant();
  const posts = [];
  const service = await serveLoopback(async (request, response) => {
    const { method, url, headers } = request;
    const body = method === "POST" ? await json(request) : undefined;
    if (body) posts.push(body);
    const isKnown =
      provider === "github"
        ? headers.authorization === `Bearer ${TOKEN}` && headers["user-agent"]
        : headers["private-token"] === TOKEN;
    const route = { ...routes, ...overrides }[`${method} ${url}`];
    const [status, answer, more] = isKnown
      ? (route?.(body) ?? [404, { message: "Not Found" }])
      : [401, { message: "Bad credentials" }];
    if (status === "hang up") request.socket.destroy();
    else {
      const isPage = Buffer.isBuffer(answer);
      response.writeHead(status, more).end(isPage ? answer : JSON.stringify(answer));
    }
  }, tenant.gateway);
  onTestFinished(service.close);
  const listing = {
    project: "web",
    name: "e2e",
    provider,
    apiUrl: service.url,
    refs: ["main", "release/*"],
    inputs: { browser: ["chromium", "firefox"] },
    ...(provider === "github"
      ? { repository: "acme/shop", file: "e2e.yml" }
      : { repository: "acme/web/shop" }),
  };
  await tenant.lead.call("save_ci_workflow", { ...listing, token: TOKEN });
  return { ...tenant, tenant, posts, listing, agent: await tenant.agent() };
}

const e2e = { workflow: "e2e" };

it("starts a workflow only once a lead approves, once, and reports how it ended", async () => {
  const { agent, lead, posts } = await setUp();
  const call = { ...e2e, inputs: { browser: "firefox" } };
  const { code, approval } = await agent.refusal("trigger_ci", call);
  expect([code, posts]).toEqual(["approval_required", []]);

  await lead.call("decide_approval", { id: approval, verdict: "approve" });
  const { run } = await agent.call("trigger_ci", call);
  expect(await agent.call("trigger_ci", call)).toMatchObject({ run: "7", replayed: true });
  expect(posts).toEqual([{ ref: "main", inputs: call.inputs, return_run_details: true }]);
  expect(await agent.call("get_ci_status", { ...e2e, run })).toMatchObject({
    run: { id: "7", state: "failed", commit: "abc123" },
    jobs: [{ name: "e2e", state: "failed", failure: "Run tests" }],
  });
});

it("starts one run for identical calls that are sent together", async () => {
  const { agent, lead, posts } = await setUp();
  await lead.call("set_policy", { tools: { trigger_ci: "allow" } });

  await Promise.all([1, 2, 3].map(() => agent.post("trigger_ci", e2e)));

  expect(posts).toHaveLength(1);
  expect((await agent.call("get_project")).session.left.writes).toBe(39);
});

it("holds back a re-send while the first may have started, but not after a plain failure", async () => {
  const answers = [[404, {}], [502], [204]];
  const { lead, posts, clock } = await setUp("github", { [DISPATCH]: () => answers.shift() });
  const headers = { "idempotency-key": "k" };
  expect((await lead.refusal("trigger_ci", e2e, headers)).outcome).toBe("error");
  expect((await lead.refusal("trigger_ci", e2e, headers)).outcome).toBe("unknown");

  expect((await lead.refusal("trigger_ci", e2e)).code).toBe("duplicate");
  clock.advance(60_000);
  expect((await lead.refusal("trigger_ci", e2e, headers)).code).toBe("duplicate");
  await lead.call("trigger_ci", e2e);
  expect(posts).toHaveLength(3);
});

it("asks again when the workflow is pointed elsewhere after the approval", async () => {
  const { agent, lead, posts, listing } = await setUp();
  const { approval } = await agent.refusal("trigger_ci", e2e);
  await lead.call("decide_approval", { id: approval, verdict: "approve" });
  await lead.call("save_ci_workflow", { ...listing, file: "deploy.yml" });
  expect([(await agent.refusal("trigger_ci", e2e)).code, posts]).toEqual(["approval_required", []]);
});

it("refuses a workflow, ref or input that is not listed, before it troubles a lead", async () => {
  const { agent, lead } = await setUp();
  const messageOf = async (more) =>
    (await agent.refusal("trigger_ci", { ...e2e, ...more })).message;
  expect(await messageOf({ workflow: "deploy" })).toMatch(/no CI workflow "deploy". Use e2e/);
  expect(await messageOf({ ref: "mainline" })).toMatch(/^ref: .*main, release\/\*/);
  expect(await messageOf({ ref: "release/../prod" })).toMatch(/name of a branch/);
  expect(await messageOf({ inputs: { browser: "$(id)" } })).toMatch(/use "chromium", "firefox"/);
  expect(await messageOf({ inputs: { constructor: "x" } })).toMatch(/It has browser/);
  expect((await lead.call("list_approvals")).approvals).toEqual([]);
});

it("shows neither a fork's run as the branch's, nor another workflow's", async () => {
  const { agent } = await setUp();
  expect((await agent.call("get_ci_status", e2e)).run).toMatchObject({ id: "7", state: "failed" });
  expect((await agent.refusal("get_ci_status", { ...e2e, run: "8" })).code).toBe("not_found");
});

it("looks past a page of forks' runs for the branch's own", async () => {
  const list = `GET ${ACTIONS}/workflows/e2e.yml/runs?branch=main&per_page=30`;
  const forks = Array(30).fill(workflowRun(9, { head_repository: { id: 2 } }));
  const { agent } = await setUp("github", {
    [`${list}&page=1`]: () => [200, { workflow_runs: forks }],
    [`${list}&page=2`]: () => [200, { workflow_runs: [workflowRun(7)] }],
  });
  expect((await agent.call("get_ci_status", e2e)).run.id).toBe("7");
});

it("starts a workflow on a server that cannot name the run", async () => {
  const { lead } = await setUp("github", {
    [DISPATCH]: (body) =>
      body.return_run_details
        ? [422, { message: '"return_run_details" is not a permitted key.' }]
        : [204],
  });
  const started = await lead.call("trigger_ci", e2e);
  expect([started.ref, started.run]).toEqual(["main", undefined]);
});

it("starts and follows a GitLab pipeline, with no approval where the policy allows", async () => {
  const { agent, lead, posts } = await setUp("gitlab");
  await lead.call("set_policy", { tools: { trigger_ci: "allow" } });
  const { run } = await agent.call("trigger_ci", { ...e2e, inputs: { browser: "chromium" } });
  expect(posts).toEqual([{ ref: "main", inputs: { browser: "chromium" } }]);
  const status = await agent.call("get_ci_status", { ...e2e, run });
  expect(status).toMatchObject({ run: { id: "61", state: "unknown" }, nextPage: 2 });
  expect(status.jobs[0]).toEqual({ name: "rspec", state: "failed", failure: "script_failure" });
  expect(status.jobs.at(-1)).toEqual({ name: "child pipeline", state: "failed" });
  expect((await agent.call("get_ci_status", { ...e2e, ref: "release/2" })).run).toBeNull();
});

it.each([
  [[401, { message: `Bad token ${TOKEN}` }], "error", /wrong or has expired. An admin/],
  [[403, { message: "Not accessible" }], "error", /needs the Actions permission/],
  [[403, {}, { "retry-after": "30" }], "error", /in 30 seconds/],
  [[403, { message: "You have exceeded a secondary rate limit." }], "error", /Try again later/],
  [[200, Buffer.from("<h1>Sign in</h1>")], "unknown", /address is wrong/],
  [[404, {}], "error", /cannot see acme\/shop/],
  [[400, { message: { base: ["Reference not found"] } }], "error", /Reference not found/],
  [[301, {}, { location: "/elsewhere" }], "error", /has moved/],
  [[502], "unknown", /may have started/],
  [["hang up"], "unknown", /may have started/],
])("explains the answer %j, and does not send again", async (answer, outcome, message) => {
  const { lead, posts } = await setUp("github", { [DISPATCH]: () => answer });
  const refusal = await lead.refusal("trigger_ci", e2e);
  expect(refusal).toMatchObject({ outcome, message: expect.stringMatching(message) });
  expect(refusal.message).not.toContain(TOKEN);
  expect(posts).toHaveLength(1);
});

it("lets only an admin list workflows, for one project, and never shows or moves the token", async () => {
  const { tenant, lead, agent, listing, transaction } = await setUp();
  const projectLead = await tenant.member("lead");
  expect((await projectLead.refusal("save_ci_workflow", listing)).code).toBe("forbidden");
  expect((await (await tenant.sibling()).lead.call("list_ci_workflows")).workflows).toEqual([]);

  const moved = { ...listing, apiUrl: `${listing.apiUrl}/other` };
  expect((await lead.refusal("save_ci_workflow", moved)).message).toMatch(/^token: give one/);
  const outside = { ...listing, repository: "acme/.." };
  expect((await lead.refusal("save_ci_workflow", outside)).message).toMatch(/repository/);
  const shown = JSON.stringify([
    await agent.call("list_ci_workflows"),
    await lead.call("search_audit"),
    await transaction((db) => db.select().from(ciWorkflows)),
  ]);
  expect(shown).toContain("acme/shop");
  expect(shown).not.toContain(TOKEN);

  await lead.call("remove_ci_workflow", { project: "web", name: "e2e" });
  expect((await agent.refusal("get_ci_status", e2e)).message).toMatch(/An admin lists them/);
});
