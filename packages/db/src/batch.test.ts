import { newTenant, randomName } from "@proctor/testkit";
import { expect, test } from "vitest";
import { statement } from "./index.ts";
import { suites } from "./tables/cases.ts";

/** Under a name that no connection has prepared yet. */
const unprepared = (text) => statement(`${text} -- ${randomName()}`);
const outcomesOf = async (sent) =>
  (await Promise.allSettled(sent)).map(({ value, reason }) => value ?? reason.code);

test("statements sent together each get their own rows, whether prepared or not", async () => {
  const { transaction } = await newTenant();
  const twice = unprepared("select $1::int * 2 as twice");
  const series = unprepared("select n, $2::text as label from generate_series(1, $1::int) n");
  const nothing = unprepared("set local jit = off");
  const send = (db) =>
    Promise.all([
      twice(db, 1),
      nothing(db),
      series(db, 0, ""),
      db.$client.query({ text: "select 1 as script" }).then(({ rows }) => rows),
      series(db, 2, "é"),
      twice(db, 4),
    ]);

  const answers = await transaction(async (db) => [await send(db), await send(db)]);

  const labelled = [1, 2].map((n) => ({ n, label: "é" }));
  const expected = [[{ twice: 2 }], [], [], [{ script: 1 }], labelled, [{ twice: 8 }]];
  expect(answers).toEqual([expected, expected]);
});

test("a statement that failed, and one that was skipped behind it, work the next time", async () => {
  const { transaction } = await newTenant();
  const divide = unprepared("select 6 / $1::int as quotient");
  const later = unprepared("select $1::int as later");

  const seen = await transaction(async (db) => {
    await db.$client.query({ text: "savepoint before" });
    const first = await outcomesOf([later(db, 1), divide(db, 0), later(db, 2)]);
    await db.$client.query({ text: "rollback to savepoint before" });
    return [first, await outcomesOf([divide(db, 2), later(db, 3)])];
  });

  expect(seen).toEqual([
    [[{ later: 1 }], "22012", "22012"],
    [[{ quotient: 3 }], [{ later: 3 }]],
  ]);
});

test("a statement stays usable after it was prepared again in a transaction that had failed", async () => {
  const { transaction } = await newTenant();
  const one = unprepared("select 1 as one");
  const fail = statement("select 1 / 0");

  const again = await transaction(async (db) => {
    await db.$client.query({ text: "savepoint before" });
    await outcomesOf([one(db), fail(db), db.$client.query({ text: "select 2" }), one(db)]);
    await db.$client.query({ text: "rollback to savepoint before" });
    return one(db);
  });

  expect(again).toEqual([{ one: 1 }]);
});

const divide = statement("select 6 / $1::int");

test.each([
  ["in the server", (db) => divide(db, 0), "division by zero"],
  ["to be written out", (db) => divide(db, { big: 1n }), "BigInt"],
  ["to be made", (db) => divide(db, JSON.stringify(1n)), "BigInt"],
])("a closing statement that fails %s commits nothing", async (_how, send, message) => {
  const { transaction, lead } = await newTenant();
  await lead.call("create_suite", { path: "Kept" });

  const attempt = transaction(async (db) => {
    await db.delete(suites);
    db.withCommit(() => send(db));
    // This puts the COMMIT in a batch of its own.
    db.withCommit(() => db.$client.query({ text: "select 1" }));
  });

  await expect(attempt).rejects.toThrow(message);
  expect(await transaction((db) => db.$count(suites))).toBe(1);
});
