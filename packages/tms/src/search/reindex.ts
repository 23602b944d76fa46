import { isDeepStrictEqual } from "node:util";
import type { Transaction } from "@proctor/contract";
import { statement } from "@proctor/db";
import type { CaseContent } from "@proctor/db/cases";
import type { Shelf } from "@proctor/db/search";
import { caseTerms, contentFingerprint } from "@proctor/qa/checks";
import { slices } from "../slices.ts";
import { BLOCK_SIZE, bytesOf, packEntries, withoutEntries, type Entries } from "./entries.ts";

const ROWS_AT_ONCE = 2_000;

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
  entries: Entries;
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
  select term, shelf, block, substring($6::bytea from start + 1 for bytes)
  from unnest($1::text[], $2::text[], $3::int[], $4::int[], $5::int[])
    as row (term, shelf, block, start, bytes)
  on conflict (term, project_id, shelf, block)
  do update set entries = postings.entries || excluded.entries`);

const addToTotals = statement(`
  insert into shelf_totals (shelf, documents, length)
  select * from unnest($1::text[], $2::int[], $3::int[])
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

/** Deletes the stored rows, and notes what stays of each. */
async function takeBackStaying(db: Transaction, rows: Row[]) {
  for (const { place, entries } of await takeRows(db, ...keyColumns(rows))) {
    const row = rows[place - 1];
    if (row?.leaving) row.staying = withoutEntries(Buffer.from(entries, "base64"), row.leaving);
  }
}

const sizeOf = ({ staying, entries }: Row) => (staying?.length ?? 0) + bytesOf(entries);

function append(db: Transaction, rows: Row[]) {
  const sizes = rows.map(sizeOf);
  const packed = Buffer.alloc(sizes.reduce((sum, size) => sum + size, 0));
  let end = 0;
  const starts = rows.map(({ staying, entries }) => {
    const start = end;
    end = packEntries(entries, packed, start + (staying?.copy(packed, start) ?? 0));
    return start;
  });
  return appendRows(db, ...keyColumns(rows), starts, sizes, packed);
}

async function rewrite(db: Transaction, rows: Row[]) {
  for (const slice of slices(rows, ROWS_AT_ONCE)) {
    const left = slice.filter(({ leaving }) => leaving);
    if (left.length > 0) await takeBackStaying(db, left);
    await append(db, slice.filter(sizeOf));
  }
}

/** Changes that are not stored yet. The more there are, the fewer times each row is rewritten. */
export class IndexChanges {
  /** How many entries they put in or take out. */
  size = 0;
  readonly #blocks = new Map<string, Map<string, Row>>();
  readonly #totals = new Map<Shelf, { documents: number; length: number }>();

  /** A changed document is in both lists, and is noted once before they are stored. */
  note(removed: Indexed[], added: Indexed[]): this {
    for (const document of notAmong(removed, added)) this.#count(document, -1);
    for (const document of notAmong(added, removed)) this.#count(document, 1);
    return this;
  }

  /** The caller holds `lockCaseWriters`, so no other transaction touches these rows. */
  async store(db: Transaction): Promise<void> {
    if (this.size === 0) return;
    const rows = [...this.#blocks.values()].flatMap((block) => [...block.values()]);
    const totals = [...this.#totals];
    this.size = 0;
    this.#blocks.clear();
    this.#totals.clear();
    await Promise.all([
      rewrite(db, rows),
      addToTotals(
        db,
        totals.map(([shelf]) => shelf),
        totals.map(([, { documents }]) => documents),
        totals.map(([, { length }]) => length),
      ),
    ]);
  }

  #count({ shelf, number, content }: Indexed, sign: 1 | -1): void {
    const { terms, length } = caseTerms(content);
    const block = Math.floor(number / BLOCK_SIZE);
    const rows = this.#blocks.get(`${shelf} ${block}`) ?? new Map<string, Row>();
    this.#blocks.set(`${shelf} ${block}`, rows);
    const total = this.#totals.get(shelf) ?? { documents: 0, length: 0 };
    this.#totals.set(shelf, {
      documents: total.documents + sign,
      length: total.length + sign * length,
    });
    for (const [term, frequency] of terms.set(copyTerm(content), 1)) {
      let row = rows.get(term);
      if (!row) rows.set(term, (row = { term, shelf, block, entries: [] }));
      if (sign > 0) row.entries.push(number, frequency, length);
      else (row.leaving ??= new Set()).add(number);
    }
    this.size += terms.size;
  }
}

/** Takes documents out of the index and puts others in; a changed one is in both lists. */
export function reindex(db: Transaction, removed: Indexed[], added: Indexed[]): Promise<void> {
  return new IndexChanges().note(removed, added).store(db);
}
