import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { backUp, deleteOrg, exportOrg, openCore, readSettings, restore } from "@proctor/gateway";
import { WrongSecret } from "@proctor/guard";
import { seedSampleProject } from "@proctor/tms";
import {
  importRecords,
  newTenant,
  parseJsonLines,
  runProctor,
  scratchFolder,
  startTestGateway,
  throwawayStores,
} from "@proctor/testkit";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { ownedBy } from "./org-rows.ts";
import { listTables, run } from "./tables.ts";

const AWKWARD = 'a "quote", a \\, (parens), \u2028, 😀 and\nlines';
const PROCTOR_SECRET = "the secret of the embedded install";
const folder = scratchFolder();
const file = join(folder, "backup.gz");
let source, tenant, agent, neighbour, backedUp;

async function filledTenant() {
  const filled = await newTenant(source);
  const { lead } = filled;
  const author = { personId: lead.person.id, via: "person", sessionId: null };
  await filled.transaction((db) => seedSampleProject({ db, author, now: new Date() }));
  const steps = [{ action: AWKWARD, expected: "Shown" }];
  await importRecords(lead, [{ id: "ODD-1", suite: "Odd", title: "Awkward text", steps }]);
  const reporter = await filled.agent();
  const { key } = await reporter.call("create_run", { title: "Run", cases: ["ODD-1"] });
  await reporter.call("report_result", { run: key, case: "ODD-1", status: "failed", notes: "No" });
  await lead.call("add_webhook", { name: "Hook", url: "https://hooks.example.com/in" });
  await lead.call("verify_audit", {});
  return [filled, reporter];
}

/** Every row of every table in any schema of ours, as text. */
async function contents({ database: { system } }) {
  const tables = await run(
    system,
    `select format('%I.%I', schemaname, tablename) as name from pg_tables
     where schemaname = 'public' or tablename in ('job', 'archive')`,
  );
  const all = {};
  for (const { name } of tables) {
    const rows = await run(system, `select t.* from ${name} t`);
    all[name] = rows.map((row) => JSON.stringify(row)).sort();
  }
  return all;
}

const without = (tables, isLeftOut) =>
  Object.fromEntries(
    Object.entries(tables).map(([name, rows]) => [name, rows.filter((row) => !isLeftOut(row))]),
  );

async function operatorActs(admin) {
  const { events } = await admin.call("search_audit", { person: "operator" });
  expect(JSON.stringify(events)).not.toContain(folder);
  return events.map(({ tool }) => tool);
}

beforeAll(async () => {
  source = await startTestGateway({ PROCTOR_DATA_DIR: scratchFolder(), PROCTOR_SECRET });
  [tenant, agent] = await filledTenant();
  [neighbour] = await filledTenant();
  await source.services.audit.flush();
  await backUp(source, file);
  backedUp = await contents(source);
}, 120_000);

afterAll(() => source.close());

