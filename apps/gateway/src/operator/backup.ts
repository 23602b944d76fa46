import type { Db } from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import { z } from "zod";
import type { Core } from "../core.ts";
import { version } from "../package-files.ts";
import { readOut } from "./read-out.ts";
import { linesOf, listTables } from "./tables.ts";

/**
 * A backup is this line, then for each table `{table}` and its rows, then `{rows}`. A row is
 * Postgres's own text for it, which gives every type back exactly.
 */
export const backupHeader = z.object({
  format: z.literal("proctor-backup-1"),
  version: z.string(),
  /** The version of the tables. */
  migration: z.string(),
  time: z.string(),
});

export type BackupHeader = z.infer<typeof backupHeader>;

const migrationsApplied = statement<{ hash: string }>(
  "select md5(string_agg(hash, '' order by id)) as hash from drizzle.__drizzle_migrations",
);

export const migrationOf = async (db: Db) => onlyRow(await migrationsApplied(db)).hash;

/** One consistent moment of every org, taken while other processes go on serving. */
export async function backUp(core: Core, file: string) {
  const time = core.services.clock().toISOString();
  let rows = 0;
  async function* lines(db: Db) {
    const migration = await migrationOf(db);
    const header = backupHeader.parse({ format: "proctor-backup-1", version, migration, time });
    yield [JSON.stringify(header)];
    for (const table of await listTables(db)) {
      yield [JSON.stringify({ table: table.name })];
      const query = `select to_json((whole.*)::text)::text as line from ${table.name} whole`;
      for await (const batch of linesOf(db, table, query)) {
        rows += batch.length;
        yield batch;
      }
    }
    yield [JSON.stringify({ rows })];
  }
  await readOut(core, file, { tool: "backup" }, lines);
  return { file, time, rows };
}
