import type { Insert, Queryable, Transaction } from "@proctor/contract";
import { named, statement } from "./statement.ts";

/** An insert that travels with the COMMIT, in one statement with the transaction's others. */
export function closingInsert<Values extends unknown[]>(text: string) {
  const insert: Insert = named(text);
  return (db: Transaction, ...values: Values): void => db.insertWithCommit(insert, values);
}

type Part = [insert: Insert, values: unknown[]];

/** Few combinations occur, and each is planned once. */
const combined = new Map<string, ReturnType<typeof statement>>();

function combine(parts: Part[]) {
  let offset = 0;
  const clauses = parts.map(([{ text }, values], place) => {
    const renumbered = text.replace(/\$(\d+)/g, (_, number) => `$${Number(number) + offset}`);
    offset += values.length;
    return `insert${place} as (${renumbered})`;
  });
  return statement(`with ${clauses.join(", ")} select`);
}

function send(db: { $client: Queryable }, parts: Part[]): Promise<unknown> {
  const key = parts.map(([{ name }]) => name).join();
  let combination = combined.get(key);
  if (!combination) combined.set(key, (combination = combine(parts)));
  return combination(db, ...parts.flatMap(([, values]) => values));
}

/** A repeated insert starts another statement, so that the combinations stay few. */
export function sendTogether(db: { $client: Queryable }, parts: Part[]): Promise<unknown> {
  const groups: Part[][] = [];
  for (const part of parts) {
    const last = groups.at(-1);
    if (last?.every(([insert]) => insert !== part[0])) last.push(part);
    else groups.push([part]);
  }
  return Promise.all(groups.map((group) => send(db, group)));
}
