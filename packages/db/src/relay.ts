import type { Queryable, Tenant, TenantDb } from "@proctor/contract";
import type pg from "pg";
import { prepareValue } from "pg/lib/utils.js";
import { resultFor } from "./batch.ts";
import { asTransaction, drizzleOver, type Closing } from "./handles.ts";

/** A statement from another process. That one writes the values and parses the rows. */
export type Relay = (
  config: Pick<pg.QueryConfig, "name" | "text">,
  values: unknown[],
) => Promise<Pick<pg.QueryResult, "command" | "rowCount" | "fields" | "rows">>;

const asText = { getTypeParser: () => (text: string) => text } as pg.CustomTypesConfig;

/** For the process that has the handle. */
export function relayTo(db: TenantDb): Relay {
  return async ({ name, text }, values) => {
    // A connection remembers, by a statement's name, how its rows are parsed.
    const config = { name: name && `${name} as text`, text, rowMode: "array", types: asText };
    const { command, rowCount, fields, rows } = await db.$client.query(config, values);
    return { command, rowCount, fields, rows };
  };
}

/** For the other process. It can do what the handle behind `relay` can, and no more. */
export function handleThrough(relay: Relay, tenant: Tenant, closing: Closing) {
  const query: Queryable["query"] = async (config, values = config.values ?? []) => {
    const written = values.map((value) => prepareValue(value));
    const { fields, rows, ...outcome } = await relay(
      { name: config.name, text: config.text },
      written,
    );
    const result = resultFor({ config });
    result.addFields(fields);
    return Object.assign(result, outcome, { rows: rows.map((row) => result.parseRow(row)) });
  };
  return asTransaction(drizzleOver({ query }), tenant, closing);
}
