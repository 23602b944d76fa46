import type { Clock } from "@proctor/contract";
import { LRUCache } from "lru-cache";

/** The ceiling looks back over whole hours: 24 of them and the current one. */
export const CEILING_HOURS = 25;
export const HOUR_MS = 3_600_000;
export const hourOf = (now: Date) => Math.floor(now.getTime() / HOUR_MS);

/** Where a session's reads are counted, and how many it may have. */
export interface ReadMeter {
  session: string;
  /** The person in the project, whose sessions share a ceiling. */
  owner: string;
  /** Reads that the session is known to have spent, should the store have lost count. */
  floor: number;
  limit: number;
  ceiling: number;
  hour: number;
}

export interface ReadCount {
  granted: boolean;
  session: number;
  day: number;
}

/** A read that counts only if its hit is one of the window's first `within`. A meter has one key. */
export interface RidingRead {
  meter: ReadMeter;
  within: number;
}

export interface Hit {
  current: number;
  ttl: number;
  read?: ReadCount;
}

/** Counts that are too frequent for Postgres. Losing them refills reads, and nothing else. */
export interface Counters {
  /** Adds `amount` if there is room for it. An amount of 0 only looks. */
  countReads(meter: ReadMeter, amount: 0 | 1): Promise<ReadCount>;
  clearCeiling(owner: string): Promise<void>;
  /** Counts one hit in a fixed window and, in the same trip, the read that rides with it. */
  hit(key: string, windowMs: number, rider?: RidingRead): Promise<Hit>;
  isReady(): Promise<boolean>;
  close(): void;
}

export class LocalCounters implements Counters {
  readonly #sessions = new LRUCache<string, number>({ max: 20_000 });
  readonly #days = new LRUCache<string, Map<number, number>>({ max: 20_000 });
  readonly #windows = new LRUCache<string, { current: number; endsAt: number }>({ max: 50_000 });

  constructor(private readonly clock: Clock) {}

  async countReads(meter: ReadMeter, amount: 0 | 1): Promise<ReadCount> {
    const session = Math.max(this.#sessions.get(meter.session) ?? 0, meter.floor);
    const hours = this.#days.get(meter.owner) ?? new Map<number, number>();
    let day = 0;
    for (const [hour, reads] of hours) {
      if (hour > meter.hour - CEILING_HOURS) day += reads;
      else hours.delete(hour);
    }
    if (amount === 0 || session >= meter.limit || day >= meter.ceiling) {
      return { granted: false, session, day };
    }
    this.#sessions.set(meter.session, session + 1);
    this.#days.set(meter.owner, hours.set(meter.hour, (hours.get(meter.hour) ?? 0) + 1));
    return { granted: true, session: session + 1, day: day + 1 };
  }

  async clearCeiling(owner: string): Promise<void> {
    this.#days.delete(owner);
  }

  async hit(key: string, windowMs: number, rider?: RidingRead): Promise<Hit> {
    const now = this.clock().getTime();
    let window = this.#windows.get(key);
    if (!window || window.endsAt <= now) {
      window = { current: 0, endsAt: now + windowMs };
      this.#windows.set(key, window);
    }
    const current = ++window.current;
    const read =
      rider && current <= rider.within ? await this.countReads(rider.meter, 1) : undefined;
    return { current, ttl: window.endsAt - now, read };
  }

  async isReady(): Promise<boolean> {
    return true;
  }

  close(): void {}
}
