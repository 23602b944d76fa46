import { createHash } from "node:crypto";
import { Refusal, type Db } from "@proctor/contract";
import { readMigrationFiles, type MigrationMeta } from "drizzle-orm/migrator";
import { migrationsFolder, version } from "../package-files.ts";
import { migrationOf, type BackupHeader } from "./backup.ts";
import { run } from "./tables.ts";

/** What `migrationOf` gives for a database that has had these. */
const fingerprint = (migrations: MigrationMeta[]) =>
  createHash("md5")
    .update(migrations.map(({ hash }) => hash).join(""))
    .digest("hex");

const statementsOf = (migrations: MigrationMeta[]) => migrations.flatMap(({ sql }) => sql);

/** By name and with no cascade, so that nothing of the operator's own goes with them. */
function dropsFor(migrations: MigrationMeta[]): string[] {
  const text = statementsOf(migrations).join("\n");
  return ["table", "function"].map((kind) => {
    const creations = new RegExp(`^create (?:or replace )?${kind} ("?\\w+"?)`, "gim");
    const names = new Set(Array.from(text.matchAll(creations), ([, name]) => name));
    return `drop ${kind} if exists ${[...names].join(", ")}`;
  });
}

/**
 * Gives a database with no org the tables that a backup was made from. Returns the statements that
 * bring them up to date again, which the same transaction must run: the record of migrations stays.
 */
export async function rewindFor(db: Db, backup: BackupHeader): Promise<string[]> {
  const current = await migrationOf(db);
  if (backup.migration === current) return [];

  const all = readMigrationFiles({ migrationsFolder });
  const last = all.findIndex((_, at) => fingerprint(all.slice(0, at + 1)) === backup.migration);
  if (last < 0) {
    throw new Refusal(
      "version_conflict",
      `This backup is from a newer Proctor (${backup.version}), with tables that this one ` +
        `(${version}) does not know. Restore it with the Proctor that made it, or a later one.`,
    );
  }
  if (current !== fingerprint(all)) {
    const remedy = "Restore with that one, or into a new database.";
    throw new Refusal("version_conflict", `A newer Proctor has set this database up. ${remedy}`);
  }
  for (const text of [...dropsFor(all), ...statementsOf(all.slice(0, last + 1))]) {
    await run(db, text);
  }
  return statementsOf(all.slice(last + 1));
}
