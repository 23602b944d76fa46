import { isDeepStrictEqual } from "node:util";
import { isSpecType, METHOD_NOT_FOUND, type Tool } from "@modelcontextprotocol/server";
import { fingerprint, scrubLabel } from "@proctor/guard";
import { UpstreamFault } from "./faults.ts";
import { hasValidMirrors } from "./http-headers.ts";
import { isFields, type Asking } from "./messages.ts";
import type { Peer } from "./peer.ts";

export const MAX_TOOLS = 500;
const MAX_PAGES = 50;
const MAX_DEFINITION_CHARACTERS = 64_000;
const MAX_NESTING = 64;

/** All of a tool that a model reads or that a check depends on. */
export type Definition = Omit<Tool, "_meta" | "icons">;

export interface Listing {
  tools: Map<string, { definition: Definition; fingerprint: string }>;
  skipped: string[];
}

export function isNestedWithin(value: unknown, levels = MAX_NESTING): boolean {
  if (typeof value !== "object" || value === null) return true;
  return levels > 0 && Object.values(value).every((member) => isNestedWithin(member, levels - 1));
}

function definitionOf(entry: unknown): Definition | undefined {
  if (!isNestedWithin(entry) || !isSpecType.Tool(entry)) return undefined;
  const { _meta, icons, ...definition } = entry as Tool;
  const isUsable =
    /^[\w./-]{1,128}$/.test(definition.name) &&
    JSON.stringify(definition).length <= MAX_DEFINITION_CHARACTERS &&
    hasValidMirrors(definition.inputSchema);
  return isUsable ? definition : undefined;
}

async function listedEntries(peer: Peer, asking: Asking): Promise<unknown[]> {
  let entries: unknown[] = [];
  let cursor: unknown;
  let firstPage: unknown;
  for (let page = 0; page < MAX_PAGES && entries.length <= MAX_TOOLS; page++) {
    const { result, error } = await peer.request("tools/list", { cursor }, asking);
    const tools = isFields(result) ? result.tools : undefined;
    // An empty cursor is a valid one, but some servers write it to mean the end.
    if (cursor === "" && (error || isDeepStrictEqual(tools, firstPage))) return entries;
    if (isFields(error) && error.code === METHOD_NOT_FOUND) return [];
    if (!isFields(result) || !Array.isArray(tools)) {
      throw new UpstreamFault("broken", "It did not list its tools.");
    }
    firstPage ??= tools;
    entries = entries.concat(tools);
    cursor = result.nextCursor ?? undefined;
    if (cursor === undefined && entries.length <= MAX_TOOLS) return entries;
  }
  throw new UpstreamFault("too_large", `It lists over ${MAX_TOOLS} tools or ${MAX_PAGES} pages.`);
}

export async function listTools(peer: Peer, asking: Asking): Promise<Listing> {
  const tools: Listing["tools"] = new Map();
  const skipped = new Set<string>();
  for (const entry of await listedEntries(peer, asking)) {
    const definition = definitionOf(entry);
    // Of two tools with one name, nobody can say which a call would reach.
    if (definition && !tools.has(definition.name)) {
      tools.set(definition.name, { definition, fingerprint: fingerprint(definition) });
    } else {
      const name = isFields(entry) && typeof entry.name === "string" ? entry.name : "(no name)";
      skipped.add(scrubLabel(name, 128));
    }
  }
  for (const name of skipped) tools.delete(name);
  return { tools, skipped: [...skipped] };
}
