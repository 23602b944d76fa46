import { z } from "zod";
import type { VendorApi } from "./vendor-api.ts";
import type { Workflow } from "./workflow.ts";

const ciState = z.enum([
  "queued",
  "running",
  "waiting",
  "passed",
  "failed",
  "cancelled",
  "skipped",
  "unknown",
]);
type CiState = z.output<typeof ciState>;

export const ciJob = z.object({
  name: z.string(),
  state: ciState,
  /** The step that failed, or the service's reason. */
  failure: z.string().optional(),
  url: z.string().optional(),
});

export const ciRun = z.object({
  id: z.string(),
  state: ciState,
  /** The service's own word for the state. */
  reportedAs: z.string(),
  ref: z.string(),
  commit: z.string(),
  event: z.string().optional(),
  url: z.string(),
  createdAt: z.string(),
});
export type CiRun = z.output<typeof ciRun>;

export const JOBS_A_PAGE = 100;

export const webUrl = z.url({ protocol: /^https?$/ });

export interface Provider {
  title: string;
  defaultApiUrl: string;
  /** What a token must be allowed to do, in the service's own terms. */
  tokenNeeds: string;
  headers(token: string): Record<string, string>;
  /** Gives nothing when the service does not say which run it started. */
  trigger(
    api: VendorApi,
    workflow: Workflow,
    request: { ref: string; inputs: Record<string, string> },
  ): Promise<{ run: string; url: string } | undefined>;
  latestRun(api: VendorApi, workflow: Workflow, ref: string): Promise<CiRun | undefined>;
  /** Gives nothing for a run of another workflow. */
  run(api: VendorApi, workflow: Workflow, id: string): Promise<CiRun | undefined>;
  jobs(
    api: VendorApi,
    workflow: Workflow,
    id: string,
    page: number,
  ): Promise<z.output<typeof ciJob>[]>;
}

/** A word that the service adds later is `unknown`, and never a pass. */
export function stateReader(words: Partial<Record<CiState, string[]>>) {
  return (word: string): CiState =>
    ciState.options.find((state) => words[state]?.includes(word)) ?? "unknown";
}
