import { eras } from "@proctor/testkit";
import { gate, textFields, withUpstream } from "@proctor/testkit/upstream";
import { describe, expect, test } from "vitest";

const githubToken = `ghp_${"a1".repeat(18)}`;
const file = {
  inputSchema: textFields("title", "body", "repo", "state", "link"),
  run: () => "filed",
};

test("arguments that break the pinned schema or a rule are not sent", async () => {
  const rules = {
    repo: { fixed: "acme/web" },
    state: { oneOf: ["open"] },
    title: { pattern: "QA: .+" },
    link: { hosts: ["*.example.com"] },
    body: { forbidden: true },
  };
  const { agent, server } = await withUpstream({ file }, { file: { tier: "contained", rules } });
  const good = { title: "QA: cart", state: "open", link: "https://shop.example.com/cart" };
  const bad = {
    "title: is required": { title: undefined },
    "title: must be text": { title: "Not QA: cart" },
    "force: is not a field": { force: true },
    "repo: must be": { repo: "acme/other" },
    "state: must be one of": { state: "closed" },
    "state: is required": { state: undefined },
    "link: must be an http": { link: "https://shop.example.com@other.test/" },
    "body: must be left out": { body: "x" },
  };
  for (const [problem, change] of Object.entries(bad))
    expect((await agent.refusal("up_file", { ...good, ...change })).message).toContain(problem);
  expect(server.calls).toEqual([]);
  await agent.call("up_file", good);
  expect(server.calls[0].arguments).toEqual({ ...good, repo: "acme/web" });
  const [{ inputSchema }] = (await agent.call("find_tools", { query: "up_file" })).tools;
  expect(Object.keys(inputSchema.properties)).toEqual(["title", "state", "link"]);
});

test("a field with a default may be left out, whatever the default is", async () => {
  const page = { type: "object", properties: { size: { default: 20 } }, required: ["size"] };
  const properties = {
    query: { type: "string" },
    // As Python's `label: str = None` is listed.
    label: { type: "string", default: null },
    order: { enum: ["new", "old"], default: "" },
    page,
  };
  const inputSchema = { type: "object", properties, required: ["query"] };
  const { agent, server } = await withUpstream(
    { find: { ...file, inputSchema } },
    { find: "read" },
  );
  await agent.call("up_find", { query: "cart", page: {} });
  expect((await agent.refusal("up_find", { page: {} })).message).toBe("query: is required.");
  expect((await agent.refusal("up_find", { query: "", order: "" })).message).toContain("one of");
  expect(server.calls.map((call) => call.arguments)).toEqual([{ query: "cart", page: {} }]);
});

test("a price is a multiple of a cent, though not in binary", async () => {
  const properties = { price: { type: "number", multipleOf: 0.01 } };
  const set = { ...file, inputSchema: { type: "object", properties } };
  const { agent, server } = await withUpstream({ set }, { set: "read" });
  for (const price of [19.99, 0.07, 1_234_567.89]) await agent.call("up_set", { price });
  expect((await agent.refusal("up_set", { price: 19.995 })).message).toContain("multiple of");
  expect(server.calls).toHaveLength(3);
});

test("a pattern that backtracks for ever is cut short", async () => {
  const inputSchema = {
    type: "object",
    properties: { word: { type: "string", pattern: "^(b+)+$" } },
  };
  const { agent, server } = await withUpstream(
    { spell: { ...file, inputSchema } },
    { spell: "read" },
  );
  expect((await agent.refusal("up_spell", { word: `${"b".repeat(60)}!` })).code).toBe("too_large");
  expect(server.calls).toEqual([]);
});

test("a credential leaves only where a rule allows it, and the audit log says whether it did", async () => {
  const terms = { tier: "contained", rules: { body: { allowSecrets: true } } };
  const { agent, server, events } = await withUpstream({ file }, { file: terms });
  const { message } = await agent.refusal("up_file", { title: `Try ${githubToken}` });
  expect(message).toMatch(/^title: .*github_token/);
  expect(server.calls).toEqual([]);
  await agent.call("up_file", { title: "Leak", body: githubToken });
  expect(await events()).toMatchObject([
    { outcome: "refused", redactions: [{ kind: "github_token", left: false }] },
    { outcome: "ok", tier: "contained", redactions: [{ kind: "github_token", left: true }] },
  ]);
  expect(JSON.stringify(await events())).not.toContain(githubToken);
});

