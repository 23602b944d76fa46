import {
  exportRecords,
  importRecords,
  jsonLines,
  newTenant,
  upload,
  usesPostgres,
} from "@proctor/testkit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { workbookOf } from "@proctor/formats/fixtures";
import { lockForLargeImport } from "../cases/lock.ts";
import { importCases } from "./importer.ts";

const record = (id, title, more = {}) => ({
  ...(id && { id }),
  title,
  suite: "Cart",
  steps: [{ action: `Try: ${title}`, expected: "It is shown" }],
  ...more,
});
const counts = ({ created, updated, unchanged }) => [created, updated, unchanged];
const importText = async (lead, name, text, options = {}) =>
  lead.call("import_cases", { uploads: [await upload(lead, name, text)], ...options });

describe("importing again", () => {
  test("finds a case by its old id, which every tool accepts", async () => {
    const { lead } = await newTenant();
    await importRecords(lead, [record("C1", "Add"), record("C2", "Remove")]);
    const next = [record("C2", "Remove"), record("C1", "Put in", { suite: "Basket" })];
    expect(counts(await importRecords(lead, next, "later.jsonl"))).toEqual([0, 1, 1]);
    expect(await lead.call("get_case", { key: "C1" })).toMatchObject({
      key: "TC-1",
      title: "Put in",
      version: 2,
    });
  });

  test("keeps an edit made in Proctor, until it is told to overwrite", async () => {
    const { lead } = await newTenant();
    const file = [record("C1", "Add"), record(undefined, "Remove")];
    await importRecords(lead, file);
    for (const key of ["TC-1", "TC-2"]) {
      await lead.call("update_case", { key, expectedVersion: 1, title: `Edited ${key}` });
    }
    const exported = await exportRecords(lead);
    expect(counts(await importRecords(lead, exported))).toEqual([0, 0, 2]);
    expect((await importRecords(lead, file)).skipped).toEqual([
      { where: "cases.jsonl, line 1", why: expect.stringContaining("TC-1 was edited in Proctor") },
      { where: "cases.jsonl, line 2", why: expect.stringContaining("TC-2 was edited in Proctor") },
    ]);
    expect(await exportRecords(lead)).toEqual(exported);
    const forced = await importText(lead, "a.jsonl", jsonLines(file), { overwrite: true });
    expect(counts(forced)).toEqual([0, 2, 0]);
  });

  test("leaves an archived case archived, and makes no second one", async () => {
    const { lead } = await newTenant();
    await importRecords(lead, [record("C1", "Add")]);
    await lead.call("archive_cases", { keys: ["C1"] });
    expect(await importRecords(lead, [record("C1", "Put in")])).toMatchObject({
      created: 0,
      skipped: [{ why: expect.stringContaining("is archived") }],
    });
  });

  test("tells twins without ids apart, wherever a new one is put", async () => {
    const { lead } = await newTenant();
    const twin = (description) => record(undefined, "Pay", { description });
    await importRecords(lead, [twin("card"), twin("cash"), twin("cash")]);
    const added = [twin("cheque"), twin("cash"), twin("card"), twin("cash")];
    expect(counts(await importRecords(lead, added))).toEqual([1, 0, 3]);
    expect(counts(await importRecords(lead, added.with(0, twin("voucher"))))).toEqual([0, 1, 3]);
  });

  test.each(["jsonl", "csv"])(
    "keeps a twin's case from a new row far above it, in %s",
    async (ending) => {
      const { lead } = await newTenant();
      const twin = (description) => ({
        title: "Pay",
        description,
        priority: "HIGH",
        suite: "Cart",
      });
      const others = Array.from({ length: 500 }, (_, index) => ({
        ...twin("x"),
        title: `Other ${index}`,
      }));
      const asCsv = (rows) =>
        ["Title,Description,Priority,Suite", ...rows.map((row) => Object.values(row).join())].join(
          "\n",
        );
      const send = async (rows) =>
        counts(
          await importText(
            lead,
            `a.${ending}`,
            ending === "csv" ? asCsv(rows) : jsonLines(rows.map((row) => ({ ...row, steps: [] }))),
          ),
        );
      await send([twin("card"), twin("cash"), twin("cash"), ...others]);
      const far = [...others, twin("card"), twin("cash")];
      expect(await send([twin("cheque"), twin("voucher"), ...far])).toEqual([1, 1, 502]);
      expect((await exportRecords(lead)).slice(0, 3).map((one) => one.description)).toEqual([
        "card",
        "cash",
        "cheque",
      ]);
    },
  );

  test.each([0, 500])("finds cases without ids beside %i more, wherever they are", async (more) => {
    const { lead } = await newTenant();
    const others = Array.from({ length: more }, (_, index) => record(undefined, `Other ${index}`));
    const [moved, archived] = [
      record(undefined, "Add", { suite: "Old" }),
      record(undefined, "Pay"),
    ];
    await importRecords(lead, [moved, archived]);
    await lead.call("move_suite", { suite: "Old", path: "New" });
    await lead.call("archive_cases", { keys: ["TC-2"] });
    const typed = record(undefined, "Remove");
    await lead.call("create_case", typed);
    const report = await importRecords(lead, [...others, moved, archived, typed]);
    expect(counts(report)).toEqual([more, 0, 2]);
    expect(report.skipped).toMatchObject([{ why: expect.stringContaining("TC-1 was edited") }]);
  });

  test("never gives a record without an id the case of a twin that has one", async () => {
    const { lead } = await newTenant();
    await importRecords(lead, [record("C1", "Pay")]);
    const both = [record(undefined, "Pay"), record("C1", "Pay")];
    expect(counts(await importRecords(lead, both))).toEqual([1, 0, 1]);
    expect(counts(await importRecords(lead, both))).toEqual([0, 0, 2]);
  });
});

