import {
  headerKey,
  resolveColumns,
  targetOf,
  type Column,
  type ColumnMapping,
  type ColumnTarget,
} from "./columns.ts";
import { withKey, withTarget, type Dialect } from "./dialect.ts";
import { ownSheet } from "./own-sheet.ts";
import { qaseCsv } from "./qase-csv.ts";
import type { Row, Table } from "./table.ts";
import { testRailCsv } from "./testrail-csv.ts";
import { xrayCsv } from "./xray-csv.ts";

export interface Layout {
  table: Table;
  header: Row;
  dialect: Dialect;
  columns: Column[];
}

export const isBelow = (row: Row, header: Row) => (row.where.line ?? 0) > (header.where.line ?? 0);

export function layoutOf(table: Table, header: Row, mapping: ColumnMapping): Layout {
  const keys = new Set(header.cells.map(headerKey));
  const dialect = [qaseCsv, testRailCsv, xrayCsv].find((one) => one.recognises(keys)) ?? ownSheet;
  const targets = new Map(Object.entries(dialect.targets(keys)));
  const body = table.head.filter((row) => isBelow(row, header));

  // "Step" beside "Action" often holds only the step's number.
  const step = ["step", "teststep", "stepname"].find((key) => {
    const place = header.cells.findIndex((cell) => headerKey(cell) === key);
    const values = body.flatMap(({ cells }) => cells[place] || []);
    return values.length > 0 && values.every((value) => /^(step )?\d+\.?$/i.test(value));
  });
  if (step && !header.cells.some((cell) => targetOf(headerKey(cell)) === "stepNumber")) {
    targets.set(step, "stepNumber");
  }
  const columns = resolveColumns(header, mapping, targets);

  // Many sheets put the case's one line under "Test Case Description".
  const [described] = withKey(columns, "testcasedescription", "testdescription", "description");
  const lacksTitle = dialect === ownSheet && !hasTarget(columns, "title");
  if (lacksTitle && described && !described.mapped) {
    described.target = "title";
  }
  // Others put each step under "Description".
  const [stepText] = withKey(withTarget(columns, "description"), "description");
  if (
    stepText &&
    !stepText.mapped &&
    hasTarget(columns, "stepNumber") &&
    !hasTarget(columns, "action")
  ) {
    stepText.target = "action";
  }
  return { table, header, dialect, columns };
}

export const hasTarget = (columns: Column[], target: ColumnTarget) =>
  withTarget(columns, target).length > 0;
