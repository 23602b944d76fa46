import type { CaseEntry } from "../cases/record.ts";
import { FormatError, quoted, type Where } from "../input/format-error.ts";
import { mappedTarget, type ColumnMapping, type ColumnTarget } from "./columns.ts";
import { cellOf, type TableFormat } from "./dialect.ts";
import { CONVINCING_SCORE, findHeader } from "./header.ts";
import { hasTarget, isBelow, layoutOf, type Layout } from "./layout.ts";
import { readTable } from "./read-table.ts";
import type { Table } from "./table.ts";

/** A column as it was understood, for a person to check. Its `name` is its key in a mapping. */
export interface DetectedColumn {
  sheet?: string;
  name: string;
  target: ColumnTarget;
  /** The beginnings of its first values. */
  samples: string[];
}

interface OpenTables {
  format: TableFormat;
  columns: DetectedColumn[];
  entries: () => AsyncIterable<CaseEntry>;
}

const SAMPLES = 3;
const SAMPLE_LENGTH = 200;

/** Reads every table that holds cases, and reports the others, such as a cover sheet. */
export function openTables(
  tables: (Table & { hidden?: boolean })[],
  mapping: ColumnMapping,
  origin: Where,
): OpenTables {
  const candidates = tables.flatMap((table) => {
    const header = table.hidden ? undefined : findHeader(table, mapping);
    return header ? [{ ...layoutOf(table, header.row, mapping), score: header.score }] : [];
  });
  const titled = candidates.filter(
    ({ columns, score }) => score >= CONVINCING_SCORE && hasTarget(columns, "title"),
  );
  // Beside sheets of cases, one with only "Name" and "Description" is a list of something else.
  const convincing = titled.filter(({ columns }) =>
    columns.some(({ target }) =>
      ["id", "action", "expected", "priority", "suite"].includes(target),
    ),
  );
  const bestGuess = candidates.toSorted((a, b) => b.score - a.score).slice(0, 1);
  const layouts = [convincing, titled, bestGuess].find(({ length }) => length > 0) ?? [];
  const [first] = layouts;
  const columns = layouts.flatMap(detectedColumns);
  assertMappingFits(mapping, columns, first?.header.where ?? origin);

  async function* entries(): AsyncGenerator<CaseEntry> {
    for (const table of tables) {
      const { where, hidden } = table;
      const layout = layouts.find((one) => one.table === table);
      if (layout) {
        yield* readTable(layout, layouts.length > 1 ? [where.sheet ?? ""] : []);
      } else if (where.sheet !== undefined) {
        const why = hidden ? "The sheet is hidden." : "The sheet has no header that names cases.";
        yield { kind: "skipped", where, why };
      } else {
        // The head gave no row, so reading the file names its fault.
        for await (const row of table.rows()) throw new FormatError(row.where, "No header found.");
      }
    }
    if (!first) throw new FormatError(origin, "The file has no rows to read.");
  }
  return { format: first?.dialect.format ?? "sheet", columns, entries };
}

function detectedColumns({ table, header, columns }: Layout): DetectedColumn[] {
  const body = table.head.filter((row) => isBelow(row, header));
  return columns.flatMap((column) => {
    const samples = [...new Set(body.map((row) => cellOf(row, column)).filter(Boolean))]
      .slice(0, SAMPLES)
      .map((value) => value.slice(0, SAMPLE_LENGTH).toWellFormed().replaceAll("\0", ""));
    if (!cellOf(header, column) && samples.length === 0) return [];
    return [{ sheet: table.where.sheet, name: column.name, target: column.target, samples }];
  });
}

function assertMappingFits(mapping: ColumnMapping, columns: DetectedColumn[], where: Where): void {
  for (const [name, target] of Object.entries(mapping)) {
    if (columns.some((column) => mappedTarget({ [name]: target }, column.name))) continue;
    const names = columns.map((column) => quoted(column.name)).join(", ");
    throw new FormatError(
      where,
      `The mapping names ${quoted(name)}, but the columns are ${names}.`,
    );
  }
}
