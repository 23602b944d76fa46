import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { collect, read } from "../fixtures.ts";
import { writeMarkdown, writeTestRailCsv } from "../index.ts";
import { markdownPaths } from "./markdown.ts";

const csvOf = async (cases, fieldNames = []) =>
  (await collect(writeTestRailCsv(cases, fieldNames))).join("");

const words = [
  "a",
  "é",
  "=1+1",
  "'=1",
  "'",
  '"',
  ",",
  ";",
  "-",
  "@",
  "1.",
  "2.",
  "Master",
  "Title",
];
const joined = (separator) =>
  fc
    .array(fc.constantFrom(...words), { minLength: 1, maxLength: 3 })
    .map((all) => all.join(separator));
const line = fc.oneof(joined(" "), joined(""));
const text = fc.oneof(line, joined("\n"), fc.constant("a\nExpected Result:\nb"));
const list = fc.uniqueArray(line, { minLength: 1, maxLength: 3 });
const fieldNames = ["Owner", "Title", "Steps", "Section", "=Sum", "Field: x", "Section Depth"];
const step = fc.record(
  { action: text, expected: fc.oneof(text, fc.constant("")), data: text },
  { requiredKeys: ["action", "expected"] },
);
const record = fc.record(
  {
    title: line,
    suite: list.map((names) => names.join(" > ")),
    description: text,
    preconditions: text,
    steps: fc.array(step, { maxLength: 3 }),
    priority: line,
    tags: list,
    requirements: list,
    fields: fc.dictionary(fc.constantFrom(...fieldNames), text, { minKeys: 1 }),
  },
  { requiredKeys: ["title", "suite", "steps"] },
);

test("cases written as CSV read back the same, and no cell is a formula", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(record, { maxLength: 4 }), fc.boolean(), async (some, withIds) => {
      const cases = some.map((one, n) =>
        withIds ? { ...one, id: `TC-${n}`, aliases: [`C${n}`] } : one,
      );
      const csv = await csvOf(cases, fieldNames);
      const cells = parse(csv, { bom: true }).flat();
      expect(cells.filter((cell) => /^\s*[=+@-]/.test(cell))).toEqual([]);
      const back = await read(csv);
      expect(back).toMatchObject({ format: "testrail-csv", warnings: [], skipped: [] });
      expect(back.cases).toEqual(cases);
    }),
    { seed: 5, numRuns: 150 },
  );
});

test("a field that has no column stops the export", async () => {
  const cases = [{ title: "T", suite: "S", steps: [], fields: { Owner: "QA" } }];
  await expect(csvOf(cases)).rejects.toThrow(/"Owner" is not in fieldNames/);
});

test("Markdown gives a document and a sidecar to filter by", () => {
  const steps = [{ action: "Type <script>", expected: "It is shown", data: "card" }];
  const [document, sidecar] = writeMarkdown(
    { id: "TC-7", title: "Pay", suite: "Shop > Cart", steps, tags: ["smoke"], fields: { id: 4 } },
    { version: 3 },
  );
  expect(document).toEqual({
    path: "TC-7.md",
    content:
      "# TC-7: Pay\n\n- Suite: Shop > Cart\n- Tags: smoke\n- id: 4\n\n## Step 1\n\n" +
      "Type &lt;script>\n\n### Data\n\ncard\n\n### Expected\n\nIt is shown\n",
  });
  expect(sidecar.path).toBe("TC-7.md.metadata.json");
  expect(JSON.parse(sidecar.content).metadataAttributes).toEqual({
    id: "TC-7",
    title: "Pay",
    suite: "Shop > Cart",
    suites: ["Shop", "Shop > Cart"],
    tags: ["smoke"],
    field_id: 4,
    version: 3,
  });
});

test("no id leads out of the folder or onto another's file", () => {
  const paths = ["../a", "..\\a", "tc-7", "TC-7"].map((id) => markdownPaths(id).document);
  expect(new Set(paths.map((path) => path.toLowerCase())).size).toBe(4);
  for (const path of paths) expect(path).toMatch(/^[\w-]+\.md$/);
});
