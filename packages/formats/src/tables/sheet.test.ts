import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fileOf, read } from "../fixtures.ts";
import { openCases } from "../index.ts";

const header = ["Test Case ID", "Module", "Name", "Test Steps", "Expected Result", "Tags", "Owner"];
const rows = [
  [
    "L-1",
    "Login",
    'Wrong; "old" password',
    "1. Type it\n2. Send",
    "1. Dots\n2. Error",
    "a, b",
    "QA",
  ],
  ["L-2", "Login > SSO", "Café sign-in", "Pick the provider", "Its page opens", "", ""],
  ["", "", "", "Approve", "Home opens", "", ""],
];
const cases = [
  {
    id: "L-1",
    suite: "Login",
    title: 'Wrong; "old" password',
    steps: [
      { action: "Type it", expected: "Dots" },
      { action: "Send", expected: "Error" },
    ],
    tags: ["a", "b"],
    fields: { Owner: "QA" },
  },
  {
    id: "L-2",
    suite: "Login > SSO",
    title: "Café sign-in",
    steps: [
      { action: "Pick the provider", expected: "Its page opens" },
      { action: "Approve", expected: "Home opens" },
    ],
  },
];

test("a sheet gives the same cases however it was saved", async () => {
  const saving = fc.record({
    delimiter: fc.constantFrom(",", ";", "\t", "|"),
    lineEnd: fc.constantFrom("\n", "\r\n", "\r"),
    bom: fc.boolean(),
    quoted: fc.boolean(),
    upperCase: fc.boolean(),
    above: fc.subarray([["Test cases"], ["Name", "Release 4, final"], []]),
    between: fc.subarray([[], ["", "", ""]]),
    piece: fc.integer({ min: 5, max: 400 }),
  });
  await fc.assert(
    fc.asyncProperty(saving, async ({ lineEnd, upperCase, above, between, piece, ...options }) => {
      const names = header.map((name) =>
        upperCase && name !== "Owner" ? name.toUpperCase() : name,
      );
      const table = [...above, names, ...rows.flatMap((row) => [...between, row])];
      const saved = stringify(table, options).replaceAll("\n", lineEnd);
      expect((await read(fileOf(saved, piece))).cases).toEqual(cases);
    }),
    { seed: 5, numRuns: 60 },
  );
});

test("each case and each row left out is reported with its line", async () => {
  const found = await read(
    'Release 4\n\nID,Title,Steps,Owner\n1,A,"x\ny",\n,,,Total\n2,,z,\n3,B,,',
  );
  expect(found.lines).toEqual([4, 8]);
  expect(found.warnings).toEqual(['1: Left out, as it stands above the header: "Release 4".']);
  expect(found.skipped).toEqual([
    '6: The row has no title and no step: "Total".',
    "7: Case 2 has no title.",
  ]);
});

test("unknown columns are shown for mapping, and read once they are mapped", async () => {
  const sheet = "Mikä;Miten;Huom\nKirjaudu;Avaa sivu;vanha\n";
  expect((await openCases(fileOf(sheet))).columns).toEqual([
    { name: "Mikä", target: "field", samples: ["Kirjaudu"] },
    { name: "Miten", target: "field", samples: ["Avaa sivu"] },
    { name: "Huom", target: "field", samples: ["vanha"] },
  ]);
  await expect(read(sheet)).rejects.toThrow(/line 1: No column holds the title/);
  expect((await read(sheet, { mikä: "title", Miten: "action", Huom: "ignore" })).cases).toEqual([
    { title: "Kirjaudu", suite: "Imported", steps: [{ action: "Avaa sivu", expected: "" }] },
  ]);
  await expect(read(sheet, { Mika: "title" })).rejects.toThrow(/names "Mika", but the columns/);
});

test("a mapped column takes the place of the detected one, which becomes a field", async () => {
  const [only] = (await read("Title,Short\nLong,Brief", { Short: "title" })).cases;
  expect(only).toMatchObject({ title: "Brief", fields: { Title: "Long" } });
});

test.each([
  ["columns for each step", "Title,Step 1,Expected 1,Step 2,Expected 2\nT,a,b,c,d"],
  ["a title on each numbered row", "Title,Step,Action,Expected\nT,1,a,b\nT,2,c,d"],
  ["an id on each row", "ID,Title,Action,Expected\n7,T,a,b\n7,T,c,d"],
  ["a header repeated", "Title,Action,Expected\nT,a,b\nTitle,Action,Expected\n,c,d"],
])("reads steps from %s", async (_, sheet) => {
  expect((await read(sheet)).cases.map(({ steps }) => steps)).toEqual([
    [
      { action: "a", expected: "b" },
      { action: "c", expected: "d" },
    ],
  ]);
});

test("keeps steps whole, and warns, where results cannot be paired with them", async () => {
  const found = await read('Title,Steps,Expected\nT,"1. a\n2. b\n3. c","1. x\n2. y"');
  expect(found.cases[0].steps).toEqual([{ action: "1. a\n2. b\n3. c", expected: "1. x\n2. y" }]);
  expect(found.warnings).toEqual([expect.stringMatching(/^2: .*kept whole/)]);
});

test("reads quotes that were typed as text", async () => {
  const found = await read('Title,Steps\n"Save" is grey,Insert a 5" disk');
  expect(found.cases).toMatchObject([
    { title: '"Save" is grey', steps: [{ action: 'Insert a 5" disk' }] },
  ]);
});

test.each([
  ["Title,Steps\nA,b\nC,one, two", /line 3: The row has more cells/],
  ['Title,Steps\nA,"open\nB,c', /line 2: A quote .* is not closed/],
  ['Title,Steps\nA,"open\nB,"c"\nD,e', /line 2: A quote .* is not closed/],
  ["Title,Title,Steps\nA,B,c", /line 1: Both "Title" and "Title \(2\)"/],
  ["ID,Title\n1,A\n1,B", /line 3: The id "1" is also/],
  ["Title,Priority,Steps\nA,High,b\n,Low,c", /line 3: .* its "Priority" differs/],
  ["Title,Steps\nA,b\0", /line 2: "action" holds a NUL/],
])("refuses %j", async (sheet, message) => {
  await expect(read(sheet)).rejects.toThrow(message);
});

test("beside numbered steps, a description is the step's action", async () => {
  const { cases } = await read(
    "Test Name,Step Name,Description,Expected Result\nPay,Step 1,Open,A form\n,Step 2,Send,A receipt",
  );
  const steps = [
    { action: "Open", expected: "A form" },
    { action: "Send", expected: "A receipt" },
  ];
  expect(cases).toEqual([{ title: "Pay", suite: "Imported", steps }]);
});

test.each([
  ["Title,How,Expected\nPay,Send it,Paid", /^1: No column holds the steps/],
  ["Module,Title\nCart,Add\n,Pay\n,Empty", /^3: .*names no suite/],
  ["Title,Steps\nPay,Open\nPay,Send\nPay,Close", /^3: .*title of the one above/],
])("says once where a sheet may mean something else: %j", async (sheet, doubt) => {
  expect((await read(sheet)).warnings).toEqual([expect.stringMatching(doubt)]);
});

test("ids that a data frame wrote as decimals are whole again, and an outline's stay", async () => {
  const idsOf = async (rows) => (await read(`ID,Title,Steps\n${rows}`)).cases.map(({ id }) => id);
  expect(await idsOf("1.0,Add,Open\n,,Press\n2.0,Pay,Press")).toEqual(["1", "2"]);
  expect(await idsOf("1.0,Add,Open\n1.1,Pay,Press")).toEqual(["1.0", "1.1"]);
});
