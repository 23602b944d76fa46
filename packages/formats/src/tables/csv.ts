import { CsvError, parse } from "csv-parse";
import { FormatError, tooLarge, type Where } from "../input/format-error.ts";
import { limits, megabytes } from "../input/limits.ts";
import { countLineEnds, textChunks, type InputFile } from "../input/text.ts";
import { filledCells, HEAD_ROWS, type Row, type Table } from "./table.ts";

const SEPARATORS = [",", ";", "\t", "|"];
const DECLARED_SEPARATOR = /^"?sep=(.)/i;
const UNCLOSED_QUOTE =
  'A quote that opens a cell in this row is not closed. Inside a quoted cell, write " as "".';

/** The file read with each separator that it may have; the header decides between them. */
export async function csvReadings(file: InputFile, head: string): Promise<Table[]> {
  const declared = DECLARED_SEPARATOR.exec(head)?.[1];
  const separators = declared ? [declared] : SEPARATORS;
  const tables: Table[] = [];
  for (const separator of separators) {
    const where = { file: file.name };
    const first: Row[] = [];
    try {
      for await (const row of csvRows([head], where, separator)) {
        if (first.push(row) === HEAD_ROWS) break;
      }
    } catch (error) {
      // The head may end inside a cell. A real fault comes up again when the rows are read.
      if (!(error instanceof FormatError)) throw error;
    }
    tables.push({ where, head: first, rows: () => csvRows(textChunks(file), where, separator) });
  }
  return tables;
}

async function* csvRows(
  chunks: AsyncIterable<string> | string[],
  origin: Where,
  separator: string,
): AsyncGenerator<Row> {
  const ready: Row[] = [];
  let line = 1;
  let unfinished = 0;
  const here = () => ({ file: origin.file, line });

  const parser = parse({
    delimiter: separator,
    record_delimiter: "\n",
    relax_column_count: true,
    relax_quotes: true,
    ltrim: separator !== "\t",
    raw: true,
    on_record: (parsed) => {
      const { record, raw } = parsed as unknown as { record: string[]; raw: string };
      const row = { where: here(), cells: record.map((cell) => cell.trim()) };
      if (record.some((cell) => swallowsNeighbours(cell, raw, separator))) {
        throw new FormatError(row.where, UNCLOSED_QUOTE);
      }
      const declaration = line === 1 && DECLARED_SEPARATOR.test(raw);
      if (!declaration && filledCells(row).length > 0) ready.push(row);
      line += countLineEnds(raw);
      unfinished = 0;
      return null;
    },
  });
  // Each write's callback gets the error too.
  parser.on("error", () => {});

  async function* feed(send: (done: (error?: Error | null) => void) => void) {
    const error = await new Promise<Error | null | undefined>(send);
    yield* ready.splice(0);
    if (error) throw error instanceof CsvError ? new FormatError(here(), UNCLOSED_QUOTE) : error;
  }

  for await (const chunk of chunks) {
    if (unfinished > limits.caseCharacters) {
      const why = `The row is over ${megabytes(limits.caseCharacters)}, or a quote is not closed.`;
      throw tooLarge(here(), why);
    }
    unfinished += chunk.length;
    yield* feed((done) => parser.write(chunk, done));
  }
  yield* feed((done) => parser.end(done));
}

/**
 * Stray quotes are read as text, as in `5" disk` or `"Save" is grey`. One that took in a separator
 * or a line end, though, was meant to open a cell.
 */
function swallowsNeighbours(cell: string, raw: string, separator: string): boolean {
  if (!cell.startsWith('"') || !(cell.includes(separator) || cell.includes("\n"))) return false;
  return !raw.includes(`"${cell.replaceAll('"', '""')}"`);
}