describe("ids that many sheets share", () => {
  test("a free key is kept, and a taken one leaves its own case alone", async () => {
    const { lead } = await newTenant();
    await importRecords(lead, [record(undefined, "Ours")], "ours.jsonl");
    const theirs = [record("TC-1", "Theirs"), record("TC-2", "Second"), record("TC-9", "Ninth")];
    expect(await importRecords(lead, theirs)).toMatchObject({
      created: 3,
      warnings: [{ why: expect.stringContaining('"TC-1" names another case') }],
    });
    expect(await exportRecords(lead)).toEqual([
      record("TC-1", "Ours"),
      record("TC-2", "Second"),
      record("TC-9", "Ninth"),
      record("TC-10", "Theirs"),
    ]);
    const renamed = theirs.with(0, record("TC-1", "Renamed"));
    expect(counts(await importRecords(lead, renamed))).toEqual([0, 1, 2]);
  });

  test("two sheets that both count from 1 stay apart, together or one by one", async () => {
    const { lead } = await newTenant();
    const sheets = {
      "a.csv": "ID,Title,Steps\n1,Add,Tap\n",
      "b.csv": "ID,Title,Steps\n1,Pay,Go\n",
    };
    const uploads = [];
    for (const [name, text] of Object.entries(sheets)) uploads.push(await upload(lead, name, text));
    expect(counts(await lead.call("import_cases", { uploads }))).toEqual([2, 0, 0]);
    for (const [name, text] of Object.entries(sheets).reverse()) {
      expect(counts(await importText(lead, name, text))).toEqual([0, 0, 1]);
    }
  });
});

describe("all or nothing", () => {
  test.each([
    ["{broken\n", "b.jsonl, line 2: Each line"],
    [jsonLines([record("C9", "x".repeat(2001))]), "b.jsonl, line 2: title: must be at most 2000"],
    [jsonLines([record("C9", "A", { suite: "A >  > B" })]), "b.jsonl, line 2: suite:"],
    [jsonLines([record("C1", "Again")]), "also that of the case at a.jsonl, line 1"],
  ])("one bad line refuses every file (%#)", async (line, message) => {
    const { lead } = await newTenant();
    const uploads = [
      await upload(lead, "a.jsonl", jsonLines([record("C1", "Add")])),
      await upload(lead, "b.jsonl", jsonLines([record("C2", "Pay")]) + line),
    ];
    expect(await lead.refusal("import_cases", { uploads })).toMatchObject({
      code: "invalid_input",
      message: expect.stringContaining(message),
    });
    expect(await exportRecords(lead)).toEqual([]);
  });

  test("an import that is cancelled after its first batch leaves nothing behind", async () => {
    const { lead, project, transaction, clock } = await newTenant();
    const entries = Array.from({ length: 501 }, (_, line) => ({
      kind: "case",
      where: { file: "a", line },
      record: record(`C${line}`, "Add"),
    }));
    const cancel = new AbortController();
    const context = {
      project,
      author: { personId: lead.person.id, via: "person" },
      now: clock.now(),
      signal: () => cancel.signal,
      progress: () => cancel.abort(),
    };
    await expect(
      transaction((db) =>
        importCases(
          { ...context, db },
          [{ name: "a", open: async () => ({ entries: () => entries }) }],
          {},
        ),
      ),
    ).rejects.toThrow("cancelled");
    expect(await exportRecords(lead)).toEqual([]);
  });

  test("a dry run reports what the import then does, and uses up nothing", async () => {
    const { lead } = await newTenant();
    const uploads = [await upload(lead, "a.csv", "Title,Steps,Priority,Team\nAdd,Tap,P0,Red\n")];
    const dry = await lead.call("import_cases", { uploads, dryRun: true });
    expect(await exportRecords(lead)).toEqual([]);
    expect(dry).toEqual({ ...(await lead.call("import_cases", { uploads })), dryRun: true });
    expect(dry).toMatchObject({ created: 1, newPriorities: ["P0"], newFields: ["Team"] });
    expect(await exportRecords(lead)).toMatchObject([{ id: "TC-1" }]);
    expect((await lead.refusal("import_cases", { uploads })).code).toBe("not_found");
  });
});

