import type { CaseParts } from "../cases/assemble.ts";
import type { CaseEntry } from "../cases/record.ts";
import type { Column, ColumnTarget } from "./columns.ts";
import type { Row } from "./table.ts";

export type TableFormat = "testrail-csv" | "qase-csv" | "xray-csv" | "sheet";

/** A table whose columns are known. */
export interface Sheet {
  columns: Column[];
  /** The rows below the header. */
  rows: () => AsyncIterable<Row>;
}

/** One row of a case, or all of them. */
export type CaseRows = [Row, ...Row[]];

interface CaseReading {
  /** What the dialect reads in its own way; the rest is read as in any sheet. */
  parts?: Partial<CaseParts>;
  warning?: string;
}

/** How one tool's CSV differs from a team's own sheet. */
export interface Dialect {
  format: TableFormat;
  recognises: (keys: Set<string>) => boolean;
  /** By header key, where this tool means something else by a name. */
  targets: (keys: Set<string>) => Record<string, ColumnTarget>;
  /** May read the rows once ahead, for what cases refer to. */
  prepare: (sheet: Sheet) => Promise<{
    rows: AsyncIterable<Row>;
    /** What ties the rows of one case together, if not the id. */
    groupBy?: Column;
    read: (rows: CaseRows, common: CaseParts) => CaseReading;
    /** Known only after the last case. */
    leftOver?: () => CaseEntry[];
  }>;
}

export const cellOf = (row: Row, column: Column | undefined) =>
  (column && row.cells[column.index]) ?? "";

export const withKey = (columns: Column[], ...keys: string[]) =>
  keys.flatMap((key) => columns.filter((column) => column.key === key));

export const withTarget = (columns: Column[], target: ColumnTarget) =>
  columns.filter((column) => column.target === target);
