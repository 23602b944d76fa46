import {
  callerOf,
  Cancellation,
  slug,
  type Refusal,
  type Caller,
  type Origin,
  type Principal,
} from "@proctor/contract";
import { upcomingRead, type CallRequest } from "@proctor/guard";
import { NoSuchProject, Unauthenticated, type Address } from "@proctor/identity";
import type { FastifyReply, FastifyRequest } from "fastify";
import { browserToken } from "../auth/cookies.ts";
import type { Core } from "../core.ts";
import { createLimit, MINUTE_MS, tooMany } from "./rate-limits.ts";
import { Turns } from "./turns.ts";

const FAILED_SIGN_INS_A_MINUTE = 60;
/** Past this, a flood would only be flooding the audit log. */
const AUDITED_FLOOD_REFUSALS_A_MINUTE = 10;

export interface Arrival {
  address: Address;
  origin: Origin;
  /** What was asked for, to audit if the request goes no further. */
  call: CallRequest;
  /** The calls of a batch share the first's turn, and one caller, so none can pay for its read ahead. */
  placeInBatch?: number;
}

/** Authenticates a request and counts it against its grant's rate limit. */
export type Entrance = (
  request: FastifyRequest,
  reply: FastifyReply,
  arrival: Arrival,
) => Promise<Caller>;

function bearerToken(request: FastifyRequest): string | undefined {
  return /^Bearer +(\S+) *$/i.exec(request.headers.authorization ?? "")?.[1];
}

/** RFC 9728: the challenge tells an MCP client where to learn how to get a token. */
function challenge(publicUrl: string, { org, project, isConnector }: Address, sentToken: boolean) {
  const parameters = sentToken ? ['error="invalid_token"'] : ['realm="Proctor"'];
  if (isConnector && slug.safeParse(org).success && slug.safeParse(project).success) {
    parameters.push(
      `resource_metadata="${publicUrl}/.well-known/oauth-protected-resource/mcp/${org}/${project}"`,
    );
  }
  return `Bearer ${parameters.join(", ")}`;
}

export function createEntrance(core: Core): Entrance {
  const { settings, services, authenticator, guard } = core;
  const turns = new Turns();
  const tokenLimit = { what: "requests a minute with this token", aMinute: settings.rateLimit };
  // Only failures count and only failures are refused, so a neighbour's bad token locks nobody out.
  const countFailure = createLimit(services.counters, {
    name: "failed",
    what: "failed sign-ins a minute from this address",
    aMinute: FAILED_SIGN_INS_A_MINUTE,
  });

  async function auditFlood(caller: Caller, call: CallRequest, refusal: Refusal): Promise<Refusal> {
    const { current } = await services.counters.hit(`flood:${caller.grant.id}`, MINUTE_MS);
    if (current <= AUDITED_FLOOD_REFUSALS_A_MINUTE) await guard.turnedAway(caller, call, refusal);
    return refusal;
  }

  async function refuseToken(
    request: FastifyRequest,
    reply: FastifyReply,
    arrival: Arrival,
    error: Unauthenticated,
  ) {
    const caller = error.principal && callerOf(error.principal, arrival.origin, request.id);
    const flood = await countFailure(request.ip, reply);
    if (flood) return caller ? auditFlood(caller, arrival.call, flood) : flood;
    if (caller) await guard.turnedAway(caller, arrival.call, error);
    reply.header("www-authenticate", challenge(settings.publicUrl, arrival.address, true));
    return error;
  }

  /** A bearer token wins. A browser's cookie counts on the API alone, and makes the face `console`. */
  function credentialOf(request: FastifyRequest, arrival: Arrival) {
    const bearer = bearerToken(request);
    if (bearer !== undefined || arrival.address.isConnector) return { token: bearer, arrival };
    const origin = { ...arrival.origin, face: "console" as const, client: undefined };
    const token = browserToken(request, settings.publicUrl, arrival.address.org);
    const address = { ...arrival.address, isByCookie: true };
    return { token, arrival: { ...arrival, address, origin } };
  }

  return async (request, reply, arrived) => {
    const { token, arrival } = credentialOf(request, arrived);
    const { address, origin, call, placeInBatch } = arrival;
    if (token === undefined) {
      reply.header("www-authenticate", challenge(settings.publicUrl, address, false));
      throw new Unauthenticated("Send a token in the Authorization header, as Bearer <token>.");
    }
    const org = authenticator.orgOf(token);
    const turn = org && !placeInBatch && turns.take(org, reply.raw);
    if (turn) await turn;
    let principal: Principal;
    let noProject: NoSuchProject | undefined;
    try {
      principal = await authenticator.authenticate(token, address);
    } catch (error) {
      if (error instanceof Unauthenticated) throw await refuseToken(request, reply, arrival, error);
      if (!(error instanceof NoSuchProject)) throw error;
      principal = error.principal;
      noProject = error;
    }
    const caller = callerOf(principal, origin, request.id);
    const meter = placeInBatch === undefined ? upcomingRead(services, caller, call) : undefined;
    const rider = meter && { meter, within: tokenLimit.aMinute };
    const hit = await services.counters.hit(`grant:${caller.grant.id}`, MINUTE_MS, rider);
    if (hit.current > tokenLimit.aMinute) {
      throw await auditFlood(caller, call, tooMany(tokenLimit, hit.ttl, reply));
    }
    caller.paidRead = meter && hit.read && { meter, count: hit.read };
    if (!noProject) return caller;
    await guard.turnedAway(caller, call, noProject);
    throw noProject;
  };
}

/** Fires when the client goes away before its answer. */
export function cancellationOf({ raw: response }: FastifyReply): Cancellation {
  const cancellation = new Cancellation();
  if (response.destroyed) cancellation.abort();
  else response.on("close", () => response.writableEnded || cancellation.abort());
  return cancellation;
}

/** The first product in a User-Agent header, such as `curl/8.5.0`. */
export function userAgent(request: FastifyRequest): string | undefined {
  return request.headers["user-agent"]?.split(" ", 1)[0];
}
