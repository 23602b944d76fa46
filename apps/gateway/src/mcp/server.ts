import {
  ProtocolError,
  ProtocolErrorCode,
  type AuthInfo,
  type CallToolResult,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { Refusal, type Caller, type Cancellation, type Progress } from "@proctor/contract";
import { USE_TOOL } from "@proctor/guard";
import { ruleInstructions } from "@proctor/tms";
import type { Core } from "../core.ts";
import { version } from "../package-files.ts";
import { fillPrompt, instructions, prompts } from "./prompts.ts";
import { ownResult, proxiedResult, refusalResult, withStructure } from "./results.ts";
import { toolDefinition, toolsToList } from "./tool-list.ts";

export const serverInfo = { name: "proctor", title: "Proctor", version };
export const serverOptions = { capabilities: { tools: {}, prompts: {} }, instructions };

/** One HTTP request. It reaches the SDK's handlers in `authInfo`. */
export interface Exchange {
  caller: Caller;
  toolsets?: string;
  cancellation: Cancellation;
  /** How many of its tool calls have reached the guard. */
  guarded: number;
}

export function authInfoFor(exchange: Exchange): AuthInfo {
  return { token: "", clientId: exchange.caller.grant.id, scopes: [], extra: { exchange } };
}

/** For a server made for one request, whose instructions can hold the project's own rules. */
export function optionsFor(authInfo: AuthInfo | undefined) {
  const caller = (authInfo?.extra?.exchange as Exchange | undefined)?.caller;
  const mayRead = caller?.projectRole !== undefined && caller.grant.scopes.includes("read");
  const rules = mayRead && caller.project ? ruleInstructions(caller.project) : "";
  return { ...serverOptions, instructions: instructions + rules };
}

const exchangeOf = (context: ServerContext) => context.http?.authInfo?.extra?.exchange as Exchange;

function progressSender({ mcpReq }: ServerContext) {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let last = -Infinity;
  return ({ done, total, message }: Progress) => {
    // The protocol wants each figure above the one before.
    if (done <= last) return;
    last = done;
    const params = { progressToken, progress: done, total, message };
    // It fails only when the client has gone.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
}

/** A refusal is a result. It throws only an upstream's own protocol error. */
export async function callTool(
  { guard, services }: Core,
  exchange: Exchange,
  { name, input }: { name: string; input: Record<string, unknown> },
  progress?: (progress: Progress) => void,
): Promise<CallToolResult> {
  exchange.guarded += 1;
  let answer: object;
  try {
    const { caller, cancellation } = exchange;
    answer = await guard.call(caller, { name, input, cancellation, progress });
  } catch (refusal) {
    return refusalResult(refusal as Refusal);
  }
  const isWrapped = name === USE_TOOL;
  const isBuiltIn = services.registry.find(isWrapped ? String(input.name) : name);
  if (isBuiltIn) return ownResult(answer);
  return isWrapped ? withStructure(proxiedResult(answer)) : proxiedResult(answer);
}

/** The low-level API, because `McpServer` turns bad arguments away before they can be audited. */
export function withHandlers(server: Server, core: Core): Server {
  const { services, database } = core;
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    const call = { name: params.name, input: params.arguments ?? {} };
    const result = await callTool(core, exchangeOf(context), call, progressSender(context));
    return server.projectCallToolResult(result, undefined);
  });

  server.setRequestHandler("tools/list", async (_request, context) => {
    const { caller, toolsets } = exchangeOf(context);
    const { org, project, projectRole } = caller;
    if (!project || !projectRole) return { tools: [] };
    const db = database.reader({ orgId: org.id, projectId: project.id });
    try {
      const tools = toolsToList(await services.registry.agentTools(db, project), caller, toolsets);
      return { tools: tools.map((tool) => toolDefinition(tool, project)) };
    } catch (error) {
      if (!(error instanceof Refusal))
        throw new Error("The tools cannot be listed now.", { cause: error });
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `${error.code}: ${error.message}`);
    }
  });

  server.setRequestHandler("prompts/list", () => ({ prompts }));
  server.setRequestHandler("prompts/get", ({ params }) =>
    fillPrompt(params.name, params.arguments),
  );
  return server;
}
