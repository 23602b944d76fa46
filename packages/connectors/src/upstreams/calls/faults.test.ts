import { gate, textFields, withUpstream } from "@proctor/testkit/upstream";
import { expect, test } from "vitest";
import { endLapsedConnections } from "../jobs.ts";

const inputSchema = textFields("title");
const whoAmI = { run: ({ session }) => session };
const textOf = ({ content }) => content.map(({ text }) => text).join("\n");
const writesSpent = async (lead) => (await lead.call("list_sessions")).sessions[0].spent.writes;

test("a tool that hangs is timed out and told so, while everything else answers", async () => {
  const [started, stopped] = [gate(), gate()];
  const run = async ({ cancelled }) => stopped.open(await (started.open(), cancelled));
  const tools = { hang: { run }, whoAmI };
  const { agent, lead, events } = await withUpstream(
    tools,
    { hang: "read", whoAmI: "read" },
    { timeoutSeconds: 1 },
  );
  const hanging = agent.refusal("up_hang");
  await started.opened;
  await agent.call("get_project");
  await agent.call("up_whoAmI");
  expect(await hanging).toMatchObject({ code: "unavailable", outcome: "error" });
  await stopped.opened;
  expect((await events()).find(({ tool }) => tool === "up_hang").outcome).toBe("error");
  const problem = async () => (await lead.call("list_upstreams")).upstreams[0].problem;
  await expect.poll(problem).toContain("no complete answer");
  await agent.call("up_whoAmI");
  await expect.poll(problem).toBeUndefined();
});

test("a write whose server dies is recorded as unknown and is not sent again", async () => {
  const tools = { file: { inputSchema, run: ({ response }) => void response.destroy() } };
  const { agent, server, events, clock } = await withUpstream(tools, { file: "contained" });
  for (let send = 0; send < 2; send++) {
    expect(await agent.refusal("up_file", { title: "Bug" })).toMatchObject({
      outcome: "unknown",
      message: expect.stringContaining("Look with a read"),
    });
  }
  expect(server.calls).toHaveLength(1);
  expect((await events()).map(({ outcome }) => outcome)).toEqual(["unknown", "refused"]);

  tools.file.run = () => "filed";
  clock.advance(61_000);
  expect(textOf(await agent.call("up_file", { title: "Bug" }))).toBe("filed");
});

test("identical writes in flight run once, cost one write and get the same outcome", async () => {
  const [started, finish] = [gate(), gate()];
  const tools = { file: { inputSchema, run: () => (started.open(), finish.opened) } };
  const { agent, lead, server } = await withUpstream(tools, { file: "contained" });
  const sending = Array.from({ length: 6 }, () => agent.call("up_file", { title: "Bug" }));
  await started.opened;
  finish.open("BUG-1");
  const answers = await Promise.all(sending);
  expect(answers.map(textOf)).toEqual(Array(6).fill("BUG-1"));
  expect(answers.filter(({ replayed }) => replayed)).toHaveLength(5);
  expect([server.calls.length, await writesSpent(lead)]).toEqual([1, 1]);
});

test("a write stands until another follows it, unless it failed or is repeatable", async () => {
  const failure = { isError: true, content: [] };
  const set = {
    inputSchema,
    run: ({ arguments: { title } }) => (title === "bad" ? failure : "set\0\ud800"),
  };
  const approvals = { set: "contained", build: { tier: "contained", repeatable: true } };
  const { agent, server } = await withUpstream({ set, build: set }, approvals);
  for (const title of ["A", "A", "B", "A", "bad", "bad"]) await agent.call("up_set", { title });
  for (const title of ["C", "C"]) await agent.call("up_build", { title });
  expect(server.calls.map((call) => call.arguments.title).join(" ")).toBe("A B A bad bad C C");
});

test("a client that gives up on a write and sends it again gets its outcome", async () => {
  const [started, finish] = [gate(), gate()];
  const tools = { file: { inputSchema, run: () => (started.open(), finish.opened) } };
  const { mcp, server } = await withUpstream(tools, { file: "contained" });
  const giveUp = new AbortController();
  const params = { name: "up_file", arguments: { title: "Bug" } };
  const first = mcp.client.callTool(params, { signal: giveUp.signal }).catch(() => {});
  await started.opened;
  giveUp.abort();
  await first;
  const second = mcp.client.callTool(params);
  finish.open("BUG-1");
  expect(textOf(await second)).toMatch(/^BUG-1\n.*nothing ran again/);
  expect(server.calls).toHaveLength(1);
});

test("a long result is cut with a notice, and an endless one is dropped", async () => {
  function flood({ response }) {
    const pour = () => response.write(`: ${"x".repeat(500_000)}\n`, (error) => error || pour());
    return new Promise(pour);
  }
  const tools = {
    long: { run: () => "word ".repeat(100_000) },
    data: { run: () => ({ content: [], structuredContent: { rows: "x".repeat(200_000) } }) },
    junk: { run: () => ({ content: [{ type: "text", text: 7 }] }) },
    flood: { run: flood },
  };
  const { mcp } = await withUpstream(tools, {
    long: "read",
    data: "read",
    junk: "read",
    flood: "read",
  });
  expect(await mcp.refusal("up_flood")).toMatch(/^too_large/);
  expect(await mcp.refusal("up_junk")).toContain("not a tool result");
  expect(await mcp.refusal("up_data")).toContain("left out");
  const { content } = await mcp.send("up_long");
  expect(content[0].text.length).toBeLessThanOrEqual(100_000);
  expect(content[1].text).toContain("was cut");
});

