import { posix } from "node:path";
import { FormatError, tooLarge, type Where } from "../input/format-error.ts";
import { limits, megabytes } from "../input/limits.ts";
import type { InputFile } from "../input/text.ts";
import { childrenNamed } from "../input/xml.ts";
import { filledCells, HEAD_ROWS, type Row, type Table } from "./table.ts";
import { openWorkbook, type Workbook } from "./workbook.ts";
import { cellReader, type CellReader } from "./xlsx-cells.ts";

interface Worksheet extends Table {
  hidden: boolean;
}

/** The worksheets that are not empty. */
export async function worksheets(file: InputFile): Promise<Worksheet[]> {
  const origin = { file: file.name };
  const workbook = await openWorkbook(file);
  if (!workbook.size("xl/workbook.xml")) {
    throw new FormatError(origin, "The archive is not an .xlsx workbook. Save it as .xlsx or CSV.");
  }
  const partsById = new Map<string | undefined, string>();
  const parts = { strings: "", styles: "", date1904: false };
  for await (const link of workbook.elements("xl/_rels/workbook.xml.rels", ["Relationship"])) {
    const { Id, Type = "", Target = "" } = link.attributes;
    const part = posix.resolve("/xl", Target).slice(1);
    partsById.set(Id, part);
    if (Type.endsWith("/sharedStrings")) parts.strings = part;
    if (Type.endsWith("/styles")) parts.styles = part;
  }
  const sheets = new Map<string, Record<string, string>>();
  const listed = workbook.elements("xl/workbook.xml", ["sheet", "workbookPr"]);
  for await (const { name, attributes } of listed) {
    if (name === "workbookPr") {
      parts.date1904 ||= ["1", "true"].includes(attributes.date1904 ?? "");
      continue;
    }
    const part = partsById.get(Object.entries(attributes).find(([key]) => /:id$/.test(key))?.[1]);
    if (!part || !workbook.size(part)) {
      throw new FormatError(origin, `The workbook is damaged: "${attributes.name}" is missing.`);
    }
    sheets.set(part, attributes);
  }

  const readCell = await cellReader(workbook, parts, origin);
  const found: Worksheet[] = [];
  for (const [part, { name = "", state = "visible" }] of sheets) {
    const where = { ...origin, sheet: name };
    const rows = () => sheetRows(workbook, part, readCell, where);
    const head: Row[] = [];
    for await (const row of rows()) if (head.push(row) === HEAD_ROWS) break;
    if (head.length === 0) continue;
    const hidden = state !== "visible";
    found.push({ where, head, hidden, rows: () => withMerges(rows(), workbook.text(part), where) });
  }
  return found;
}

function columnIndex(address: string): number {
  const letters = /^[A-Z]{1,3}/.exec(address)?.[0] ?? "A";
  return [...letters].reduce((index, letter) => index * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

async function* sheetRows(
  workbook: Workbook,
  part: string,
  readCell: CellReader,
  origin: Where,
): AsyncGenerator<Row> {
  let line = 0;
  let size = 0;
  for await (const element of workbook.elements(part, ["row", "mergeCell", "hyperlink"], origin)) {
    if (element.name !== "row") continue;
    line = Number(element.attributes.r) || line + 1;
    const row: Row = { where: { file: origin.file, sheet: origin.sheet, line }, cells: [] };
    let column = -1;
    for (const cell of childrenNamed(element, "c")) {
      column = cell.attributes.r ? columnIndex(cell.attributes.r) : column + 1;
      const text = readCell(cell, row.where).trim();
      if (!text) continue;
      if (column >= limits.columns) {
        throw tooLarge(row.where, `The sheet has more than ${limits.columns} columns.`);
      }
      while (row.cells.length < column) row.cells.push("");
      row.cells[column] = text;
      size += text.length;
    }
    // Many cells can share one long string.
    if (size > limits.fileBytes) {
      throw tooLarge(row.where, `The sheet holds over ${megabytes(limits.fileBytes)} of text.`);
    }
    if (filledCells(row).length > 0) yield row;
  }
}

const MERGED_RANGE = /<(?:\w{1,9}:)?mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"/g;

/** Merged ranges are listed after the rows, so they are collected in a pass of their own. */
async function* withMerges(
  rows: AsyncIterable<Row>,
  sheetText: AsyncIterable<string>,
  where: Where,
): AsyncGenerator<Row> {
  const lastLines = new Map<number, number>();
  const cellNumber = (line: number, column: number) => line * 2 ** 15 + column;
  let overlap = "";
  for await (const chunk of sheetText) {
    for (const [, letters = "", first, last] of (overlap + chunk).matchAll(MERGED_RANGE)) {
      lastLines.set(cellNumber(Number(first), columnIndex(letters)), Number(last));
    }
    if (lastLines.size > limits.mergedRanges) {
      throw tooLarge(where, `The sheet has more than ${limits.mergedRanges} merged ranges.`);
    }
    overlap = (overlap + chunk).slice(-64);
  }

  const open = new Map<number, { value: string; lastLine: number }>();
  for await (const row of rows) {
    const line = row.where.line ?? 0;
    for (const [column, { value, lastLine }] of open) {
      if (line > lastLine) open.delete(column);
      else (row.merged ??= new Map()).set(column, value);
    }
    for (const [column, value] of row.cells.entries()) {
      const lastLine = lastLines.get(cellNumber(line, column));
      if (lastLine) open.set(column, { value, lastLine });
    }
    yield row;
  }
}
