import { randomUUID } from "node:crypto";
import { faultProxy, sharedGateway, usesPostgres } from "@proctor/testkit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { connectPostgres, isOutage, isTimeout, postgresError } from "./index.ts";
import { timeLimits } from "./limits.ts";

const tenant = () => ({ orgId: randomUUID() });
const run = (db, text) => db.$client.query({ text });
const failureOf = (attempt) =>
  attempt.then(
    () => "none",
    (error) => error,
  );
const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

async function throughProxy(limits = {}) {
  const gateway = await sharedGateway();
  const proxy = await faultProxy(gateway.env.DATABASE_URL);
  const database = connectPostgres(proxy.url, { ...timeLimits, ...limits });
  onTestFinished(async () => {
    proxy.close();
    await database.close();
  });
  await run(database.system, "select");
  return { proxy, database, direct: gateway.database };
}

/** Holds a lock in an open transaction until `release`. */
async function holdLock(database) {
  const take = `select pg_advisory_xact_lock(hashtext('${randomUUID()}'))`;
  let release, ended;
  await new Promise((taken) => {
    ended = failureOf(
      database.transaction(tenant(), async (db) => {
        await run(db, take);
        await new Promise((resolve) => taken((release = resolve)));
      }),
    );
  });
  return { take, release, ended };
}

describe.runIf(usesPostgres)("on Postgres", () => {
  test("a silent server fails every caller, queued ones too, and is used again once it answers", async () => {
    const { proxy, database } = await throughProxy({ tick: 100 });
    const reader = database.reader(tenant());
    proxy.stall();
    const calls = Array.from({ length: 100 }, () => failureOf(run(reader, "select")));
    expect((await Promise.all(calls)).filter(isOutage)).toHaveLength(100);
    proxy.resume();
    await eventually(() => run(reader, "select"));
  });

  test("a connection that died unnoticed is dropped, with the idle ones beside it", async () => {
    const { proxy, database } = await throughProxy({ tick: 100 });
    await Promise.all([1, 2, 3].map(() => run(database.system, "select")));
    proxy.strand();
    expect(isOutage(await failureOf(run(database.system, "select")))).toBe(true);
    await eventually(() => expect(database.pool.totalCount).toBe(0));
    await run(database.system, "select");
  });

  test("a statement that is only slow is left to finish", async () => {
    const { database } = await throughProxy({ tick: 150 });
    const slow = database.transaction(tenant(), (db) => run(db, "select 1 as one, pg_sleep(2)"));
    expect((await slow).rows).toMatchObject([{ one: 1 }]);
  });

  test("a read past its time limit is cancelled, unless it was given longer", async () => {
    const { database } = await throughProxy({ read: 50 });
    const error = await failureOf(run(database.reader(tenant()), "select pg_sleep(60)"));
    expect(postgresError(error).code).toBe("57014");
    await run(database.reader(tenant(), 60_000), "select pg_sleep(0.1)");
  });

  test("a frozen process loses its locks, and its transaction", async () => {
    const { database, direct } = await throughProxy({ idleTransaction: 500 });
    const { take, release, ended } = await holdLock(database);
    await direct.transaction(tenant(), (db) => run(db, take));
    release();
    expect(isOutage(await ended)).toBe(true);
  });

  test("a write gives up on a lock that is held too long", async () => {
    const { database, direct } = await throughProxy({ lock: 50 });
    const { take, release } = await holdLock(direct);
    const error = await failureOf(database.transaction(tenant(), (db) => run(db, take)));
    release();
    expect([postgresError(error).code, isOutage(error), isTimeout(error)]).toEqual([
      "55P03",
      true,
      true,
    ]);
  });

  test("one org's stuck statements leave connections for the others, and all finish later", async () => {
    const { database, direct } = await throughProxy();
    const { take, release, ended } = await holdLock(direct);
    const greedy = database.reader(tenant());
    let finished = 0;
    const flood = Array.from({ length: 50 }, () => run(greedy, take).then(() => finished++));
    await run(database.reader(tenant()), "select");
    await run(database.system, "select");
    expect(finished).toBe(0);
    release();
    await Promise.all([ended, ...flood]);
  });
});
