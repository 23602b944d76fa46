import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder, throwawayStores, usesPostgres } from "@proctor/testkit";
import { expect, onTestFinished, test } from "vitest";
import { connectPostgres } from "./database.ts";
import { migrate } from "./migrate.ts";

function folderWith(migration: string) {
  const folder = scratchFolder();
  mkdirSync(join(folder, "meta"));
  const journal = { entries: [{ tag: "only", when: 1 }] };
  writeFileSync(join(folder, "meta/_journal.json"), JSON.stringify(journal));
  writeFileSync(join(folder, "only.sql"), migration);
  return folder;
}

// Of the two in a deadlock, Postgres ends the one that began to wait first.
const WRITE_ONCE_AWAITED = `do $$ begin
  while not exists (
    select from pg_locks
    where relation = 'results'::regclass and waitstart < clock_timestamp() - interval '0.2 s'
  ) loop
    perform pg_sleep(0.01);
  end loop;
  insert into events default values;
end $$; commit`;

test.runIf(usesPostgres)(
  "a migration that deadlocks with a call goes again, after it",
  async () => {
    const database = connectPostgres((await throwawayStores()).DATABASE_URL);
    onTestFinished(() => database.close());
    const { pool } = database;
    await pool.query("create table orgs (); create table results (); create table events ()");
    const call = await pool.connect();
    await call.query("begin; insert into results default values");

    const folder = folderWith(`alter table events add a int; alter table results add b int;
    create table held as select from pg_locks
    where relation = 'orgs'::regclass and pid = pg_backend_pid()`);
    const written = call.query(WRITE_ONCE_AWAITED).finally(() => call.release());
    await Promise.all([migrate(database, folder), written]);

    const { rows } = await pool.query("select a, b from events, results, held");
    expect(rows).toEqual([{ a: null, b: null }]);
  },
);
