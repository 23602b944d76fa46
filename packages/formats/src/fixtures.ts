import { strToU8, zipSync } from "fflate";
import type { CaseEntry } from "./cases/record.ts";
import { openCases, openResults, type ColumnMapping, type InputFile } from "./index.ts";

/** For tests: a file in memory, handed out in pieces of the given size. */
export function fileOf(content: string | Uint8Array, pieceBytes = Infinity): InputFile {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  return {
    name: "input",
    async *open() {
      for (let at = 0; at < bytes.length; at += pieceBytes) {
        yield bytes.subarray(at, at + pieceBytes);
      }
    },
  };
}

export async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}

type Content = string | Uint8Array | InputFile;

const asFile = (content: Content) =>
  typeof content === "object" && "open" in content ? content : fileOf(content);

export const readResults = async (content: Content) =>
  collect((await openResults(asFile(content))).results());

export async function read(content: Content, mapping?: ColumnMapping) {
  const opened = await openCases(asFile(content), { mapping });
  const entries = await collect(opened.entries());
  const notices = (kind: CaseEntry["kind"]) =>
    entries.flatMap((entry) =>
      entry.kind === kind && "why" in entry ? `${entry.where.line}: ${entry.why}` : [],
    );
  const found = entries.filter((entry) => entry.kind === "case");
  return {
    ...opened,
    cases: found.map(({ record }) => record),
    lines: found.map(({ where }) => where.line),
    warnings: notices("warning"),
    skipped: notices("skipped"),
  };
}

/** A file that starts with `opening` and repeats `filler` for as long as it is read. */
export const endless = (opening: string, filler: string): InputFile => ({
  name: "endless",
  async *open() {
    yield Buffer.from(opening);
    const chunk = Buffer.from(filler.repeat(65536 / filler.length));
    for (;;) yield chunk;
  },
});

/** A workbook from the XML inside each worksheet, by sheet name, and any other parts. */
export function workbookOf(sheets: Record<string, string>, others: Record<string, string> = {}) {
  const names = Object.keys(sheets);
  const listed = names.map((name, n) => `<sheet name="${name}" r:id="r${n}"/>`);
  const links = [
    ...names.map((_, n) => `<Relationship Id="r${n}" Target="sheet${n}.xml"/>`),
    '<Relationship Id="s" Type="x/sharedStrings" Target="/xl/strings.xml"/>',
    '<Relationship Id="f" Type="x/styles" Target="styles.xml"/>',
  ];
  const parts = [
    ["xl/workbook.xml", `<workbook><sheets>${listed.join("")}</sheets></workbook>`],
    ["xl/_rels/workbook.xml.rels", `<Relationships>${links.join("")}</Relationships>`],
    ...names.map((name, n) => [`xl/sheet${n}.xml`, `<worksheet>${sheets[name]}</worksheet>`]),
    ...Object.entries(others),
  ];
  return zipSync(Object.fromEntries(parts.map(([path, text = ""]) => [path, strToU8(text)])));
}