test("a server that is down costs no write, and is used again when it is back", async () => {
  const tools = { whoAmI, file: { inputSchema, run: () => "filed" } };
  const { agent, lead, server } = await withUpstream(tools, { whoAmI: "read", file: "contained" });
  await agent.call("up_whoAmI");
  server.sessions.clear();
  server.hooks.intercept = (_request, response) => response.writeHead(503).end();
  expect((await agent.refusal("up_file", { title: "Bug" })).message).toContain("did not run");
  expect(await writesSpent(lead)).toBe(0);

  server.hooks.intercept = undefined;
  expect(textOf(await agent.call("up_file", { title: "Bug" }))).toMatch(/^filed\n.*up restarted/);
  server.sessions.clear();
  expect(textOf(await agent.call("up_whoAmI"))).toContain("up restarted");
  expect(textOf(await agent.call("up_whoAmI"))).not.toContain("restarted");
});

test.each([400, 401, 403, 500])(
  "a restarted server that answers an unknown session with %i is used again",
  async (status) => {
    const { agent, server, clock } = await withUpstream({ whoAmI }, { whoAmI: "read" });
    await agent.call("up_whoAmI");
    server.sessions.clear();
    server.hooks.intercept = ({ headers: { "mcp-session-id": id } }, response) =>
      id && !server.sessions.has(id) && response.writeHead(status).end("Server not initialized");
    clock.advance(31_000);
    expect(textOf(await agent.call("up_whoAmI"))).toContain("up restarted");
  },
);

test.each([
  ["a passing error", 500, (_request, count) => count === 0],
  ["an error that every session gets", 500, () => true],
  ["being too busy", 429, ({ headers }, _count, own) => headers["mcp-session-id"] === own],
])("a session keeps its state through %s", async (_, status, fails) => {
  const { agent, server, clock } = await withUpstream({ whoAmI }, { whoAmI: "read" });
  const own = textOf(await agent.call("up_whoAmI"));
  let count = 0;
  server.hooks.intercept = (request, response) =>
    fails(request, count++, own) && response.writeHead(status).end();
  clock.advance(31_000);
  expect((await agent.refusal("up_whoAmI")).message).toContain(`HTTP ${status}`);
  server.hooks.intercept = undefined;
  expect(textOf(await agent.call("up_whoAmI"))).toBe(own);
});

test("the news of a restart waits for a result that can carry it", async () => {
  const reject = { run: () => ({ error: { code: -32603, message: "No page is open" } }) };
  const { mcp, server } = await withUpstream(
    { whoAmI, reject },
    { whoAmI: "read", reject: "read" },
  );
  await mcp.send("up_whoAmI");
  server.sessions.clear();
  await expect(mcp.send("up_reject")).rejects.toThrow("No page is open");
  expect(textOf(await mcp.send("up_whoAmI"))).toContain("up restarted");
});

test("each agent session has a connection of its own, which ends with it", async () => {
  const { agent, newAgent, server, clock, gateway, lead } = await withUpstream(
    { whoAmI },
    { whoAmI: "read" },
  );
  const [other, revoked] = [await newAgent(), await newAgent()];
  const sessionOf = async (who) => textOf(await who.call("up_whoAmI"));
  const seen = await Promise.all([agent, agent, other, revoked].map(sessionOf));
  expect(seen.map((id) => seen.indexOf(id))).toEqual([0, 0, 2, 3]);

  const sweep = () => endLapsedConnections.run({ ...gateway, now: clock.now() });
  await lead.call("revoke_token", { id: revoked.id });
  await sweep();
  expect(new Set(server.sessions.keys())).toEqual(new Set(seen.slice(0, 3)));
  clock.advance(31 * 60_000);
  const next = await sessionOf(agent);
  await sweep();
  expect([...server.sessions.keys()]).toEqual([next]);
});

test("a write still stands after another that was never sent", async () => {
  const file = { inputSchema, run: () => "filed" };
  const approvals = { file: "contained", post: { tier: "contained", sendsOut: true } };
  const { agent, server } = await withUpstream({ file, post: file }, approvals);
  await agent.call("up_file", { title: "Bug" });
  expect((await agent.refusal("up_post", { title: "News" })).code).toBe("approval_required");
  await agent.call("up_file", { title: "Bug" });
  expect(server.calls).toHaveLength(1);
});

test("a write whose data is too large to show still stands", async () => {
  const run = () => ({ content: [], structuredContent: { rows: "x".repeat(200_000) } });
  const { mcp, server } = await withUpstream({ file: { inputSchema, run } }, { file: "contained" });
  for (let send = 0; send < 2; send++)
    expect(await mcp.refusal("up_file", { title: "Bug" })).toContain("The call ran");
  expect(server.calls).toHaveLength(1);
});

test("a write in doubt is not sent again for as long as its idempotency key lasts", async () => {
  const tools = { file: { inputSchema, run: ({ response }) => void response.destroy() } };
  const { agent, server, clock } = await withUpstream(tools, { file: "contained" });
  const send = () => agent.refusal("up_file", { title: "Bug" }, { "idempotency-key": "k" });
  await send();
  clock.advance(3_600_000);
  expect((await send()).message).toContain("not sent on");
  expect(server.calls).toHaveLength(1);
});
