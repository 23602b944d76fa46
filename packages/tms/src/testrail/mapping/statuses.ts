import type { Outcome } from "@proctor/db/runs";
import { builtInStatuses, type Status } from "../../results/statuses.ts";
import type { Layout } from "./layout.ts";
import { cut } from "./text.ts";

export const systemIds = { passed: 1, blocked: 2, untested: 3, failed: 5 } as const;

/** A status that TestRail's own ids do not explain counts as untested, until a lead says otherwise. */
export function statusFor({ statuses }: Layout, own: Status[], id: number): Status {
  const system = Object.entries(systemIds).find(([, systemId]) => systemId === id)?.[0];
  const label = cut(
    statuses.find((status) => status.id === id)?.label.trim() || `Status ${id}`,
    40,
  );
  const wanted = system ?? label.toLowerCase();
  return (
    own.find(({ name }) => name.toLowerCase() === wanted) ?? { name: label, countsAs: "untested" }
  );
}

/** None where TestRail has no such status, as for skipped. The result then goes as a comment. */
export function statusIdFor({ statuses }: Layout, status: string, outcome: Outcome) {
  if (status === "untested") return undefined;
  const isSystem = builtInStatuses.some((name) => name === status) && status in systemIds;
  const namesake = statuses.find(({ label }) => label.toLowerCase() === status.toLowerCase());
  if (namesake && !isSystem) return namesake.id;
  return outcome === "passed" || outcome === "failed" || outcome === "blocked"
    ? systemIds[outcome]
    : undefined;
}
