import { operations } from "@proctor/gateway";
import { isAgentTool } from "@proctor/guard";
import { cliSettings, runProctor, type Actor } from "@proctor/testkit";
import type { Furnished } from "./build.ts";
import type { Call } from "./calls.ts";

/** A way to make a call. `send` throws unless the call is answered. */
export interface Face {
  caller: Actor;
  carries(call: Call): boolean;
  /** What has to happen, untimed, before this input is let through. */
  clear?(call: Call, input: object): Promise<void>;
  send(name: string, input: Record<string, unknown>): Promise<unknown>;
}

/** A lead at the API and the command line, and an agent over MCP. */
export async function facesOf({ lead, agent }: Furnished) {
  const critical = operations.filter((one) => one.tier === "critical" && isAgentTool(one));
  const tools = Object.fromEntries(critical.map(({ name }) => [name, "approve" as const]));
  await lead.call("set_policy", { tools });
  const connection = await agent.mcp("2026", "?toolsets=all");
  const api: Face = {
    caller: lead,
    carries: ({ operation }) => operation.name !== "use_tool",
    async send(name, input) {
      const response = await lead.post(name, input);
      const answer = await response.text();
      if (!response.ok) throw new Error(`${name} was refused: ${answer}`);
    },
  };
  const mcp: Face = {
    caller: agent,
    carries: ({ operation }) => isAgentTool(operation),
    async clear({ operation }, input) {
      if (operation.tier !== "critical") return;
      const { approval } = await agent.refusal(operation.name, input);
      await lead.call("decide_approval", { id: String(approval), verdict: "approve" });
    },
    send: (name, input) => connection.call(name, input),
  };
  const cli: Face = {
    ...api,
    async send(name, input) {
      const args = [name.replaceAll("_", "-"), "--json", JSON.stringify(input)];
      const { exitCode, stderr } = await runProctor(args, cliSettings(lead));
      if (exitCode !== 0) throw new Error(`proctor ${args[0]} failed: ${stderr}`);
    },
  };
  return { api, mcp, cli, close: () => connection.client.close() };
}

let lastId = Date.now();

/** Milliseconds for each of `count` calls, each with an input of its own. */
export async function timeCall(call: Call, face: Face, count: number): Promise<number[]> {
  const times = [];
  while (times.length < count) {
    const input = await call.prepare({ caller: face.caller, id: ++lastId });
    await face.clear?.(call, input);
    const start = performance.now();
    await face.send(call.operation.name, input);
    times.push(performance.now() - start);
  }
  return times;
}
