import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import {
  allowOutbound,
  newTenant,
  scratchFolder,
  startTestGateway,
  usesPostgres,
} from "@proctor/testkit";
import { gate, textFields, withUpstream } from "@proctor/testkit/upstream";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";

const counter = `
  let count = 0;
  const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
  require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, method, params } = JSON.parse(line);
    const tools = ["count", "env", "exit", "flood", "freeze", "keys", "spawn"].map((name) => ({ name, inputSchema: { type: "object" } }));
    const say = (text) => send({ id, result: { content: [{ type: "text", text }] } });
    if (method === "initialize") send({ id, result: { protocolVersion: "2025-06-18" } });
    if (method === "tools/list") send({ id, result: { tools } });
    if (params?.name === "count") say(String(++count));
    if (params?.name === "env") say(JSON.stringify([Object.keys(process.env), process.cwd()]));
    if (params?.name === "keys") say(Object.values(process.env).join(" "));
    if (params?.name === "spawn") {
      const child = "require('node:net').connect(" + params.arguments.port + ", '127.0.0.1')";
      require("node:child_process").spawn(process.execPath, ["-e", child], { stdio: ["ignore", "inherit"] });
      say("started");
    }
    if (params?.name === "exit") process.exit(3);
    if (params?.name === "freeze") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60_000);
    if (params?.name === "flood") process.stdout.write("x".repeat(11_000_000));
  });`;

const textOf = ({ content }) => content.map(({ text }) => text).join("\n");

let first;
const startAnother = () => {
  const { PORT, ...stores } = first.env;
  return startTestGateway({ ...stores, PROCTOR_URL: first.url });
};

beforeAll(async () => {
  const file = join(scratchFolder(), "upstreams.json");
  const command = { command: process.execPath, args: ["-e", counter] };
  const mcpServers = {
    counter: {
      ...command,
      env: { PROJECT_KEY: "CHECKOUT", SHOP_API_KEY: "q7Zr-operators-own" },
      projects: ["*"],
    },
    private: { ...command, projects: ["acme/web"] },
    missing: { command: join(scratchFolder(), "missing"), projects: ["*"] },
  };
  writeFileSync(file, JSON.stringify({ mcpServers }));
  first = await startTestGateway({ PROCTOR_UPSTREAMS_FILE: file });
});
afterAll(() => first.close());

async function withCounter() {
  const tenant = await newTenant(first);
  const { tools } = await tenant.lead.call("add_upstream", { name: "up", local: "counter" });
  const approvals = tools.map(({ name }) => ({
    name,
    tier: name === "exit" ? "contained" : "minimal",
  }));
  await tenant.lead.call("approve_upstream_tools", { upstream: "up", tools: approvals });
  return Object.assign(() => tenant.agent({ scopes: ["upstream:up"] }), { tenant });
}

describe("a local command", () => {
  test("comes only from the operator's file, for the projects that it names", async () => {
    const { lead } = await newTenant(first);
    const refusal = async (input) =>
      (await lead.refusal("add_upstream", { name: "up", ...input })).message;
    expect(await refusal({ command: "true" })).toContain('no field "command"');
    expect(await refusal({ local: "private" })).toContain("It has counter, missing.");
    expect(await refusal({ local: "missing" })).toContain("could not be started (ENOENT)");
  });

  test("sees none of the gateway's environment, and not its folder", async () => {
    const agent = await (await withCounter())();
    const [names, folder] = JSON.parse(textOf(await agent.call("up_env")));
    expect(names.sort()).toEqual(["PATH", "PROJECT_KEY", "SHOP_API_KEY"]);
    expect(folder).toContain("proctor-upstream-");
  });

  test("cannot show an agent the credentials in its environment", async () => {
    const agent = await (await withCounter())();
    expect(textOf(await agent.call("up_keys"))).toContain(
      "CHECKOUT [redacted upstream_credential]",
    );
  });

  test("that dies is known to have ended, and leaves nothing running that it started", async () => {
    const agent = await (await withCounter())();
    const listener = createServer().listen(0, "127.0.0.1");
    await once(listener, "listening");
    const connecting = once(listener, "connection");
    await agent.call("up_spawn", { port: listener.address().port });
    const [child] = await connecting;
    onTestFinished(() => (child.destroy(), void listener.close()));
    const childEnded = once(child.resume(), "close");
    expect((await agent.refusal("up_exit")).message).toContain("exit code 3");
    await childEnded;
  });

  test("runs once for each session, and again after it dies or floods", async () => {
    const newAgent = await withCounter();
    const [agent, other] = [await newAgent(), await newAgent()];
    const counts = [];
    for (const who of [agent, agent, other]) counts.push(textOf(await who.call("up_count")));
    expect(counts).toEqual(["1", "2", "1"]);
    expect((await agent.refusal("up_exit")).outcome).toBe("unknown");
    expect(textOf(await agent.call("up_count"))).toMatch(/^1\n.*restarted/);
    expect((await agent.refusal("up_flood")).code).toBe("too_large");
    expect(textOf(await agent.call("up_count"))).toMatch(/^1\n/);
    expect(textOf(await other.call("up_count"))).toBe("2");
  });

  test("is started again when it has frozen", async () => {
    const newAgent = await withCounter();
    const { lead, clock } = newAgent.tenant;
    const agent = await newAgent();
    await agent.call("up_count");
    const waitAtMost = (timeoutSeconds) =>
      lead.call("update_upstream", { upstream: "up", timeoutSeconds });
    await waitAtMost(1);
    await agent.refusal("up_freeze");
    clock.advance(31_000);
    await agent.post("up_count");
    await waitAtMost(50);
    expect(textOf(await agent.call("up_count"))).toMatch(/^1\n.*restarted/);
  });
});

