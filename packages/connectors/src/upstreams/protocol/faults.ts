import { OutboundError } from "../../outbound/errors.ts";

export type FaultKind =
  | "not_allowed"
  | "unreachable"
  | "unauthorized"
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
  ) {
    super(message);
  }
}

export function asUpstreamFault(error: unknown, { followsSent = false } = {}): unknown {
  if (!(error instanceof OutboundError)) return error;
  const kind = error.fault === "refused" ? "not_allowed" : error.fault;
  return new UpstreamFault(kind, error.message, error.wasSent || followsSent);
}
