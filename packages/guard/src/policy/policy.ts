import { defineSetting, type Operation, type Project } from "@proctor/contract";
import { z } from "zod";

export const toolRule = z.enum(["allow", "approve", "deny"]);
type ToolRule = z.output<typeof toolRule>;

export const budgetLimit = z.int().min(0).max(100_000_000);

/** How long a request for approval lasts, and with it the approval. */
export const approvalMinutes = z.int().min(1).max(10_080);

/** A person's sessions together may spend this many budgets a day in one project. */
export const CEILING_FACTOR = 5;

export const policySetting = defineSetting(
  "policy",
  z.object({
    budgets: z
      .object({
        reads: budgetLimit.default(5_000),
        writes: budgetLimit.default(40),
        results: budgetLimit.default(1_000),
      })
      .prefault({}),
    tools: z.record(z.string(), toolRule).default({}),
    approvalMinutes: approvalMinutes.default(60),
  }),
);

export function ruleFor(project: Project, operation: Operation): ToolRule {
  const rule = policySetting.of(project).tools[operation.name];
  // Whatever is stored, a critical call never runs on an agent's word alone.
  if (operation.tier === "critical") return rule === undefined || rule === "allow" ? "deny" : rule;
  return rule ?? (operation.level === "project" ? operation.defaultRule : undefined) ?? "allow";
}
