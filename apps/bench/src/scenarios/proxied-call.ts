import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { packageRoot } from "@proctor/gateway";
import { eras, freePort, newTenant, scratchFolder } from "@proctor/testkit";
import type { Bench, Scenario } from "../harness/bench.ts";
import { raiseBudgets } from "../harness/cases.ts";
import { compare, drive, type Contender, type ToolLoad } from "../harness/load.ts";
import { percentile, round } from "../harness/measure.ts";

const echoOnStdio = [fileURLToPath(new URL("baselines/echo.js", import.meta.url)), "stdio"];

/** Proctor in front of the echo server as a command, as mcp-proxy has it, and over HTTP. */
async function startProctor(bench: Bench, echoUrl: string): Promise<Contender[]> {
  const file = join(scratchFolder(), "upstreams.json");
  const echo = {
    command: process.execPath,
    args: echoOnStdio,
    env: { TOOL: "echo" },
    projects: ["*"],
  };
  writeFileSync(file, JSON.stringify({ mcpServers: { echo } }));
  const proctor = await bench.gateway({
    PROCTOR_UPSTREAMS_FILE: file,
    PROCTOR_OUTBOUND_ALLOW: new URL(echoUrl).host,
  });
  const tenant = await newTenant(proctor.setup);
  await raiseBudgets(tenant);
  const contenders = [];
  for (const [name, upstream, source] of [
    ["Proctor to stdio", "up", { local: "echo" }],
    ["Proctor to HTTP", "far", { url: echoUrl }],
  ] as const) {
    await tenant.lead.call("add_upstream", { name: upstream, ...source });
    await tenant.lead.call("approve_upstream_tools", {
      upstream,
      tools: [{ name: "echo", tier: "read" }],
    });
    const { token, connectorUrl } = await tenant.agent({ scopes: [`upstream:${upstream}`] });
    const headers = { authorization: `Bearer ${token}` };
    const path = new URL(connectorUrl).pathname;
    contenders.push({ name, ...proctor, path, headers, tool: `${upstream}_echo` });
  }
  return contenders;
}

/** npm's mcp-proxy with a key and otherwise its defaults. A 2025 client keeps one session open. */
async function startMcpProxy(bench: Bench) {
  const port = await freePort();
  const program = join(packageRoot, "node_modules/mcp-proxy/dist/bin/mcp-proxy.mjs");
  const flags = ["--host", "127.0.0.1", "--port", String(port), "--apiKey", "bench"];
  const child = spawn(
    process.execPath,
    [program, ...flags, "--", process.execPath, ...echoOnStdio],
    {
      env: { TOOL: "up_echo" },
      stdio: "ignore",
    },
  );
  bench.onClose(() => child.kill());
  const url = `http://127.0.0.1:${port}`;
  const headers = { "x-api-key": "bench" };
  const params = {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  };
  const initialize = {
    method: "POST",
    headers: {
      ...headers,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 0, method: "initialize", params }),
  };
  while (child.exitCode === null) {
    const answer = await fetch(`${url}/mcp`, initialize).catch(() => pause(100));
    const session = answer?.headers.get("mcp-session-id");
    if (!session) continue;
    const common = { name: "mcp-proxy", url, pid: child.pid, path: "/mcp" };
    return {
      "2025": { ...common, headers: { ...headers, "mcp-session-id": session } },
      "2026": { ...common, headers },
    };
  }
  throw new Error("mcp-proxy did not start");
}

async function printAddedLatency(direct: Contender, contenders: Contender[], load: ToolLoad) {
  const medianAlone = async (contender: Contender) =>
    percentile((await drive(contender, load, 1, 2)).latencies, 0.5);
  const floor = await medianAlone(direct);
  for (const contender of contenders) {
    const added = round((await medianAlone(contender)) - floor);
    console.log(
      `${contender.name} adds ${added} ms to a direct call of ${round(floor)} ms, on 1 connection`,
    );
  }
}

export const proxiedCall: Scenario = {
  name: "proxied-call",
  description: "An upstream's echo tool with every guard on, against mcp-proxy, on 32 connections",
  async run(bench) {
    const echo = await bench.baseline("echo", { TOOL: "echo" });
    const proctors = await startProctor(bench, echo.url);
    const mcpProxy = await startMcpProxy(bench);
    for (const era of eras) {
      const load = {
        era,
        tool: "up_echo",
        inputs: Array.from({ length: 20 }, (_, index) => ({ message: `hello ${index}` })),
        expected: "Echo: hello",
      };
      const contenders = [...proctors, mcpProxy[era]];
      const [stdio = 0, http = 0] = await compare(bench, contenders, load);
      await printAddedLatency(
        { name: "direct", ...echo, path: "/", headers: {} },
        contenders,
        load,
      );
      bench.target(`Times mcp-proxy, both to stdio, ${era} protocol`, stdio, {
        atLeast: 3,
      });
      console.log(`Times mcp-proxy, with Proctor's upstream over HTTP: ${round(http)}`);
    }
  },
};
