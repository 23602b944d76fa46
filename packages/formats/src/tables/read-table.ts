import { assemble, type CaseParts } from "../cases/assemble.ts";
import { splitList } from "../cases/lists.ts";
import { SUITE_SEPARATOR, type CaseEntry, type SheetColumns } from "../cases/record.ts";
import { FormatError, quoted } from "../input/format-error.ts";
import { caseRows } from "./case-rows.ts";
import { headerKey, rankOf, targetOf, type Column, type ColumnTarget } from "./columns.ts";
import { cellOf, withTarget, type CaseRows } from "./dialect.ts";
import { doubtFinder } from "./doubts.ts";
import { hasTarget, isBelow, type Layout } from "./layout.ts";
import { ownSheet } from "./own-sheet.ts";
import { stepReader } from "./step-cells.ts";
import { filledCells, type Row } from "./table.ts";

/** Marks a custom field whose name alone would be read as something else. */
export const FIELD_PREFIX = "Field: ";

const fieldNameOf = ({ name }: Column) =>
  name.startsWith(FIELD_PREFIX) ? name.slice(FIELD_PREFIX.length) : name;

/** A mapped column also answers for what it was read as before, so that mapping mends an import. */
function sheetColumns(columns: Column[], namesSuite: boolean): SheetColumns {
  const read = columns.filter(({ target }) => target !== "ignore");
  const targets = new Set(
    read.flatMap(({ target, key, mapped }) => (mapped ? [target, targetOf(key)] : target)),
  );
  if (namesSuite) targets.add("suite");
  const names = new Set(read.map((column) => headerKey(fieldNameOf(column))));
  return { has: (part) => targets.has(part), hasField: (name) => names.has(headerKey(name)) };
}

/** `fallbackSuite` is for cases that name none. */
export async function* readTable(
  layout: Layout,
  fallbackSuite: string[],
): AsyncGenerator<CaseEntry> {
  const { table, header, dialect, columns } = layout;
  if (!hasTarget(columns, "title")) {
    const names = filledCells(header).slice(0, 20).map(quoted).join(", ");
    const why = `No column holds the title: the header has ${names}.`;
    throw new FormatError(header.where, `${why} Name one "Title", or map one to the title.`);
  }
  for (const row of table.head) {
    if (row === header) break;
    const why = `Left out, as it stands above the header: ${quoted(filledCells(row).join(", "))}.`;
    yield { kind: "warning", where: row.where, why };
  }

  if (hasTarget(columns, "expected") && !hasTarget(columns, "action")) {
    const why = "No column holds the steps, only their results. If one does, map it to the action.";
    yield { kind: "warning", where: header.where, why };
  }
  const said = sheetColumns(columns, fallbackSuite.length > 0);
  const doubtsAbout = dialect === ownSheet ? doubtFinder() : () => [];
  const prepared = await dialect.prepare({ columns, rows: () => bodyRows(layout) });
  const commonParts = partsReader(columns);
  for await (const rows of caseRows(prepared.rows, columns, prepared.groupBy)) {
    if (!Array.isArray(rows)) {
      yield rows;
      continue;
    }
    const { where } = rows[0];
    const common = commonParts(rows);
    const reading = prepared.read(rows, common);
    const parts = Object.assign({}, common, reading.parts);
    const suite = parts.suite.some(Boolean) ? parts.suite : fallbackSuite;
    const entry = assemble(Object.assign(parts, { suite }), where);
    yield entry.kind === "case" ? { columns: said, ...entry } : entry;
    for (const why of doubtsAbout(parts)) yield { kind: "warning", where, why };
    if (reading.warning) yield { kind: "warning", where, why: reading.warning };
  }
  yield* prepared.leftOver?.() ?? [];
}

const WHOLE_DECIMAL = /^(\d+)\.0$/;

async function* bodyRows({ table, header, columns }: Layout): AsyncGenerator<Row> {
  const repeatsHeader = ({ cells }: Row) =>
    columns.length > 1 && header.cells.every((name, index) => name === (cells[index] ?? ""));
  // A data frame writes whole numbers as 12.0 once their column has an empty cell.
  const [id] = withTarget(columns, "id");
  const ids = table.head.flatMap((row) => (isBelow(row, header) && cellOf(row, id)) || []);
  const hasDecimalIds = ids.length > 0 && ids.every((value) => WHOLE_DECIMAL.test(value));
  for await (const row of table.rows()) {
    if (!isBelow(row, header) || repeatsHeader(row)) continue;
    if (id && hasDecimalIds) row.cells[id.index] = cellOf(row, id).replace(WHOLE_DECIMAL, "$1");
    const stray = row.cells.slice(columns.length).find(Boolean);
    if (stray && row.where.sheet === undefined) {
      throw new FormatError(
        row.where,
        `The row has more cells than the header's ${columns.length}, such as ${quoted(stray)}. ` +
          "Put text that holds the separator in double quotes, or name the column.",
      );
    }
    yield row;
  }
}

function partsReader(columns: Column[]): (rows: CaseRows) => CaseParts {
  const stepsOf = stepReader(columns);
  const byTarget = new Map<ColumnTarget, Column[]>();
  for (const column of columns.toSorted((a, b) => rankOf(a) - rankOf(b))) {
    byTarget.set(column.target, [...(byTarget.get(column.target) ?? []), column]);
  }
  return (rows) => {
    // A value that is repeated on each row of a case counts once.
    const valueOf = (column: Column) =>
      [...new Set(rows.map((row) => cellOf(row, column)))].filter(Boolean).join("\n");
    const values = (target: ColumnTarget) => (byTarget.get(target) ?? []).map(valueOf);
    const text = (target: ColumnTarget) => values(target).filter(Boolean).join("\n");
    const list = (target: ColumnTarget) => values(target).flatMap(splitList);
    const unnamed = rows.flatMap(({ cells }) =>
      cells
        .slice(columns.length)
        .map((cell = "", n): [string, string] => [`Column ${columns.length + n + 1}`, cell]),
    );
    return {
      id: text("id"),
      aliases: list("aliases"),
      title: text("title"),
      suite: values("suite").flatMap((path) => path.split(SUITE_SEPARATOR)),
      description: text("description"),
      preconditions: text("preconditions"),
      steps: rows.flatMap(stepsOf),
      priority: text("priority"),
      tags: list("tags"),
      requirements: list("requirements"),
      fields: [
        ...(byTarget.get("field") ?? []).map((column): [string, string] => [
          fieldNameOf(column),
          valueOf(column),
        ]),
        ...unnamed,
      ],
    };
  };
}