test("a preview shows the columns of a sheet that needs a mapping, and the mapping mends it", async () => {
  const { lead } = await newTenant();
  const id = await upload(lead, "a.csv", "Was,Wie,Soll\nZahlen,Tippen,Beleg\n");
  expect(await lead.call("preview_import", { upload: id })).toMatchObject({
    columns: [{ name: "Was", samples: ["Zahlen"] }, { name: "Wie" }, { name: "Soll" }],
    problem: expect.stringContaining("title"),
  });
  const mapping = { Was: "title", Wie: "action", Soll: "expected" };
  await lead.call("import_cases", { uploads: [id], mapping });
  expect(await exportRecords(lead)).toMatchObject([
    { title: "Zahlen", steps: [{ action: "Tippen", expected: "Beleg" }] },
  ]);
});

test("imports that race make each case once", async () => {
  const { lead } = await newTenant();
  const file = [record("C1", "Add"), record(undefined, "Pay")];
  const reports = await Promise.all([1, 2, 3].map(() => importRecords(lead, file)));
  expect(reports.map(({ created }) => created).sort()).toEqual([0, 0, 2]);
});

test.skipIf(!usesPostgres)("a large import turns away only its project's writers", async () => {
  const tenant = await newTenant();
  const other = await tenant.sibling();
  await tenant.transaction(async (db) => {
    await lockForLargeImport(db);
    expect((await tenant.lead.refusal("create_suite", { path: "A" })).code).toBe("unavailable");
    expect(await exportRecords(tenant.lead)).toEqual([]);
    await other.lead.call("create_suite", { path: "A" });
  });
  await tenant.lead.call("create_suite", { path: "A" });
});

test("files that each keep to the limits are refused if together they hold too much", async () => {
  const { lead } = await newTenant();
  async function refusalOf(extension, texts) {
    const uploads = [];
    for (const [index, text] of texts.entries()) {
      uploads.push(await upload(lead, `${index}.${extension}`, text));
    }
    return (await lead.post("import_cases", { uploads })).json();
  }
  const sheet = `Title,Steps\n${"a,b\n".repeat(170_000)}`;
  expect(await refusalOf("csv", [sheet, sheet, sheet])).toMatchObject({
    code: "too_large",
    detail: expect.stringContaining("500000 cases"),
  });
  const aliasesOf = (number) => Array.from({ length: 100 }, (_, place) => `${number}x${place}`);
  const named = jsonLines(
    Array.from({ length: 900 }, (_, number) => record("", "Add", { aliases: aliasesOf(number) })),
  );
  expect(await refusalOf("jsonl", Array(12).fill(named))).toMatchObject({
    code: "too_large",
    detail: expect.stringContaining("1000000 ids and aliases"),
  });
}, 60_000);

test("a file without cases says so", async () => {
  const { lead } = await newTenant();
  expect((await importText(lead, "a.csv", "ID,Title,Steps\n")).warnings).toEqual([
    { where: "a.csv", why: "It has no cases." },
  ]);
});

test("new words join the vocabulary, and agents' schemas stay small", async () => {
  const tenant = await newTenant();
  const { lead } = tenant;
  await lead.call("set_vocabulary", { fields: [{ name: "Minutes", type: "number" }] });
  const rows = Array.from({ length: 30 }, (_, row) => `Case ${row},Tap,P${row},5,Red`);
  const sheet = ["Title,Steps,Priority,MINUTES,Team", "First,Tap,HIGH,7,Blue", ...rows].join("\n");
  const report = await importText(lead, "a.csv", sheet);
  expect(report.newPriorities).toHaveLength(8);
  expect(report.warnings).toHaveLength(22);
  const exported = await exportRecords(lead);
  expect(exported[0]).toMatchObject({ priority: "high", fields: { Minutes: 7, Team: "Blue" } });
  expect(exported[30].priority).toBe("P29");
  expect(counts(await importText(lead, "a.csv", sheet))).toEqual([0, 0, 31]);

  const { tools } = await (await tenant.agent()).mcp();
  const { properties } = tools.find(({ name }) => name === "draft_case").inputSchema;
  expect(Object.keys(properties.fields.properties)).toEqual(["Minutes"]);
  await lead.call("update_case", { key: "TC-1", expectedVersion: 1, fields: { Team: "Green" } });
});

test("a small workbook, which may unpack to megabytes, is not read in the gateway", async () => {
  const { lead, gateway } = await newTenant();
  const rows = ["Title", "Pay"].map((text) => `<row><c t="str"><v>${text}</v></c></row>`);
  const tasks = vi.spyOn(gateway.services.bulk, "run");
  onTestFinished(() => tasks.mockRestore());
  const report = await importText(lead, "a.XLSX", workbookOf({ Cart: rows.join("") }));
  expect(report).toMatchObject({ created: 1 });
  expect(tasks).toHaveBeenCalledOnce();
});
