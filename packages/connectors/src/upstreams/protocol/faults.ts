import { OutboundError } from "../../outbound/errors.ts";

export type FaultKind =
  | "not_allowed"
  | "unreachable"
  | "unauthorized"
  /** The credentials may be good, and only lack a right. */
  | "forbidden"
  /** The server no longer knows the connection, as after a restart. */
  | "session_lost"
  | "timeout"
  | "cancelled"
  | "too_large"
  | "broken";

/** Something went wrong between Proctor and an upstream. The message holds none of the server's words. */
export class UpstreamFault extends Error {
  constructor(
    readonly kind: FaultKind,
    message: string,
    /** Whether the server may have acted on the request. */
    readonly mayHaveRun = false,
    readonly status?: number,
  ) {
    super(message);
  }
}

const BUSY_STATUSES = [408, 409, 423, 429, 502, 503, 504];

/** The server gave an error in place of an answer, and not one that says to try again later. */
export const isTurnedAway = (error: unknown) =>
  error instanceof UpstreamFault &&
  ["broken", "unauthorized", "forbidden"].includes(error.kind) &&
  !BUSY_STATUSES.includes(error.status ?? 0);

export function asUpstreamFault(error: unknown, { followsSent = false } = {}): unknown {
  if (!(error instanceof OutboundError)) return error;
  const kind = error.fault === "refused" ? "not_allowed" : error.fault;
  return new UpstreamFault(kind, error.message, error.wasSent || followsSent);
}
