import { setTimeout as pause } from "node:timers/promises";
import { OutboundError } from "../../outbound/errors.ts";
import { UpstreamFault } from "./faults.ts";
import type { HttpAnswer } from "./http-answer.ts";

const SHORTEST_WAIT_MS = 250;
/** A stream that lasted this long was in use, and not just closed on sight. */
const HEALTHY_MS = 5_000;

interface Resuming {
  /** On the clock of `performance.now`. */
  deadline: number;
  signal?: AbortSignal;
  /** How far the wait grows for a server that keeps closing at once. */
  longestWaitMs?: number;
  reopen(timeoutMs: number): Promise<void>;
}

/** To a reader, a connection that drops is the same as one that the server closes. */
export function ignoreDrop(error: unknown): void {
  if (!(error instanceof OutboundError && error.fault === "broken")) throw error;
}

/** Reopens a stream each time it ends, until the server declines. That sends nothing twice. */
export async function resume(answer: HttpAnswer, resuming: Resuming): Promise<void> {
  const { deadline, signal, longestWaitMs = SHORTEST_WAIT_MS } = resuming;
  for (let leastMs = SHORTEST_WAIT_MS; answer.isStream;) {
    const waitMs = Math.max(answer.retryMs ?? 0, leastMs);
    const timeoutMs = Math.floor(deadline - performance.now() - waitMs);
    if (timeoutMs <= 0) throw new UpstreamFault("timeout", "It gave no answer in time.", true);
    await pause(waitMs, undefined, { signal }).catch(() => {
      throw new UpstreamFault("cancelled", "The call was cancelled.", true);
    });
    answer.isStream = false;
    const openedAt = performance.now();
    await resuming.reopen(timeoutMs).catch(ignoreDrop);
    const wasHealthy = performance.now() - openedAt > HEALTHY_MS;
    leastMs = wasHealthy ? SHORTEST_WAIT_MS : Math.min(2 * leastMs, longestWaitMs);
  }
}
