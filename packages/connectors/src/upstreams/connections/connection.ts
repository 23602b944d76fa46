import type { Clock } from "@proctor/contract";
import { listTools, type Listing } from "../protocol/list-tools.ts";
import type { Asking } from "../protocol/messages.ts";
import type { Line } from "./dialler.ts";

/** A listing is trusted for 50 times as long as it took, so that checking costs 2% at most. */
const TRUST = { factor: 50, leastMs: 1_000, mostMs: 30_000 };

/** One caller's way to one upstream, and what the server last listed on it. */
export class Connection {
  #listing: { until: number; tools: Promise<Listing> } | undefined;

  constructor(
    readonly line: Line,
    private readonly clock: Clock,
  ) {}

  /** `onListed` sees each new listing before any caller does. */
  listing(asking: Asking, onListed: (listing: Listing) => Promise<void>): Promise<Listing> {
    if (this.#listing && this.clock().getTime() < this.#listing.until) return this.#listing.tools;
    const startedAt = performance.now();
    const tools = listTools(this.line.peer, asking).then(async (listing) => {
      const trustMs = (performance.now() - startedAt) * TRUST.factor;
      await onListed(listing);
      const keptMs = Math.min(Math.max(trustMs, TRUST.leastMs), TRUST.mostMs);
      // A server that lists nothing may still be starting.
      entry.until = listing.tools.size > 0 ? this.clock().getTime() + keptMs : 0;
      return listing;
    });
    const entry = (this.#listing = { until: Infinity, tools });
    tools.catch(() => (entry.until = 0));
    return tools;
  }

  forgetListing(): void {
    this.#listing = undefined;
  }
}
