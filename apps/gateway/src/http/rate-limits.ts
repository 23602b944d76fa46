import { Refusal } from "@proctor/contract";
import type { Counters } from "@proctor/guard";
import type { FastifyReply } from "fastify";
import ipaddr from "ipaddr.js";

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

/** As some proxies write an address in `X-Forwarded-For`. */
const WITH_PORT = /^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/;

/** A client chooses its port, and any address of its IPv6 network. What is no address stays. */
function clientOf(who: string): string {
  const bare = who.replace(WITH_PORT, "$1$2");
  if (!ipaddr.IPv6.isValid(bare)) return bare;
  const address = ipaddr.process(bare);
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(":") : address.toString();
}

/** Counts a request of an address or a grant, and gives the refusal if it is one too many. */
export function createLimit(counters: Counters, limit: Limit & { name: string }) {
  return async (who: string, reply: FastifyReply): Promise<Refusal | undefined> => {
    const { current, ttl } = await counters.hit(`${limit.name}:${clientOf(who)}`, MINUTE_MS);
    return current > limit.aMinute ? tooMany(limit, ttl, reply) : undefined;
  };
}
