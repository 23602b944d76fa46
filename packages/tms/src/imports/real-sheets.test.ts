import { exportRecords, importRecords, newTenant, upload } from "@proctor/testkit";
import { expect, test } from "vitest";

async function setUp() {
  const { lead } = await newTenant();
  const send = async (name, ...rows) => ({ uploads: [await upload(lead, name, rows.join("\n"))] });
  return {
    lead,
    send,
    async importRows(name, ...rows) {
      const report = await lead.call("import_cases", await send(name, ...rows));
      return [report.created, report.updated, report.unchanged];
    },
    actions: async () => (await exportRecords(lead)).map(({ steps }) => steps[0].action),
  };
}

test("a sheet with fewer columns changes only what it has columns for", async () => {
  const { lead, importRows } = await setUp();
  const whole = {
    id: "C1",
    title: "Pay",
    suite: "Cart",
    preconditions: "Signed in",
    steps: [{ action: "Pay", expected: "A receipt", data: "Visa" }],
    priority: "low",
    tags: ["smoke"],
    fields: { Owner: "QA", Team: "Web" },
  };
  await importRecords(lead, [whole]);
  const narrow = ["ID,Title,Priority,owner", "C1,Pay,high,"];
  expect(await importRows("a.csv", ...narrow)).toEqual([0, 1, 0]);
  const changed = { ...whole, priority: "high", fields: { Team: "Web" } };
  expect(await exportRecords(lead)).toEqual([changed]);
  expect(await importRows("a.csv", ...narrow)).toEqual([0, 0, 1]);

  await importRows("b.csv", "ID,Title,Steps,Tags", "C1,Pay,Sign in,", ",,Pay,");
  expect(await exportRecords(lead)).toEqual([
    { ...changed, tags: undefined, steps: [{ action: "Sign in", expected: "" }, ...whole.steps] },
  ]);
});

test.each([
  ["no ids", "Title,Steps,Expected", ""],
  ["ids that count from 1", "ID,Title,Steps,Expected", "TC_001,"],
  ["an outline's numbers", "ID,Title,Steps,Expected", "1.1,"],
])("two sheets with %s and one title do not overwrite each other", async (_, header, id) => {
  const { importRows, actions } = await setUp();
  await importRows("login.csv", header, `${id}The page loads,Open the login,A form`);
  await importRows("cart.csv", header, `${id}The page loads,Open the cart,A list`);
  expect(await actions()).toEqual(["Open the login", "Open the cart"]);

  await importRows("cart.csv", header, `${id}The page loads,Open the basket,A table`);
  await importRows("login (2).csv", header, `${id}The page loads,Open /login,A form`);
  expect(await actions()).toEqual(["Open /login", "Open the basket"]);
});

test("a sheet whose rows were numbered again is refused, and can be matched by title", async () => {
  const { lead, send, importRows, actions } = await setUp();
  const header = "ID,Title,Steps,Expected";
  await importRows("a.csv", header, "1,Add,Add one,One", "2,Pay,Pay it,Paid");
  const rows = [header, "1,Add,Add one,One", "2,Empty,Empty it,None", "3,Pay,Pay it,Paid"];
  expect((await lead.refusal("import_cases", await send("a.csv", ...rows))).message).toMatch(
    /^a\.csv, line 4: .*TC-2.*ignore/,
  );
  await lead.call("import_cases", { ...(await send("a.csv", ...rows)), mapping: { ID: "ignore" } });
  expect(await actions()).toEqual(["Add one", "Pay it", "Empty it"]);
});

const STEPS = "ID,Title,Steps,Expected";
const rowsOf = (prefix, ...rows) => rows.map((row, place) => `${prefix}${place + 1},${row}`);
const [add, pay, leave] = ["Add,Add one,One", "Pay,Pay it,Paid", "Leave,Sign out,Gone"];

test.each([
  ["the last but one is deleted", "", [add, pay, leave], [STEPS, ...rowsOf("", add, leave)]],
  ["the first of two is deleted", "", [add, pay], [STEPS, ...rowsOf("", pay)]],
  ["the moved row is edited too", "", [add, pay], [STEPS, ...rowsOf("", "Pay,Pay now,Paid")]],
  ["titles are alike", "", ["Pay,By card,A", "Pay,By cash,B"], [STEPS, "1,Pay,By cash,B"]],
  ["the steps are left out", "", [add, pay, leave], ["ID,Title", "1,Pay", "2,Leave"]],
  ["ids have a prefix", "CART-", [add, pay, leave], [STEPS, ...rowsOf("CART-", add, leave)]],
])("renumbered rows are refused when %s", async (_, prefix, before, after) => {
  const { lead, send, importRows } = await setUp();
  await importRows("a.csv", STEPS, ...rowsOf(prefix, ...before));
  const stored = await exportRecords(lead);
  expect((await lead.refusal("import_cases", await send("a.csv", ...after))).message).toMatch(
    /^a\.csv, line \d: This is TC-[23].*ignore/,
  );
  expect(await exportRecords(lead)).toEqual(stored);
});

test("rows that keep their ids can be rewritten, dropped, or have their titles swapped", async () => {
  const { importRows } = await setUp();
  await importRows("a.csv", STEPS, ...rowsOf("", add, pay, leave));
  const swapped = rowsOf("", "Pay,Add one,One", "Add,Pay it,Paid");
  expect(await importRows("a.csv", STEPS, ...swapped)).toEqual([0, 2, 0]);
  expect(await importRows("a.csv", STEPS, "2,Empty,Empty it,None")).toEqual([0, 1, 0]);
});
