import { defineSetting, type Project } from "@proctor/contract";
import { z } from "zod";

export const builtInStatuses = ["passed", "failed", "blocked", "skipped", "untested"] as const;

/** Of a project's own. */
export const MAX_STATUSES = 20;

export const statusOutput = z.object({ name: z.string(), countsAs: z.enum(builtInStatuses) });
export type Status = z.output<typeof statusOutput>;

export const statusSetting = defineSetting(
  "statuses",
  z.object({ custom: z.array(statusOutput).default([]) }),
);

/** All that a result may say in this project: the built-in statuses, then its own. */
export function statusesOf(project: Pick<Project, "settings">): Status[] {
  const builtIn = builtInStatuses.map((name) => ({ name, countsAs: name }));
  return [...builtIn, ...statusSetting.of(project).custom];
}