it("restores an embedded install exactly, to Postgres if there is one, or not at all", async () => {
  const env = { ...(await throwawayStores()), PROCTOR_SECRET, PROCTOR_URL: source.url };
  const target = await openCore(readSettings(env));
  const lines = gunzipSync(readFileSync(file)).toString().split("\n");
  const damaged = [
    [readFileSync(file).subarray(0, -20), /unexpected end of file/],
    [gzipSync(lines.join("\n").replace(/\n"[^\n]*/, "")), /not a whole backup/],
    [gzipSync(lines.join("\n").replace(/"migration":"./, '"migration":"x')), /newer Proctor/],
    [gzipSync("hello"), /not a Proctor backup/],
  ];
  for (const [bytes, message] of damaged) {
    writeFileSync(join(folder, "damaged"), bytes);
    await expect(restore(target, join(folder, "damaged"))).rejects.toThrow(message);
  }
  await expect(restore(target, join(folder, "absent"))).rejects.toThrow(/no such file/);
  const secrets = { secret: "another secret" };
  await expect(restore({ ...target, secrets }, file)).rejects.toThrow(WrongSecret);

  await restore(target, file);
  const restoredRows = await contents(target);
  const added = restoredRows["public.audit_events"].filter((row) => row.includes('"restore"'));
  expect(added).toHaveLength(2);
  const isAdded = (row) => added.some((event) => row.includes(JSON.parse(event).id));
  expect(without(restoredRows, isAdded)).toEqual(backedUp);
  await expect(restore(target, file)).rejects.toThrow(/has orgs/);
  await target.close();

  const restored = await startTestGateway(env);
  onTestFinished(restored.close);
  const [lead, reporter] = [tenant.lead, agent].map((actor) => actor.at({ url: restored.url }));
  expect((await reporter.call("get_case", { key: "ODD-1" })).steps[0].action).toBe(AWKWARD);
  await reporter.call("create_run", { title: "After", cases: ["ODD-1"] });
  expect(await lead.call("verify_audit", {})).toMatchObject({ ok: true, problems: [] });
  expect(await operatorActs(lead)).toEqual(["restore", "backup"]);
  await expect(run(restored.database.system, "delete from audit_events")).rejects.toThrow(/never/);
}, 120_000);

it("keeps a backup private, and never writes over one", async () => {
  if (process.platform !== "win32") expect(statSync(file).mode & 0o777).toBe(0o600);
  await expect(backUp(source, file)).rejects.toThrow(/exists/);
  await expect(backUp(source, join(folder, "absent", "b.gz"))).rejects.toThrow(/no such file/);
  expect(await operatorActs(neighbour.lead)).toEqual(["backup"]);
});

it("exports all of one org, none of another, and no credential", async () => {
  const tables = await listTables(source.database.system);
  const nobodys = tables.filter((table) => !ownedBy("", table)).map(({ name }) => name);
  expect(nobodys).toEqual(["job_schedules", "keyring", "pgboss.job", "signing_keys"]);

  const exported = join(folder, "org.gz");
  const { rows } = await exportOrg(source, { org: tenant.org.key, file: exported });
  const text = gunzipSync(readFileSync(exported)).toString();
  expect(rows).toMatchObject({ orgs: 1, webhooks: 1, cases: backedUp["public.cases"].length / 2 });
  expect(parseJsonLines(text)).toHaveLength(Object.values(rows).reduce((a, b) => a + b, 1));
  expect(text).not.toMatch(new RegExp(`${neighbour.org.id}|${neighbour.project.id}|sealed_|"eyJ`));
  expect(await operatorActs(tenant.lead)).toEqual(["export_org", "backup"]);
  expect(await operatorActs(neighbour.lead)).toEqual(["backup"]);
});

it("deletes an org from every table, and leaves its neighbour's rows alone", async () => {
  const { org, project, lead } = tenant;
  await lead.call("create_suite", { path: "Not yet sealed" });
  await source.services.audit.flush();
  const before = await contents(source);
  const caller = await source.authenticator.authenticate(lead.token, { org: org.key });
  await deleteOrg(source, org.key);
  expect((await agent.post("list_runs")).status).toBe(401);
  expect(await source.witness.recall(org.id)).toBeUndefined();

  const isOurs = (row) => row.includes(org.id) || row.includes(project.id);
  const others = without(before, isOurs);
  expect(await contents(source)).toEqual(others);

  const late = { name: "list_projects", input: {} };
  await source.guard.call({ ...caller, face: "api", ip: "127.0.0.1" }, late);
  await source.services.audit.flush();
  await source.jobs.run("remove_orphaned_events");
  expect(await contents(source)).toEqual(others);
  expect(await neighbour.lead.call("verify_audit", {})).toMatchObject({ ok: true });
});

it("deletes from the command line only when the org is named twice", async () => {
  const refused = await runProctor(["delete-org", "--org", "acme", "--confirm", "other"]);
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("--confirm") });
});
