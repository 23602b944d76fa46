import type { OutboundResponse } from "./outbound.ts";

const DAY_MS = 86_400_000;

/** The wait that an answer asks for, as seconds or as a date, up to a day. */
export function retryAfterMs({ headers }: OutboundResponse): number | undefined {
  const asked = String(headers["retry-after"]);
  // A date is on the other side's clock, which its `Date` header shows.
  const waitMs = Number.isNaN(Number(asked))
    ? Date.parse(asked) - Date.parse(String(headers.date))
    : Number(asked) * 1_000;
  return waitMs >= 0 ? Math.min(waitMs, DAY_MS) : undefined;
}
