import { Refusal } from "@proctor/contract";
import type { Counters } from "@proctor/guard";
import type { FastifyReply } from "fastify";

export const MINUTE_MS = 60_000;

interface Limit {
  /** What is counted, in the plural, for the refusal. */
  what: string;
  aMinute: number;
}

export function tooMany({ what, aMinute }: Limit, ttl: number, reply: FastifyReply): Refusal {
  const seconds = Math.ceil(ttl / 1_000);
  reply.header("retry-after", seconds);
  return new Refusal("rate_limited", `More than ${aMinute} ${what}. Wait ${seconds} seconds.`);
}

/** Counts a request of `who` under `name`, and gives the refusal if it is one too many. */
export function createLimit(counters: Counters, limit: Limit & { name: string }) {
  return async (who: string, reply: FastifyReply): Promise<Refusal | undefined> => {
    const { current, ttl } = await counters.hit(`${limit.name}:${who}`, MINUTE_MS);
    return current > limit.aMinute ? tooMany(limit, ttl, reply) : undefined;
  };
}
