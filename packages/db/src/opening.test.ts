import { expect, test } from "vitest";
import { behindOpening } from "./opening.ts";

function opening() {
  const sent = [];
  const connection = { query: async ({ text }) => void sent.push(text) };
  let succeed, fail;
  const opened = new Promise((...settle) => ([succeed, fail] = settle));
  const handle = behindOpening(connection, opened);
  return { sent, succeed, fail, send: (text) => handle.query({ text }) };
}

const statements = ["select 1", "with gone as (delete from cases) select 2", "select 3"];

test("only reads leave before the transaction is open, and the order is kept", async () => {
  const { sent, succeed, send } = opening();
  const answers = Promise.all(statements.map(send));
  expect(sent).toEqual(["select 1"]);

  succeed();
  await answers;
  await send("delete from suites");
  expect(sent).toEqual([...statements, "delete from suites"]);
});

test("if the opening fails, no write is sent and no read is answered", async () => {
  const { sent, fail, send } = opening();
  const answers = Promise.allSettled(statements.map(send));
  fail(new Error("Cancelled"));

  expect((await answers).map(({ reason }) => reason?.message)).toEqual(Array(3).fill("Cancelled"));
  await expect(send("delete from suites")).rejects.toThrow("Cancelled");
  expect(sent).toEqual(["select 1"]);
});
