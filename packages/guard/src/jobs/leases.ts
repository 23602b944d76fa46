import type { Db } from "@proctor/contract";
import { statement } from "@proctor/db";
import { QUEUE } from "./queue.ts";

// pg-boss has no heartbeat, and counts a try's time from `started_on`.
const extend = statement<{ key: string }, [ids: string[], tries: number[]]>(`
  update pgboss.job set started_on = now()
  from unnest($1::uuid[], $2::int[]) as held (id, try)
  where name = '${QUEUE}' and job.id = held.id and retry_count = held.try and state = 'active'
  returning job.id || ' ' || retry_count as key`);

interface Try {
  id: string;
  retryCount: number;
}

/** The tries that this process runs. One that is not renewed goes back to the queue. */
export class Leases {
  readonly #held = new Map<Try, () => void>();

  constructor(private readonly system: Db) {}

  get size(): number {
    return this.#held.size;
  }

  /** `onLost` is called if the try has lapsed, and may be running elsewhere. */
  hold(entry: Try, onLost: () => void): void {
    this.#held.set(entry, onLost);
  }

  release(entry: Try): void {
    this.#held.delete(entry);
  }

  async renew(): Promise<void> {
    const held = [...this.#held.keys()];
    if (held.length === 0) return;
    const renewed = await extend(
      this.system,
      held.map(({ id }) => id),
      held.map(({ retryCount }) => retryCount),
    );
    const keys = new Set(renewed.map(({ key }) => key));
    for (const entry of held) {
      if (!keys.has(`${entry.id} ${entry.retryCount}`)) this.#held.get(entry)?.();
    }
  }
}
