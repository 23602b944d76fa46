import type { TenantDb } from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import type { Shelf } from "@proctor/db/search";
import type { TermStatistics } from "@proctor/qa/checks";
import { LRUCache } from "lru-cache";
import { BLOCK_SIZE, ENTRY_BYTES } from "./entries.ts";

export interface IndexStatistics extends TermStatistics {
  averageLength: number;
}

export interface Postings {
  term: string;
  shelf: Shelf;
  entries: Buffer;
  /** Above every document number in `entries`. */
  bound: number;
}

const selectStatistics = statement<
  { documents: number; length: number; counts: number[] },
  [terms: string[], shelves: Shelf[]]
>(`
  select coalesce(sum(documents), 0)::int as documents, coalesce(sum(length), 0)::float8 as length,
    to_json(array(
      select (
        select coalesce(sum(bytes), 0) / ${ENTRY_BYTES} from postings
        where postings.term = wanted and postings.shelf = any($2)
      ) from unnest($1::text[]) as wanted
    )) as counts
  from shelf_totals where shelf = any($2)`);

export async function readStatistics(
  db: TenantDb,
  terms: string[],
  shelves: Shelf[],
): Promise<IndexStatistics> {
  const { documents, length, counts } = onlyRow(await selectStatistics(db, terms, shelves));
  return {
    caseCount: documents,
    averageLength: length / Math.max(documents, 1),
    casesWithTerm: new Map(terms.map((term, index) => [term, counts[index] ?? 0])),
  };
}

type Stamped = Postings & { stamp: string };

/** Common words take most of a search's time to fetch, and nearly every search has some. */
const remembered = new LRUCache<string, Stamped>({
  maxSize: 12_000_000,
  sizeCalculation: ({ entries }) => entries.length,
});
const LEAST_BYTES_REMEMBERED = 8_000;

// A stamp names the very row versions that were read, so what it matches is never stale.
// Base64, because the embedded database returns bytea ten times slower.
const selectPostings = statement<
  Omit<Stamped, "entries"> & { entries: string | null },
  [terms: string[], shelves: Shelf[], knownStamps: string[]]
>(`
  select wanted as term, found.*, case when stamp <> all($3) then (
      select encode(string_agg(entries, ''), 'base64') from postings
      where term = wanted and shelf = found.shelf) end as entries
  from unnest($1::text[]) as wanted
  cross join lateral (
    select shelf, md5(wanted || shelf || string_agg(xmin::text || ctid::text, '')) as stamp,
      (max(block) + 1) * ${BLOCK_SIZE} as bound
    from postings where term = wanted and shelf = any($2) group by shelf
  ) found`);

export async function readPostings(
  db: TenantDb,
  terms: string[],
  shelves: Shelf[],
): Promise<Postings[]> {
  const keyOf = (term: string, shelf: Shelf) => `${db.tenant.projectId} ${shelf} ${term}`;
  const known = new Map(
    terms
      .flatMap((term) => shelves.flatMap((shelf) => remembered.get(keyOf(term, shelf)) ?? []))
      .map((postings) => [postings.stamp, postings]),
  );
  const rows = await selectPostings(db, terms, shelves, [...known.keys()]);
  return rows.flatMap(({ entries, ...row }) => {
    if (entries === null) return known.get(row.stamp) ?? [];
    const postings = { ...row, entries: Buffer.from(entries, "base64") };
    if (postings.entries.length >= LEAST_BYTES_REMEMBERED) {
      remembered.set(keyOf(row.term, row.shelf), postings);
    }
    return postings;
  });
}

const selectCompletions = statement<{ term: string }, [string, string, Shelf[]]>(
  "select distinct term from postings where term > $1 and term < $2 and shelf = any($3)",
);

export async function termsStartingWith(db: TenantDb, prefix: string, shelves: Shelf[]) {
  const rows = await selectCompletions(db, prefix, `${prefix}\u{10ffff}`, shelves);
  return rows.map(({ term }) => term);
}
