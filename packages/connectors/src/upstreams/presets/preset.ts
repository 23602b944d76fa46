import type { Tier } from "@proctor/contract";
import type { Terms } from "../review/terms.ts";

type PresetTerms = { tier: Tier } & Partial<Pick<Terms, "sendsOut" | "attribution">>;

/** What is known of one server's tools. It suggests tiers and adds safeguards; it approves nothing. */
export interface Preset {
  tools: Map<string, PresetTerms>;
  /** Fields that would let a harmless tool reach the server's files, or any address. */
  forbiddenFields?: string[];
  /** The server closes a session whose listening stream drops, as it does when a process stops. */
  endsSessionWithStream?: boolean;
}

/** Each group is the terms, and the names of the tools that have them. */
export function toolGroups(...groups: [terms: PresetTerms, names: string][]): Preset["tools"] {
  return new Map(
    groups.flatMap(([terms, names]) =>
      names
        .trim()
        .split(/\s+/)
        .map((name) => [name, terms] as const),
    ),
  );
}
