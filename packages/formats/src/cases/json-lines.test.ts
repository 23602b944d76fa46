import fc from "fast-check";
import { expect, test } from "vitest";
import { collect, fileOf, read } from "../fixtures.ts";
import { writeJsonLines } from "../index.ts";

const text = fc
  .oneof(fc.string({ unit: "binary" }), fc.constantFrom(" padded ", "a\r\nb", "\u2028", "\ufeff"))
  .map((value) => value.replaceAll("\0", ""));
const name = text.filter((value) => value.trim() !== "");
const record = fc.record(
  {
    title: name,
    suite: name,
    description: text,
    preconditions: text,
    steps: fc.array(
      fc.record(
        { action: text, expected: text, data: text },
        { requiredKeys: ["action", "expected"] },
      ),
    ),
    priority: text,
    tags: fc.array(text),
    requirements: fc.array(text),
    fields: fc.dictionary(name, fc.oneof(text, fc.integer(), fc.boolean(), fc.array(text))),
  },
  { requiredKeys: ["title", "suite", "steps"] },
);
const line = (extra) => JSON.stringify({ title: "T", suite: "S", steps: [], ...extra });

test("written cases read back exactly, wherever the bytes are cut", async () => {
  const records = fc.array(record, { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(records, fc.integer({ min: 7, max: 500 }), async (generated, piece) => {
      const cases = generated.map((one, n) => ({ ...one, id: `C${n}`, aliases: [`OLD-${n}`] }));
      const written = (await collect(writeJsonLines(cases))).join("");
      expect((await read(fileOf(written, piece))).cases).toEqual(cases);
    }),
    { seed: 5, numRuns: 60 },
  );
});

test("a BOM, Windows line ends, empty lines and nulls change nothing", async () => {
  const saved = `\ufeff${line({ priority: null })}\r\n\r\n${line({})}`;
  const { cases, lines } = await read(fileOf(saved, 1));
  expect(cases).toEqual([JSON.parse(line({})), JSON.parse(line({}))]);
  expect(lines).toEqual([1, 3]);
});

test.each([
  [line({ title: "a\0b" }), /line 2: "title" holds a NUL/],
  [line({ steps: [{ action: "\ud83d", expected: "" }] }), /line 2: "action" holds half/],
  [line({ fields: { "a\0": "b" } }), /line 2: .* holds a NUL/],
  [line({ fields: { ["__proto__"]: "b" } }), /line 2: fields: cannot hold/],
  [line({ title: " " }), /line 2: title: must not be blank/],
  [line({ step: [] }), /line 2: Unrecognized key: "step"/],
  [line({ aliases: ["A-1"] }), /line 2: The id "A-1" is also that of the case at input, line 1/],
  [`[${line({})}]`, /line 2: This is a JSON array/],
  ['{"title": "cut', /line 2: Each line must be one whole case/],
])("refuses %s, naming the line", async (second, message) => {
  await expect(read(`${line({ id: "A-1" })}\n${second}`)).rejects.toThrow(message);
});

test("refuses a comment above the cases as that line, not as a sheet", async () => {
  await expect(read(`// exported\n${line({})}`)).rejects.toThrow(/line 1: Each line must be/);
});

test("refuses text that is not UTF-8, naming the line", async () => {
  const bytes = Buffer.from(`${line({})}\n${line({ title: "café" })}`, "latin1");
  await expect(read(bytes)).rejects.toThrow(/line 2: The text is not UTF-8/);
});

test("null is no value, in a field or a step too", async () => {
  const steps = [{ action: "Pay", expected: null, data: null }];
  expect((await read(line({ steps, fields: { Owner: null, Size: 2 } }))).cases).toEqual([
    { title: "T", suite: "S", steps: [{ action: "Pay", expected: "" }], fields: { Size: 2 } },
  ]);
});
