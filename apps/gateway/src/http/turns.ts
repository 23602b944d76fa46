import type { ServerResponse } from "node:http";

/** How many calls of one org the process works on at once, while it serves others too. */
const PLACES = 4;
/** A call that takes longer is waiting for something else than the processor, and gives up its place. */
const HOLD_MS = 4;
/** An org is alone once no other has called for this long. */
const COMPANY_MS = 60_000;

interface Line {
  taken: number;
  waiting: (() => void)[];
}

/**
 * Shares the processor between orgs. A call passes through the event loop several times, each time
 * behind every other call that has begun. So an org's flood waits here, before it has begun.
 */
export class Turns {
  readonly #lines = new Map<string, Line>();
  #latest = { org: "", at: -Infinity };
  #companyUntil = -Infinity;

  /** Gives nothing to an org that is alone. Else it resolves in turn, and `response` ends that turn. */
  take(org: string, response: ServerResponse): Promise<void> | undefined {
    const now = performance.now();
    if (org !== this.#latest.org) this.#companyUntil = this.#latest.at + COMPANY_MS;
    this.#latest = { org, at: now };
    return now < this.#companyUntil ? this.#wait(org, response) : undefined;
  }

  async #wait(org: string, response: ServerResponse): Promise<void> {
    const line = this.#lines.get(org) ?? { taken: 0, waiting: [] };
    this.#lines.set(org, line);
    if (line.taken < PLACES) line.taken += 1;
    else await new Promise<void>((begin) => line.waiting.push(begin));

    let isHeld = true;
    const end = () => {
      if (!isHeld) return;
      isHeld = false;
      clearTimeout(timer);
      const next = line.waiting.shift();
      if (next) next();
      else if (--line.taken === 0) this.#lines.delete(org);
    };
    const timer = setTimeout(end, HOLD_MS);
    // A client that left while it waited will not close again.
    if (response.destroyed) end();
    else response.on("close", end);
  }
}
