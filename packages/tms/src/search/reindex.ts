import { isDeepStrictEqual } from "node:util";
import type { Transaction } from "@proctor/contract";
import { statement } from "@proctor/db";
import type { CaseContent } from "@proctor/db/cases";
import type { Shelf } from "@proctor/db/search";
import { caseTerms, contentFingerprint } from "@proctor/qa/checks";
import { BLOCK_SIZE, packEntries, withoutEntries, type Entry } from "./entries.ts";

export interface Indexed {
  shelf: Shelf;
  number: number;
  content: CaseContent;
}

interface Row {
  term: string;
  shelf: Shelf;
  block: number;
  leaving?: Set<number>;
  /** What stays of the stored row, once that has been taken out. */
  staying?: Buffer;
  entries: Entry[];
}

/** No word makes this term. It finds a copy however common the copy's words are. */
export const copyTerm = (content: CaseContent) => `#${contentFingerprint(content)}`;

const takeRows = statement<{ place: number; entries: string }>(`
  delete from postings
  using unnest($1::text[], $2::text[], $3::int[]) with ordinality as row (term, shelf, block, place)
  where (postings.term, postings.shelf, postings.block) = (row.term, row.shelf, row.block)
  returning place::int, encode(entries, 'base64') as entries`);

const appendRows = statement(`
  insert into postings (term, shelf, block, entries)
  select * from unnest($1::text[], $2::text[], $3::int[], $4::bytea[])
  on conflict (term, project_id, shelf, block)
  do update set entries = postings.entries || excluded.entries`);

const addToTotals = statement(`
  insert into shelf_totals (shelf, documents, length)
  select shelf, sum(documents), sum(length)
  from unnest($1::text[], $2::int[], $3::int[]) as change (shelf, documents, length) group by shelf
  on conflict (project_id, shelf) do update
  set documents = shelf_totals.documents + excluded.documents,
    length = shelf_totals.length + excluded.length`);

const keyColumns = (rows: Row[]) => [
  rows.map(({ term }) => term),
  rows.map(({ shelf }) => shelf),
  rows.map(({ block }) => block),
];

const placeOf = ({ shelf, number }: Indexed) => `${shelf} ${number}`;

/** All that the index is made from. */
const textOf = ({ content: { title, description, preconditions, steps } }: Indexed) => [
  title,
  description,
  preconditions,
  steps,
];

/** Leaves out a document whose change, such as a new tag, means nothing to the index. */
function notAmong(documents: Indexed[], others: Indexed[]): Indexed[] {
  const texts = new Map(others.map((other) => [placeOf(other), textOf(other)]));
  return documents.filter((one) => !isDeepStrictEqual(textOf(one), texts.get(placeOf(one))));
}

/**
 * Takes documents out of the index and puts others in; a changed one is in both lists. The caller
 * holds `lockCaseWriters`, so no other transaction touches these rows.
 */
export async function reindex(db: Transaction, removed: Indexed[], added: Indexed[]) {
  const blocks = new Map<string, Map<string, Row>>();
  const totals: { shelf: Shelf; documents: number; length: number }[] = [];

  const visit = ({ shelf, number, content }: Indexed, sign: 1 | -1) => {
    const { terms, length } = caseTerms(content);
    const block = Math.floor(number / BLOCK_SIZE);
    const rows = blocks.get(`${shelf} ${block}`) ?? new Map<string, Row>();
    blocks.set(`${shelf} ${block}`, rows);
    totals.push({ shelf, documents: sign, length: sign * length });
    for (const [term, frequency] of terms.set(copyTerm(content), 1)) {
      let row = rows.get(term);
      if (!row) rows.set(term, (row = { term, shelf, block, entries: [] }));
      if (sign > 0) row.entries.push({ number, frequency, length });
      else (row.leaving ??= new Set()).add(number);
    }
  };
  for (const document of notAmong(removed, added)) visit(document, -1);
  for (const document of notAmong(added, removed)) visit(document, 1);
  if (totals.length === 0) return;

  const rows = [...blocks.values()].flatMap((block) => [...block.values()]);
  await takeBackStaying(
    db,
    rows.filter(({ leaving }) => leaving),
  );
  const filled = rows.filter(({ staying, entries }) => staying?.length || entries.length > 0);
  await Promise.all([
    appendRows(
      db,
      ...keyColumns(filled),
      filled.map(({ staying, entries }) => packEntries(entries, staying)),
    ),
    addToTotals(
      db,
      totals.map(({ shelf }) => shelf),
      totals.map(({ documents }) => documents),
      totals.map(({ length }) => length),
    ),
  ]);
}

/** Deletes the stored rows, and notes what stays of each. */
async function takeBackStaying(db: Transaction, rows: Row[]) {
  if (rows.length === 0) return;
  for (const { place, entries } of await takeRows(db, ...keyColumns(rows))) {
    const row = rows[place - 1];
    if (row?.leaving) row.staying = withoutEntries(Buffer.from(entries, "base64"), row.leaving);
  }
}
