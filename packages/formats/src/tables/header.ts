import { headerKey, mappedTarget, targetOf, type ColumnMapping } from "./columns.ts";
import { filledCells, type Row, type Table } from "./table.ts";

interface Header {
  row: Row;
  /** How many different things its cells are known to name. */
  score: number;
}

/** One known name can be chance, such as a case called "Name" or a title that reads "Test cases". */
export const CONVINCING_SCORE = 2;

/** The row that names the most known columns, or else the first that is about as wide as any. */
export function findHeader({ head }: Table, mapping: ColumnMapping): Header | undefined {
  const candidates = head.map((row) => {
    const names = filledCells(row).filter((cell) => cell.length < 200);
    const targets = names.map((name) => mappedTarget(mapping, name) ?? targetOf(headerKey(name)));
    return { row, score: new Set(targets.filter(Boolean)).size };
  });
  const width = ({ row }: Header) => filledCells(row).length;
  const best = Math.max(...candidates.map(({ score }) => score));
  if (best >= CONVINCING_SCORE) return candidates.find(({ score }) => score === best);
  const widest = Math.max(...candidates.map(width));
  return candidates.find((candidate) => width(candidate) > widest / 2);
}

/** Of one file read with several separators, the reading with the best header. */
export function bestReading(readings: Table[], mapping: ColumnMapping): Table[] {
  const rated = readings.map((table) => {
    const header = findHeader(table, mapping);
    return { table, score: header?.score ?? -1, width: header?.row.cells.length ?? 0 };
  });
  rated.sort((a, b) => b.score - a.score || b.width - a.width);
  return rated.slice(0, 1).map(({ table }) => table);
}
