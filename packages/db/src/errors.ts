import pg from "pg";

/** The database could not be reached. After a write, whether it committed is not known. */
export class DatabaseUnavailable extends Error {
  constructor(cause: unknown) {
    super("The database is not answering", { cause });
  }
}

/** The server's own error, from under Drizzle's wrapper. */
export function postgresError(error: unknown): pg.DatabaseError | undefined {
  if (error instanceof pg.DatabaseError) return error;
  return error instanceof Error ? postgresError(error.cause) : undefined;
}

/** SQLSTATEs: connection failure, out of resources, a lock or statement out of time, system error. */
const OUTAGE = /^(08|53|55P03|57|58)/;

export function isOutage(error: unknown): boolean {
  if (error instanceof DatabaseUnavailable) return true;
  if (error instanceof pg.DatabaseError) return OUTAGE.test(error.code ?? "");
  return error instanceof Error && isOutage(error.cause);
}

/** The server answered, to say that a statement or its wait for a lock ran out of time. */
export function isTimeout(error: unknown): boolean {
  const code = postgresError(error)?.code;
  return code === "57014" || code === "55P03";
}

export function isDeadlock(error: unknown): boolean {
  return postgresError(error)?.code === "40P01";
}
