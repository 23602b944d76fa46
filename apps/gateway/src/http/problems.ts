import { STATUS_CODES } from "node:http";
import { Refusal, refusalStatus } from "@proctor/contract";
import { Failure } from "@proctor/guard";
import { Unauthenticated } from "@proctor/identity";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { unreadable } from "./bodies.ts";

function statusOf(refusal: Refusal): number {
  if (refusal instanceof Unauthenticated) return 401;
  return refusal instanceof Failure && refusal.isBug ? 500 : refusalStatus[refusal.code];
}

/** RFC 9457. */
export function problemOf(refusal: Refusal) {
  const status = statusOf(refusal);
  const { code, message: detail } = refusal;
  return { ...refusal.details, title: STATUS_CODES[status], status, code, detail };
}

export function sendProblem(reply: FastifyReply, error: unknown): FastifyReply {
  let refusal = error instanceof Refusal ? error : unreadable(error);
  if (!refusal) {
    reply.log.error({ err: error }, "failed");
    refusal = new Failure(error);
  }
  const { neededScope } = refusal.details;
  if (typeof neededScope === "string") {
    // RFC 6750.
    reply.header("www-authenticate", `Bearer error="insufficient_scope", scope="${neededScope}"`);
  }
  const problem = problemOf(refusal);
  return reply.code(problem.status).type("application/problem+json").send(problem);
}

/** For an address that the router cannot read. No hook has run for it. */
export function answerUnroutable(error: Error, request: FastifyRequest, reply: FastifyReply): void {
  sendProblem(reply.header("x-request-id", request.id), error);
}

export function answerErrorsAsProblems(app: FastifyInstance): void {
  app.setErrorHandler((error, _request, reply) => sendProblem(reply, error));
  app.setNotFoundHandler((_request, reply) =>
    sendProblem(reply, new Refusal("not_found", "Nothing is served here. See /api/openapi.json.")),
  );
}