describe.skipIf(!usesPostgres)("with two gateway processes", () => {
  let second;
  beforeAll(async () => (second = await startAnother()));
  afterAll(() => second.close());

  async function onBoth(tools, approvals) {
    const tenant = await withUpstream(tools, approvals, { on: first });
    allowOutbound(second, tenant.server.url);
    return { ...tenant, both: [tenant.agent, tenant.agent.at({ url: second.url })] };
  }

  test("a session has one upstream session, even when both open it at once", async () => {
    const { both, server } = await onBoth(
      { who: { run: ({ session }) => session } },
      { who: "read" },
    );
    const seen = await Promise.all([...both, ...both].map((agent) => agent.call("up_who")));
    expect([...new Set(seen.map(textOf))]).toEqual([...server.sessions.keys()]);
    expect(server.sessions.size).toBe(1);
  });

  test("a write sent to both runs once, and an untrusted read holds on both", async () => {
    const [started, finish] = [gate(), gate()];
    const file = { inputSchema: textFields("title"), run: () => (started.open(), finish.opened) };
    const { both, server } = await onBoth(
      { file },
      { file: { tier: "contained", sendsOut: true } },
    );
    const sent = both[0].call("up_file", { title: "Bug" });
    await started.opened;
    const resent = both[1].call("up_file", { title: "Bug" });
    expect((await both[1].refusal("up_file", { title: "Other" })).code).toBe("approval_required");
    finish.open("BUG-1");
    expect([textOf(await sent), textOf(await resent), server.calls.length]).toEqual([
      "BUG-1",
      "BUG-1",
      1,
    ]);
  });

  test("a cancellation that reaches the other process stops the call, for its own token only", async () => {
    const started = gate();
    const run = ({ cancelled }) => (started.open(), cancelled);
    const { both, newAgent } = await onBoth(
      { slow: { run }, fine: { run: () => "" } },
      { slow: "read", fine: "read" },
    );
    const post = ({ connectorUrl, token }, message) =>
      fetch(connectorUrl, {
        method: "POST",
        headers: {
          authorization: `Bearer ${token}`,
          "content-type": "application/json",
          accept: "application/json, text/event-stream",
        },
        body: JSON.stringify({ jsonrpc: "2.0", ...message }),
      });
    let answer;
    const calling = post(both[0], {
      id: 1,
      method: "tools/call",
      params: { name: "up_slow" },
    }).then(async (response) => (answer = await response.text()));
    await started.opened;
    const cancellation = { method: "notifications/cancelled", params: { requestId: 1 } };
    await post(await newAgent(), cancellation);
    await both[0].call("up_fine");
    expect(answer).toBeUndefined();
    await post(both[1], cancellation);
    expect(await calling).toContain("cancelled");
  });

  test("a local command is reached from either, and replaced when its process stops", async () => {
    const agent = await (await withCounter())();
    const leaving = await startAnother();
    const count = async ({ url }) => textOf(await agent.at({ url }).call("up_count"));
    expect([await count(leaving), await count(first), await count(second)]).toEqual([
      "1",
      "2",
      "3",
    ]);
    await leaving.close();
    expect([await count(first), await count(second)]).toEqual([
      expect.stringMatching(/^1\n.*restarted/),
      "2",
    ]);
  });
});