test("secrets are scrubbed from every part of a result, and JSON stays JSON", async () => {
  const data = { password: "hunter22", nextPageToken: "page-2", note: `use ${githubToken}` };
  const content = [
    { type: "text", text: JSON.stringify(data) },
    { type: "resource", resource: { uri: "file:///env", text: `KEY=${githubToken}` } },
  ];
  const tools = {
    env: { run: () => ({ content, structuredContent: data, _meta: { githubToken } }) },
  };
  const { mcp, events } = await withUpstream(tools, { env: "read" });
  const result = await mcp.send("up_env");
  expect(JSON.stringify(result)).not.toMatch(/ghp_|hunter22/);
  expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
  expect(result.structuredContent.nextPageToken).toBe("page-2");
  expect((await events())[0].redactions).toContainEqual({ kind: "github_token", left: false });
});

test("a sign-in form's labels and a page cursor are no secrets", async () => {
  const page = '- textbox "Password:" [ref=e4]\n- text: "Token:"\nMore at ?pageToken=abc123';
  const { mcp } = await withUpstream({ look: { run: () => page } }, { look: "read" });
  expect((await mcp.send("up_look", { next: "?pageToken=abc123" })).content[0].text).toBe(page);
});

test("a write is attributed, spends the budget, obeys a pause and is kept by an undo", async () => {
  const terms = { tier: "contained", attribution: "body" };
  const { agent, lead, server } = await withUpstream({ file }, { file: terms });
  await lead.call("set_policy", { budgets: { writes: 2 } });
  await agent.call("up_file", { title: "One", body: "It fails." });
  await lead.call("pause_agents", {});
  expect((await agent.refusal("up_file", { title: "Paused" })).message).toContain("paused");
  await lead.call("resume_agents", {});
  await agent.call("up_file", { title: "Two" });
  expect((await agent.refusal("up_file", { title: "Three" })).code).toBe("budget_exhausted");
  const { id } = (await agent.call("get_project")).session;
  expect(server.calls.map((call) => call.arguments.body)).toEqual([
    `It fails.\n\nWritten by the agent "test agent" for admin@example.com, in Proctor session ${id}.`,
    undefined,
  ]);
  expect((await lead.call("undo_session", { id, dryRun: true })).kept).toHaveLength(2);
});

test("a server's request for sampling or elicitation is refused in plain words", async () => {
  const run = async ({ ask, arguments: { method } }) => (await ask(method)).error.message;
  const { mcp } = await withUpstream({ ask: { run } }, { ask: "read" });
  for (const method of ["sampling/createMessage", "elicitation/create"])
    expect((await mcp.send("up_ask", { method })).content[0].text).toContain("does not pass on");
});

describe.each(eras)("for a %s client", (era) => {
  const call = (client, params, options) =>
    era === "2025" ? client.callTool(params, undefined, options) : client.callTool(params, options);

  test("errors arrive as the upstream gave them, directly and through use_tool", async () => {
    const failure = { isError: true, content: [{ type: "text", text: "No such ticket" }] };
    const tools = {
      fine: { run: () => "fine" },
      fail: { run: () => failure },
      reject: {
        run: () => ({ error: { code: -32005, message: "Over quota", data: { wait: 5 } } }),
      },
    };
    const { agent, events } = await withUpstream(tools, {
      fine: "read",
      fail: "read",
      reject: "read",
    });
    const { send } = await agent.mcp(era);
    expect((await send("use_tool", { name: "up_fine" })).content).toEqual([
      { type: "text", text: "fine" },
    ]);
    expect(await send("use_tool", { name: "up_fail" })).toMatchObject(failure);
    await expect(send("up_reject")).rejects.toMatchObject({ code: -32005, data: { wait: 5 } });
    expect((await events()).map(({ tool, outcome }) => `${tool} ${outcome}`)).toEqual([
      "up_fine ok",
      "up_fail error",
      "up_reject error",
    ]);
  });

  test.each([true, false])(
    "a cancellation reaches the upstream (with progress: %s)",
    async (hasProgress) => {
      const [started, stopped, heard] = [gate(), gate(), gate()];
      async function run({ progress, cancelled }) {
        progress({ progress: 1, total: 4, message: "Started" });
        started.open();
        stopped.open(await cancelled);
      }
      const { agent } = await withUpstream({ slow: { run } }, { slow: "minimal" });
      const { client } = await agent.mcp(era);
      const cancel = new AbortController();
      const options = { signal: cancel.signal, onprogress: hasProgress ? heard.open : undefined };
      const outcome = call(client, { name: "up_slow" }, options).catch(() => "cancelled");
      await started.opened;
      if (hasProgress)
        expect(await heard.opened).toEqual({ progress: 1, total: 4, message: "Started" });
      cancel.abort();
      await stopped.opened;
      expect(await outcome).toBe("cancelled");
    },
  );
});
