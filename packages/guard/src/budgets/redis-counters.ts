import type { Clock } from "@proctor/contract";
import type { ClientContext, Redis, Result } from "ioredis";
import {
  CEILING_HOURS,
  LocalCounters,
  type Counters,
  type Hit,
  type ReadCount,
  type ReadMeter,
  type RidingRead,
} from "./counters.ts";
import { tallies } from "./tallies.ts";

type Script<Context extends ClientContext> = (
  ...keysAndValues: (string | number)[]
) => Result<number[], Context>;

declare module "ioredis" {
  interface RedisCommander<Context> {
    countReads: Script<Context>;
    hit: Script<Context>;
  }
}

const KEEP_SECONDS = CEILING_HOURS * 3_600;

/** Takes the last two keys and the last four values, as `meterArguments` gives them. */
const READS_FUNCTION = `
  local function count_reads(amount)
    local session_key, day_key = KEYS[#KEYS - 1], KEYS[#KEYS]
    local floor, limit, ceiling, hour = unpack(ARGV, #ARGV - 3)
    local session = math.max(redis.call('GET', session_key) or 0, floor)
    local hours, day = redis.call('HGETALL', day_key), 0
    for i = 1, #hours, 2 do
      if tonumber(hours[i]) > hour - ${CEILING_HOURS} then day = day + hours[i + 1]
      else redis.call('HDEL', day_key, hours[i]) end
    end
    local granted = math.max(0, math.min(amount, limit - session, ceiling - day))
    if granted > 0 then
      redis.call('SET', session_key, session + granted, 'EX', ${KEEP_SECONDS})
      if redis.call('HINCRBY', day_key, hour, granted) == granted then
        redis.call('EXPIRE', day_key, ${KEEP_SECONDS})
      end
    end
    return granted, session, day
  end`;

const COUNT_READS = `${READS_FUNCTION}
  return {count_reads(ARGV[1])}`;

const HIT = `${READS_FUNCTION}
  local window, count, within = unpack(ARGV)
  local before = redis.call('INCRBY', KEYS[1], count) - count
  if before == 0 then redis.call('PEXPIRE', KEYS[1], window) end
  local ttl = redis.call('PTTL', KEYS[1])
  if #KEYS == 1 then return {before, ttl} end
  return {before, ttl, count_reads(math.min(count, within - before))}`;

function meterArguments({ session, owner, floor, limit, ceiling, hour }: ReadMeter) {
  return { keys: [`reads:${session}`, `day:${owner}`], values: [floor, limit, ceiling, hour] };
}

/** One caller's part of a count that several shared. */
function shareOf([granted = 0, session = 0, day = 0]: number[], place: number): ReadCount {
  const counted = Math.min(place, granted);
  return { granted: place <= granted, session: session + counted, day: day + counted };
}

/** While Redis is down, each process counts for itself: limits loosen, but never lapse. */
class RedisCounters implements Counters {
  readonly #fallback: LocalCounters;
  readonly #tallies = tallies((send) => {
    this.redis.stream.cork();
    const sent = send();
    this.redis.stream.uncork();
    return sent;
  });

  constructor(
    readonly redis: Redis,
    clock: Clock,
  ) {
    this.#fallback = new LocalCounters(clock);
    redis.defineCommand("countReads", { numberOfKeys: 2, lua: COUNT_READS });
    redis.defineCommand("hit", { lua: HIT });
  }

  async countReads(meter: ReadMeter, amount: 0 | 1): Promise<ReadCount> {
    const { tally, place } = await this.#tallies.ask({
      key: `${meter.session} ${meter.limit} ${meter.hour} ${amount}`,
      command: (count) => {
        const { keys, values } = meterArguments(meter);
        return this.redis.countReads(...keys, count * amount, ...values);
      },
    });
    return tally.answer ? shareOf(tally.answer, place) : this.#fallback.countReads(meter, amount);
  }

  async clearCeiling(owner: string): Promise<void> {
    await this.#fallback.clearCeiling(owner);
    await this.redis.del(`day:${owner}`);
  }

  async hit(key: string, windowMs: number, rider?: RidingRead): Promise<Hit> {
    const { tally, place } = await this.#tallies.ask({
      key: rider?.meter ?? key,
      command: (count) => {
        if (!rider) return this.redis.hit(1, `rate:${key}`, windowMs, count);
        const { keys, values } = meterArguments(rider.meter);
        return this.redis.hit(3, `rate:${key}`, ...keys, windowMs, count, rider.within, ...values);
      },
    });
    if (!tally.answer) return this.#fallback.hit(key, windowMs, rider);
    const [before = 0, ttl = windowMs] = tally.answer;
    const current = before + place;
    const isRead = rider && current <= rider.within;
    return { current, ttl, read: isRead ? shareOf(tally.answer.slice(2), place) : undefined };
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
