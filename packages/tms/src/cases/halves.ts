import type { TenantDb } from "@proctor/contract";
import { statement } from "@proctor/db";

/**
 * For a read that looks up thousands of cases' results one by one. A connection has one core to
 * work on, so the numbers up to `middle` ($1) and those above it are read on two at once.
 */
export const halves = ["<= $1", "> $1"];

/** Reads both `halves`, and gives their rows together. */
export function inHalves<Row, Values extends unknown[]>(query: (isInHalf: string) => string) {
  const reads = halves.map((isInHalf) => statement<Row>(query(isInHalf)));
  return async (db: TenantDb, middle: number, ...values: Values): Promise<Row[]> =>
    (await Promise.all(reads.map((read) => read(db, middle, ...values)))).flat();
}

/** SQL: a subquery for the `middle` of the rows that `from` gives. */
export const middleOf = (from: string) =>
  `(select coalesce(min(number) / 2 + max(number) / 2, 0) from ${from})`;
