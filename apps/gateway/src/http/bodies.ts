import { RawBytes, Refusal } from "@proctor/contract";
import { freeDeadBuffers } from "@proctor/guard";
import type { FastifyInstance } from "fastify";

export const MAX_BODY_BYTES = 4 * 1024 * 1024;

const LARGE_BODY_BYTES = 1024 * 1024;

const utf8 = new TextDecoder("utf-8", { fatal: true });

class NotJson extends Error {
  readonly statusCode = 400;
}

/** A form on another site cannot send JSON, so this is also the first wall against forged requests. */
export function acceptOnlyJson(app: FastifyInstance): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser(
    "application/json",
    { parseAs: "buffer" },
    (_request, body: Buffer, done) => {
      if (body.length >= LARGE_BODY_BYTES) freeDeadBuffers();
      let parsed: unknown;
      try {
        parsed = body.length === 0 ? undefined : JSON.parse(utf8.decode(body));
      } catch {
        return done(new NotJson("The request body is not JSON in UTF-8."));
      }
      done(null, parsed);
    },
  );
}

/** A file's piece as it is, since parsing it as base64 in JSON holds up other calls. No form can send it. */
export function acceptBytes(app: FastifyInstance): void {
  app.addContentTypeParser(
    "application/octet-stream",
    { parseAs: "buffer" },
    ({ headers }, body: Buffer, done) => {
      if (body.length >= LARGE_BODY_BYTES) freeDeadBuffers();
      let others: object;
      try {
        others = JSON.parse(decodeURIComponent(String(headers["proctor-input"]))) as object;
      } catch {
        return done(new NotJson("Proctor-Input: send the other fields as percent-encoded JSON."));
      }
      done(null, { ...others, data: new RawBytes(body) });
    },
  );
}

/** The refusal for a request that Fastify could not read, if that is what this error is. */
export function unreadable(error: unknown): Refusal | undefined {
  const { statusCode = 500 } = error as { statusCode?: number };
  if (statusCode === 413) {
    return new Refusal(
      "too_large",
      `A request may be at most ${MAX_BODY_BYTES} bytes. Send less at a time.`,
    );
  }
  if (statusCode === 415) {
    return new Refusal("invalid_input", "Content-Type: send the input as application/json.");
  }
  if (error instanceof NotJson) return new Refusal("invalid_input", error.message);
  return statusCode < 500
    ? new Refusal("invalid_input", "The request's address or a header is malformed or too long.")
    : undefined;
}
