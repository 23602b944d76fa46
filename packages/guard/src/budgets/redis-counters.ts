import type { Clock } from "@proctor/contract";
import type { Redis, Result } from "ioredis";
import {
  CEILING_HOURS,
  LocalCounters,
  type Counters,
  type ReadCount,
  type ReadMeter,
} from "./counters.ts";
import { tallies } from "./tallies.ts";

declare module "ioredis" {
  interface RedisCommander<Context> {
    countReads(...keysAndValues: (string | number)[]): Result<[number, number, number], Context>;
    hit(key: string, windowMs: number, count: number): Result<[number, number], Context>;
  }
}

const KEEP_SECONDS = CEILING_HOURS * 3_600;

const COUNT_READS = `
  local amount, floor, limit, ceiling, hour =
    tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])
  local session = math.max(tonumber(redis.call('GET', KEYS[1]) or 0), floor)
  local hours, day = redis.call('HGETALL', KEYS[2]), 0
  for i = 1, #hours, 2 do
    if tonumber(hours[i]) > hour - ${CEILING_HOURS} then day = day + tonumber(hours[i + 1])
    else redis.call('HDEL', KEYS[2], hours[i]) end
  end
  local granted = math.max(0, math.min(amount, limit - session, ceiling - day))
  if granted > 0 then
    redis.call('SET', KEYS[1], session + granted, 'EX', ${KEEP_SECONDS})
    if redis.call('HINCRBY', KEYS[2], hour, granted) == granted then
      redis.call('EXPIRE', KEYS[2], ${KEEP_SECONDS})
    end
  end
  return {granted, session, day}`;

const HIT = `
  local before = redis.call('INCRBY', KEYS[1], ARGV[2]) - ARGV[2]
  if before == 0 then redis.call('PEXPIRE', KEYS[1], ARGV[1]) end
  return {before, redis.call('PTTL', KEYS[1])}`;

/** While Redis is down, each process counts for itself: limits loosen, but never lapse. */
class RedisCounters implements Counters {
  readonly #fallback: LocalCounters;
  readonly #tallies = tallies((send) => {
    this.redis.stream.cork();
    send();
    this.redis.stream.uncork();
  });

  constructor(
    readonly redis: Redis,
    clock: Clock,
  ) {
    this.#fallback = new LocalCounters(clock);
    redis.defineCommand("countReads", { numberOfKeys: 2, lua: COUNT_READS });
    redis.defineCommand("hit", { numberOfKeys: 1, lua: HIT });
  }

  async countReads(meter: ReadMeter, amount: 0 | 1): Promise<ReadCount> {
    const { session, owner, floor, limit, ceiling, hour } = meter;
    try {
      const { place, answer } = await this.#tallies.ask({
        key: `${session} ${amount} ${limit} ${hour}`,
        command: (count) =>
          this.redis.countReads(
            `reads:${session}`,
            `day:${owner}`,
            count * amount,
            floor,
            limit,
            ceiling,
            hour,
          ),
      });
      const [granted = 0, sessionBefore = 0, dayBefore = 0] = await answer;
      const counted = Math.min(place, granted);
      return {
        granted: place <= granted,
        session: sessionBefore + counted,
        day: dayBefore + counted,
      };
    } catch {
      return this.#fallback.countReads(meter, amount);
    }
  }

  async clearCeiling(owner: string): Promise<void> {
    await this.#fallback.clearCeiling(owner);
    await this.redis.del(`day:${owner}`);
  }

  async hit(key: string, windowMs: number) {
    try {
      const { place, answer } = await this.#tallies.ask({
        key,
        command: (count) => this.redis.hit(`rate:${key}`, windowMs, count),
      });
      const [before = 0, ttl = windowMs] = await answer;
      return { current: before + place, ttl };
    } catch {
      return this.#fallback.hit(key, windowMs);
    }
  }

  isReady(): Promise<boolean> {
    return this.redis.ping().then(
      () => true,
      () => false,
    );
  }

  close(): void {
    this.redis.disconnect();
  }
}

export async function connectRedis(
  url: string,
  keyPrefix: string,
  clock: Clock,
): Promise<RedisCounters> {
  const { Redis } = await import("ioredis");
  const redis = new Redis(url, {
    keyPrefix,
    lazyConnect: true,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    // A stalled connection is dropped, so that calls fall back at once instead of each waiting.
    socketTimeout: 2_000,
  });
  // ioredis reconnects by itself, and /readyz reports the outage.
  redis.on("error", () => {});
  try {
    await redis.connect();
  } catch (error) {
    redis.disconnect();
    throw error;
  }
  return new RedisCounters(redis, clock);
}
