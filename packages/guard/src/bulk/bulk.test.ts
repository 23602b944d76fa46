import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { getPriority } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { isTimeout, postgresError, statement } from "@proctor/db";
import { projects } from "@proctor/db/identity";
import { packageRoot } from "@proctor/gateway";
import { newTenant, usesPostgres } from "@proctor/testkit";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { bundle } from "../../../../scripts/bundle.js";
import { BulkProcess } from "./bulk-process.ts";

let bulk, folder, tenant, db;

const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });
const failureOf = (attempt) =>
  attempt.then(
    () => "none",
    (error) => error,
  );
const isAlive = (pid) => expect(() => process.kill(pid, 0));

beforeAll(async () => {
  // Beside the packages that it imports.
  folder = mkdtempSync(join(packageRoot, "node_modules/.bulk-test-"));
  await bundle([join(import.meta.dirname, "test-tasks.js")], folder);
  writeFileSync(join(folder, "package.json"), '{"type": "module"}');
  bulk = new BulkProcess(join(folder, "test-tasks.js"));
  tenant = await newTenant();
  await tenant.sibling();
  db = tenant.gateway.database.reader({ orgId: tenant.org.id, projectId: tenant.project.id });
});

afterAll(() => {
  bulk.close();
  rmSync(folder, { recursive: true });
});

test("a task gets the rows that the gateway would, whichever of them asks first", async () => {
  const query = `select $1::timestamptz as time, $2::bytea as bytes, $3::text[] as texts,
    $4::jsonb as json, 2 ^ 40 as float, 1::bigint as big, null as nothing, false as "no"`;
  const values = [new Date(5), Buffer.from([0, 255]), ['a"\\', "é", null], { a: [1] }];
  await tenant.transaction(async (db) => {
    const relayed = () => bulk.run("query", { db }, { text: query, values });
    const first = await relayed();
    expect(first).toMatchObject([{ time: values[0], bytes: values[1], texts: values[2] }]);
    expect(await statement(query)(db, ...values)).toEqual(first);
    expect(await relayed()).toEqual(first);
  });
  expect(await bulk.run("projects", { db })).toEqual(await db.select().from(projects));
});

test("a task has its caller's tenant and rights, and none of the gateway's settings", async () => {
  const other = await newTenant();
  const theirs = other.gateway.database.reader({ orgId: other.org.id });
  const asked = { text: "select key from orgs" };
  expect(
    await Promise.all([db, theirs].map((handle) => bulk.run("query", { db: handle }, asked))),
  ).toEqual([[{ key: tenant.org.key }], [{ key: other.org.key }]]);
  const write = bulk.run("query", { db }, { text: "update orgs set name = 'Mine'" });
  expect(postgresError(await failureOf(write)).message).toContain("read-only");

  const { settings, pid } = await bulk.run("process", { db });
  expect(settings.filter((name) => /PROCTOR|DATABASE|REDIS|HOME/.test(name))).toEqual([]);
  expect(getPriority(pid)).toBeGreaterThanOrEqual(10);
});

test("progress, changes and closing statements arrive, and go back with the transaction", async () => {
  const version = async () => (await statement("select version from orgs")(db))[0].version;
  const [before, now, heard] = [await version(), new Date(7), []];
  const hear = (news) => void heard.push(news);
  const report = (db) => bulk.run("report", { db, now, progress: hear, changed: hear });
  await failureOf(tenant.transaction((db) => report(db).then(() => Promise.reject(new Error()))));
  expect(heard).toEqual([{ done: 1 }, { kind: "case", key: "TC-1" }]);
  expect(await version()).toBe(before);
  expect(await tenant.transaction(report)).toEqual(now);
  expect(await version()).toBe(before + 1);
});

test("a refusal stays a refusal, and a faulty task fails alone", async () => {
  const { pid } = await bulk.run("process", { db });
  await expect(bulk.run("refuse", { db })).rejects.toMatchObject({
    name: "Refusal",
    code: "version_conflict",
    details: { currentVersion: 2 },
  });
  await expect(bulk.run("missing", { db })).rejects.toThrow("no task named missing");
  await expect(bulk.run("uncopiable", { db })).rejects.toThrow("cloned");
  await expect(bulk.run("pause", { db }, () => {})).rejects.toThrow("cloned");
  expect(await bulk.run("process", { db })).toMatchObject({ pid });
});

test.each([true, false])("a task hears of a cancellation (before it starts: %s)", async (early) => {
  const caller = new AbortController();
  if (early) caller.abort();
  const context = { db, signal: () => caller.signal, progress: () => caller.abort() };
  expect(await bulk.run("untilCancelled", context)).toBe("cancelled");
});

test("a stream arrives whole, fails if it breaks off, and is dropped when its reader leaves", async () => {
  const lines = (await text(await bulk.run("lines", { db }, { count: 30_000 }))).split("\n");
  expect([lines.length, lines.at(-2)]).toEqual([30_001, "é 29999"]);
  const broken = await bulk.run("lines", { db }, { count: 30_000, fails: true });
  await expect(text(broken)).rejects.toThrow("No more lines");

  const endless = await bulk.run("lines", { db }, { count: Infinity });
  expect(await bulk.run("process", { db })).toMatchObject({ streamsOpen: 1 });
  endless.destroy();
  await eventually(async () => expect((await bulk.run("process", { db })).streamsOpen).toBe(0));
});

test("it outlasts a signal to stop; when it is killed its tasks fail, and another starts", async () => {
  const { pid } = await bulk.run("process", { db });
  process.kill(pid, "SIGTERM");
  const stream = await bulk.run("lines", { db }, { count: Infinity });
  const waiting = failureOf(bulk.run("pause", { db }, 600_000));
  process.kill(pid, "SIGKILL");
  expect((await waiting).message).toBe("The bulk process ended with SIGKILL");
  await expect(text(stream)).rejects.toThrow();
  expect((await bulk.run("process", { db })).pid).not.toBe(pid);
});

test("it ends after a minute without a task", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout"], shouldAdvanceTime: true });
  const { pid } = await bulk.run("process", { db }).finally(() => {
    vi.advanceTimersByTime(60_000);
    vi.useRealTimers();
  });
  await eventually(() => isAlive(pid).toThrow("ESRCH"));
});

test.runIf(usesPostgres)("a timeout stays a timeout, and a long silence is none", async () => {
  const within = (limit, name, input) =>
    tenant.transaction(async (db) => {
      await db.$client.query({ text: `set local ${limit}` });
      return bulk.run(name, { db }, input);
    });
  const slow = within("statement_timeout = 50", "query", { text: "select pg_sleep(5)" });
  expect(isTimeout(await failureOf(slow))).toBe(true);
  await within("idle_in_transaction_session_timeout = 4000", "pause", 4_500);
});
