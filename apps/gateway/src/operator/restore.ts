import { Refusal, type Db } from "@proctor/contract";
import { statement } from "@proctor/db";
import { orgs } from "@proctor/db/identity";
import { auditOperator } from "@proctor/identity";
import pg from "pg";
import type { Core } from "../core.ts";
import { readArchive } from "./archive.ts";
import { backupHeader } from "./backup.ts";
import { openAuditedVault } from "./open-vault.ts";
import { rewindFor } from "./rewind.ts";
import { listTables, run, settleForFile, type Table } from "./tables.ts";

const BATCH_CHARACTERS = 4_000_000;

interface Suspension {
  off: string;
  on: string;
}

// All within an owner's rights, so that no superuser is needed. Adding a key back checks every row.
const keysAndTriggers = statement<Suspension>(`
  select format('alter table %s drop constraint %I', conrelid::regclass, conname) as off,
    format('alter table %s add constraint %I %s', conrelid::regclass, conname,
      pg_get_constraintdef(oid)) as on
  from pg_constraint where contype = 'f' and connamespace = 'public'::regnamespace
  union
  select format('alter table %s disable trigger user', tgrelid::regclass),
    format('alter table %s enable trigger user', tgrelid::regclass)
  from pg_trigger join pg_class on pg_class.oid = tgrelid
  where not tgisinternal and relnamespace = 'public'::regnamespace`);

const sequenceResets = statement<{ reset: string }>(`
  select format('select setval(pg_get_serial_sequence(%L, %L), max(%I)) from %I',
    table_name, column_name, column_name, table_name) as reset
  from information_schema.columns
  where table_schema = 'public' and (is_identity = 'YES' or column_default like 'nextval%')`);

async function insert(db: Db, { name, columns }: Table, rows: string[]): Promise<void> {
  const list = columns.map(pg.escapeIdentifier).join(", ");
  const source = `select ${list} from unnest($1::${name}[])`;
  await run(db, `insert into ${name} (${list}) overriding system value ${source}`, rows);
}

/** The number of rows, or nothing if the lines are not a whole backup. */
async function load(db: Db, tables: Table[], lines: AsyncIterable<unknown>) {
  let table: Table | undefined;
  let batch: string[] = [];
  let characters = 0;
  let rows = 0;
  let promised: number | undefined;
  for await (const line of lines) {
    const isRow = typeof line === "string";
    if (table && batch.length > 0 && (!isRow || characters > BATCH_CHARACTERS)) {
      await insert(db, table, batch);
      rows += batch.length;
      [batch, characters] = [[], 0];
    }
    if (isRow) {
      if (!table) return undefined;
      batch.push(line);
      characters += line.length;
    } else {
      const marker = Object(line) as { table?: string; rows?: number };
      table = tables.find(({ name }) => name === marker.table);
      if (table) await run(db, `truncate ${table.name}`);
      promised = marker.rows;
    }
  }
  return rows === promised ? rows : undefined;
}

/**
 * Into a database with no org, embedded or Postgres, from this version or an earlier one. All of it
 * is restored, or none.
 */
export async function restore({ database, secrets, services }: Core, file: string) {
  const lines = readArchive(file);
  const { data: header } = backupHeader.safeParse((await lines.next()).value);
  if (!header) throw new Refusal("invalid_input", `${file} is not a Proctor backup.`);

  const fill = async (db: Db) => {
    await settleForFile(db);
    await run(db, "lock table orgs");
    if ((await db.$count(orgs)) > 0) {
      throw new Refusal("duplicate", "This database has orgs. Restore into an empty one.");
    }
    const laterMigrations = await rewindFor(db, header);
    const [tables, suspended] = [await listTables(db), await keysAndTriggers(db)];
    for (const { off } of suspended) await run(db, off);
    const rows = await load(db, tables, lines);
    if (rows === undefined) throw new Refusal("invalid_input", `${file} is not a whole backup.`);
    for (const { name } of tables) await run(db, `analyze ${name}`);
    for (const { on } of suspended) await run(db, on);
    for (const { reset } of await sequenceResets(db)) await run(db, reset);
    for (const text of laterMigrations) await run(db, text);
    // These come after the triggers are back, which queue an event for sealing.
    const now = services.clock();
    await auditOperator(db, { tool: "restore", details: { backupTime: header.time } }, now);
    // Throws if this is not the secret that the backup needs.
    await openAuditedVault(db, secrets, now);
    return { time: header.time, rows };
  };
  return database.systemTransaction(fill).finally(() => lines.return(undefined));
}
