import type { QueryConfig } from "pg";
import { named } from "./statement.ts";

export type Settings = Record<string, string>;

export const BEGIN = named("begin");
export const BEGIN_READING = named("begin read only");
export const COMMIT = named("commit");

const setters = new Map<string, QueryConfig>();

/** Local settings end with the transaction, so a pooler in transaction mode is safe. */
export function setLocally(settings: Settings): QueryConfig {
  const names = Object.keys(settings);
  let setter = setters.get(names.join());
  if (!setter) {
    const calls = names.map((name, place) => `set_config('${name}', $${place + 1}, true)`);
    // As a condition that never holds, so that no row comes back.
    setters.set(names.join(), (setter = named(`select where num_nulls(${calls.join(", ")}) > 0`)));
  }
  return { name: setter.name, text: setter.text, values: Object.values(settings) };
}
