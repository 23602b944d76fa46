import { FormatError } from "../input/format-error.ts";
import { refuseWrappedJson } from "../input/json.ts";
import { leadingText, type InputFile } from "../input/text.ts";
import { rootName } from "../input/xml.ts";
import type { ColumnMapping } from "../tables/columns.ts";
import { csvReadings } from "../tables/csv.ts";
import type { TableFormat } from "../tables/dialect.ts";
import { bestReading } from "../tables/header.ts";
import { openTables, type DetectedColumn } from "../tables/open-tables.ts";
import { checked } from "./checked.ts";
import { readJsonLines } from "./json-lines.ts";
import { readQaseJson } from "./qase-json.ts";
import type { CaseEntry } from "./record.ts";
import { readTestRailXml } from "./testrail-xml.ts";
import { readZephyrXml } from "./zephyr-xml.ts";

// These two are loaded by the first file that needs them: their libraries take megabytes.
const gherkin = () => import("./gherkin.ts");
const xlsx = () => import("../tables/xlsx.ts");

const readers = {
  jsonl: readJsonLines,
  "testrail-xml": readTestRailXml,
  "qase-json": readQaseJson,
  "zephyr-xml": readZephyrXml,
  async *gherkin(file: InputFile) {
    yield* (await gherkin()).readGherkin(file);
  },
};

type CaseFormat = keyof typeof readers | TableFormat;

export interface CaseFile {
  format: CaseFormat;
  /** Empty unless the file is CSV or .xlsx. Known even when no column was taken for the title. */
  columns: DetectedColumn[];
  /** Reads the file from its start. Throws a `FormatError` at the first thing it cannot read. */
  entries: () => AsyncIterable<CaseEntry>;
}

const HEAD_CHARACTERS = 60_000;
const ZIP = "504b0304";
const OLD_OR_ENCRYPTED_EXCEL = "d0cf11e0";
const IS_A_REPORT = "This is a test report, not a list of cases. Upload it as results.";

/** Recognises a file of cases by its content. A `mapping` applies to CSV and .xlsx files. */
export async function openCases(
  file: InputFile,
  { mapping = {} }: { mapping?: ColumnMapping } = {},
): Promise<CaseFile> {
  const opened = await recognise(file, mapping);
  return { ...opened, entries: () => checked(opened.entries()) };
}

async function recognise(file: InputFile, mapping: ColumnMapping): Promise<CaseFile> {
  const where = { file: file.name };
  const signature = await signatureOf(file);
  if (signature === ZIP) return openTables(await (await xlsx()).worksheets(file), mapping, where);
  if (signature === OLD_OR_ENCRYPTED_EXCEL) {
    const why = "This is an .xls file, or a workbook with a password. Save it as plain .xlsx.";
    throw new FormatError(where, why);
  }

  const head = await leadingText(file, HEAD_CHARACTERS);
  if (!head.trim()) throw new FormatError(where, "The file is empty.");
  const format = await textFormat(head, file);
  if (format) return { format, columns: [], entries: () => readers[format](file) };
  refuseWrappedJson(head, file);
  return openTables(bestReading(await csvReadings(file, head), mapping), mapping, where);
}

async function signatureOf(file: InputFile): Promise<string> {
  let start = Buffer.alloc(0);
  for await (const bytes of file.open()) {
    start = Buffer.concat([start, bytes.subarray(0, 4)]);
    if (start.length >= 4) break;
  }
  return start.toString("hex", 0, 4);
}

async function textFormat(
  head: string,
  file: InputFile,
): Promise<keyof typeof readers | undefined> {
  const refusal = (why: string) => new FormatError({ file: file.name }, why);
  const root = rootName(head);
  if (root === "suite" || root === "sections") return "testrail-xml";
  if (root === "project") return "zephyr-xml";
  if (root === "testsuites" || root === "testsuite") throw refusal(IS_A_REPORT);
  if (root) {
    throw refusal(
      `XML that starts with <${root}> is neither a TestRail nor a Zephyr Scale export.`,
    );
  }
  if (/^\s*(\{|\[\s*\{)/.test(head)) {
    if (isCaseLine(head.trimStart().split("\n", 1).join())) return "jsonl";
    if (/"(suites|cases)"\s*:\s*\[/.test(head)) return "qase-json";
    if (/"results"\s*:\s*\{/.test(head)) throw refusal(IS_A_REPORT);
    return "jsonl";
  }
  if ((await gherkin()).looksLikeGherkin(head, file.name)) return "gherkin";
  // Under a comment or a code fence, which the reader will then name.
  return head.split("\n", 3).some(isCaseLine) ? "jsonl" : undefined;
}

function isCaseLine(line: string): boolean {
  try {
    return Object.hasOwn(JSON.parse(line), "title");
  } catch {
    return false;
  }
}
