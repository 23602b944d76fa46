import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connectPostgres, migrate, openEmbedded } from "@proctor/db";
import { backUp, openCore, readSettings, restore } from "@proctor/gateway";
import { WrongSecret } from "@proctor/guard";
import {
  furnish,
  newTenant,
  scratchFolder,
  startTestGateway,
  throwawayStores,
  usesPostgres,
} from "@proctor/testkit";
import { serveUpstream } from "@proctor/testkit/upstream";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { migrationsFolder } from "../package-files.ts";
import { listTables, run } from "./tables.ts";

/** The first release had this many migrations. */
const FIRST_RELEASE = 5;
const PROCTOR_SECRET = "the secret of the earlier install";
const PATH = "/mcp?key=Zq81xw0Lp";
const file = join(scratchFolder(), "earlier.gz");
let source, tenant, furniture, server, upstreamAgent;

async function firstReleaseDatabase() {
  const folder = scratchFolder();
  cpSync(migrationsFolder, folder, { recursive: true });
  const journal = join(folder, "meta/_journal.json");
  const { entries } = JSON.parse(readFileSync(journal, "utf8"));
  writeFileSync(journal, JSON.stringify({ entries: entries.slice(0, FIRST_RELEASE) }));
  const { DATABASE_URL, PROCTOR_DATA_DIR } = await throwawayStores();
  const database = DATABASE_URL
    ? connectPostgres(DATABASE_URL)
    : await openEmbedded(PROCTOR_DATA_DIR);
  await migrate(database, folder);
  // The queue's tables are not made by a migration.
  await run(database.system, "create schema pgboss; create table pgboss.job ()");
  return database;
}

const AS_THEN = { audit_unsealed: "(select org_id, unnest(ids) as id from audit_unsealed)" };

/** Fills the columns that `db` has with today's rows. */
async function copyRows(db) {
  await run(db, "set local session_replication_role = replica");
  for (const { name, columns } of await listTables(db)) {
    const query = `select json_agg(t)::text as rows from ${AS_THEN[name] ?? name} t`;
    const [{ rows }] = await run(source.database.system, query);
    const list = columns.map((column) => `"${column}"`).join();
    const given = `select ${list} from json_populate_recordset(null::${name}, $1)`;
    await run(db, `insert into ${name} (${list}) overriding system value ${given}`, rows);
  }
  await run(db, "update upstreams set url = $1", server.url + PATH);
}

const PARTS_OF_SCHEMA = `
  with ours as (select * from pg_class where relnamespace = 'public'::regnamespace)
  select concat_ws(' ', relname, relacl, relrowsecurity, pg_get_indexdef(oid)) as part from ours
  union all select concat_ws(' ', relname, attname, atttypid::regtype, attstorage, attnotnull)
    from pg_attribute join ours on ours.oid = attrelid where attnum > 0
  union all select conname || pg_get_constraintdef(oid)
    from pg_constraint where connamespace = 'public'::regnamespace
  union all select pg_get_triggerdef(oid) || tgenabled::text from pg_trigger where not tgisinternal
  union all select pg_get_functiondef(oid) from pg_proc where pronamespace = 'public'::regnamespace
  union all select policy::text from pg_policies policy
  union all select hash from drizzle.__drizzle_migrations
  order by part`;

const schemaOf = ({ database }) => run(database.system, PARTS_OF_SCHEMA);

async function emptyTarget() {
  const env = { ...(await throwawayStores()), PROCTOR_SECRET, PROCTOR_URL: source.url };
  return { env, target: await openCore(readSettings(env)) };
}

beforeAll(async () => {
  source = await startTestGateway({ PROCTOR_SECRET });
  tenant = await newTenant(source);
  furniture = await furnish(tenant);
  server = await serveUpstream(
    { where: { run: ({ request }) => `${request.url === PATH}` } },
    source,
  );
  await tenant.lead.call("add_upstream", { name: "up", url: server.url + PATH });
  const tools = [{ name: "where", tier: "read" }];
  await tenant.lead.call("approve_upstream_tools", { upstream: "up", tools });
  upstreamAgent = await tenant.agent({ scopes: ["upstream:up"] });
  await tenant.lead.call("verify_audit");

  const database = await firstReleaseDatabase();
  await database.systemTransaction(copyRows);
  await backUp({ ...source, database }, file).finally(() => database.close());
}, 120_000);

afterAll(() => Promise.all([source.close(), server.close()]));

it("restores a backup of the first release's tables and migrates it, or does nothing", async () => {
  const { env, target } = await emptyTarget();
  const { system } = target.database;
  await run(
    system,
    "create table own as select 1 as n; create function own() returns int return 1",
  );
  const upToDate = await schemaOf(target);

  // The secret is tried last, when the tables have been made again, filled and migrated.
  const secrets = { secret: "another secret" };
  await expect(restore({ ...target, secrets }, file)).rejects.toThrow(WrongSecret);
  expect(await schemaOf(target)).toEqual(upToDate);
  expect(await run(system, "select from orgs")).toEqual([]);

  await restore(target, file);
  expect(await schemaOf(target)).toEqual(upToDate);
  expect(await run(system, "select n from own")).toEqual([{ n: 1 }]);
  await target.close();

  const PROCTOR_OUTBOUND_ALLOW = new URL(server.url).host;
  const restored = await startTestGateway({ ...env, PROCTOR_OUTBOUND_ALLOW });
  onTestFinished(restored.close);
  const lead = tenant.lead.at({ url: restored.url });
  const { keys } = furniture;
  for (const [name, key] of [
    ["get_case", keys.case],
    ["get_run", keys.run],
    ["get_defect", keys.defect],
  ]) {
    expect(await lead.call(name, { key })).toEqual(await tenant.lead.call(name, { key }));
  }
  const answer = await upstreamAgent.at({ url: restored.url }).call("up_where");
  expect(JSON.stringify(answer)).toContain("true");
  expect(JSON.stringify(await lead.call("list_upstreams"))).not.toContain(PATH);
  const result = { run: keys.run, case: keys.case, status: "passed" };
  await furniture.agent.at({ url: restored.url }).call("report_result", result);
  expect(await lead.call("verify_audit")).toMatchObject({ ok: true, problems: [] });
}, 120_000);

it.runIf(usesPostgres)(
  "leaves the tables of a newer version alone",
  async () => {
    const { target } = await emptyTarget();
    onTestFinished(target.close);
    await run(
      target.database.system,
      "insert into drizzle.__drizzle_migrations (hash) values ('a')",
    );
    await expect(restore(target, file)).rejects.toThrow(/A newer Proctor has set this database up/);
  },
  120_000,
);
