import { createHash } from "node:crypto";
import type { Queryable } from "@proctor/contract";

/** The name follows from the text, so that equal statements are prepared once. */
export function named(text: string) {
  return { name: createHash("sha256").update(text).digest("base64url").slice(0, 20), text };
}

/**
 * SQL that each connection plans once. For hot paths, where building a query with Drizzle costs
 * more than running it. The statement is sent before the returned function first yields.
 */
export function statement<Row, Values extends unknown[] = unknown[]>(text: string) {
  const { name } = named(text);
  return async (db: { $client: Queryable }, ...values: Values): Promise<Row[]> => {
    const result = await db.$client.query({ name, text, values });
    return result.rows as Row[];
  };
}

/** For a statement that always gives one row. */
export function onlyRow<Row>(rows: Row[]): Row {
  const [row] = rows;
  if (row === undefined) throw new Error("A statement that must return a row returned none");
  return row;
}
