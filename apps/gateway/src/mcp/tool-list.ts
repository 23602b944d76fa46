import type { Tool } from "@modelcontextprotocol/server";
import {
  quote,
  Refusal,
  type Principal,
  type Project,
  type ProjectOperation,
} from "@proctor/contract";
import { mayCall, modelInputSchema, outputSchema, USE_TOOL } from "@proctor/guard";

function annotationsOf(tool: ProjectOperation): Tool["annotations"] {
  const reachesOut = tool.outside && !tool.closedWorld;
  if (tool.tier === "read") return { readOnlyHint: true, openWorldHint: reachesOut };
  // It stands for whatever it is asked to call, so it claims the worst.
  const isAnything = tool.name === USE_TOOL;
  return {
    readOnlyHint: false,
    destructiveHint: isAnything || tool.tier === "critical",
    idempotentHint: tool.stands !== undefined,
    openWorldHint: isAnything || reachesOut,
  };
}

function outputSchemaOf(tool: ProjectOperation) {
  const schema = tool.proxied ? tool.proxied.outputSchema : outputSchema(tool);
  return schema?.type === "object" ? (schema as Tool["outputSchema"]) : undefined;
}

/** A server that lists `x-mcp-header` must check those headers. Proctor writes its own instead. */
function inputSchemaOf(tool: ProjectOperation, project: Project) {
  const text = JSON.stringify(modelInputSchema(tool, project), (key, value: unknown) =>
    key === "x-mcp-header" && typeof value === "string" ? undefined : value,
  );
  return JSON.parse(text) as Tool["inputSchema"];
}

const definitions = new WeakMap<Project, Map<ProjectOperation, Tool>>();

export function toolDefinition(tool: ProjectOperation, project: Project): Tool {
  const known = definitions.get(project) ?? new Map<ProjectOperation, Tool>();
  const definition = known.get(tool) ?? {
    name: tool.name,
    title: tool.proxied?.title,
    description: tool.description,
    inputSchema: inputSchemaOf(tool, project),
    outputSchema: outputSchemaOf(tool),
    annotations: annotationsOf(tool),
  };
  definitions.set(project, known.set(tool, definition));
  return definition;
}

function wantedToolsets(tools: ProjectOperation[], toolsets: string | undefined): Set<string> {
  const known = new Set(tools.map(({ toolset }) => toolset));
  const wanted =
    toolsets
      ?.split(",")
      .map((name) => name.trim())
      .filter(Boolean) ?? [];
  const unknown = wanted.find((name) => name !== "all" && !known.has(name));
  if (unknown !== undefined) {
    throw new Refusal(
      "invalid_input",
      `toolsets: ${quote(unknown)} is not one. Use all, or ${[...known].join(", ")}.`,
    );
  }
  return wanted.includes("all") ? known : new Set(wanted);
}

/** A token lists only what it may call. The list never depends on what it has spent. */
export function toolsToList(tools: ProjectOperation[], principal: Principal, toolsets?: string) {
  const wanted = wantedToolsets(tools, toolsets);
  const callable = tools.filter((tool) => mayCall(principal, tool));
  // A token that cannot search the catalogue, or was narrowed to a few tools, sees all that it has.
  const seesAll =
    principal.grant.tools !== null || !callable.some(({ name }) => name === "find_tools");
  if (seesAll) return callable.filter(({ name }) => name !== USE_TOOL);
  return callable.filter((tool) => tool.listed || wanted.has(tool.toolset));
}
