import type { RefusalCode } from "@proctor/contract";

/** The command line or the settings are wrong: exit 2. */
export class UsageError extends Error {}

/** The server said no, or could not be reached: exit 1. */
export class Refused extends Error {
  constructor(
    readonly code: RefusalCode,
    message: string,
  ) {
    super(message);
  }
}

export function fileProblem(path: string) {
  return (error: NodeJS.ErrnoException): never => {
    throw new UsageError(`${path}: ${error.code === "ENOENT" ? "no such file" : error.message}.`);
  };
}

/** `fetch` says only that it failed, and keeps the reason in the cause. */
export const causeOf = (error: Error) =>
  (error.cause instanceof Error ? error.cause : error).message;
