import type { Output } from "../../api/types.ts";

export type Upstream = Output<"get_upstream">;
export type Tool = Upstream["tools"][number];
export type Terms = NonNullable<Tool["terms"]>;

export const tierMeanings: Record<Terms["tier"], string> = {
  read: "changes nothing",
  minimal: "changes nothing that people rely on",
  contained: "one attributed change",
  critical: "bulk, destructive or final",
};

/** What a review starts from. */
export const termsOf = (tool: Tool): Terms => tool.terms ?? tool.suggested.terms;

export function sendingWords(sendsOut: Terms["sendsOut"]): string {
  if (typeof sendsOut === "object") return `If ${sendsOut.visits} is not on a test host`;
  if (sendsOut === "after_other_sources") return "After reading another source";
  if (sendsOut === "on_other_hosts") return "After leaving the test hosts";
  return sendsOut ? "Yes" : "No";
}
