import type { TenantDb } from "@proctor/contract";
import { statement } from "@proctor/db";
import type { Matched } from "./matching.ts";
import { identityOf, identitySql } from "./origins.ts";
import type { Survey } from "./source.ts";

interface Named {
  number: number;
  name: string;
  id: string | null;
  file: string | null;
  identity: string | null;
  state: string | null;
}

const namesIn = (cases: string) => `
  select number, origin.*,
    ${identitySql(
      "(select path from suites where suites.number = cases.suite)",
      `select content->>'title' from case_versions
       where case_number = number and case_versions.version = cases.version`,
    )} as name
  from ${cases} left join lateral (
    select id, file, identity, state from case_imports where case_number = number limit 1
  ) origin on true
  order by number desc`;

const everyCase = statement<Named, []>(namesIn("cases"));

// A suite may have moved since an import, so what imports wrote is searched in all of them.
const candidates = statement<Named, [suites: string[], titles: string[], digests: string[]]>(
  namesIn(`(
    select wanted from suites, lateral (
      select case_number as wanted from case_versions
      where suite = suites.number and content->>'title' = any($2) offset 0) titled
    where path = any($1)
    union select case_number from unnest($3::text[]) as digest, lateral (
      select case_number from case_imports where identity = digest
      union all select case_number from case_imports where state = digest offset 0) written
  ) found cross join lateral (select * from cases where number = wanted limit 1) cases`),
);

export const nameOf = ({ suite, content }: Matched) => identityOf(suite, content.title);

const candidatesFor = (db: TenantDb, records: Matched[]) =>
  candidates(
    db,
    records.map(({ suite }) => suite),
    records.map(({ content }) => content.title),
    records.flatMap((record) => [nameOf(record), record.identity, record.digest]),
  );

/** Narrows an identity to the cases that one file wrote. */
export const fromFile = (file: string, identity: string) => `${identity} ${file}`;

/** The cases that unchanged records will take, in whichever batch those come. */
function keptForUnchanged(cases: Named[], { nameless }: Survey): Set<number> {
  const kept = new Set<number>();
  const taken = new Map<string, number>();
  for (const { number, state } of cases.toReversed()) {
    if (state === null) continue;
    const count = taken.get(state) ?? 0;
    if (count >= (nameless.get(state) ?? 0)) continue;
    taken.set(state, count + 1);
    kept.add(number);
  }
  return kept;
}

/** Finds the cases of records that have no usable id. Twins are handed out oldest first. */
export class Namesakes {
  /** Newest first, so that taking one is a pop. */
  readonly #numbers = new Map<string, number[]>();

  /** For any record, or `only` for some. Leaves out the cases that others will ask for by id. */
  static async load(db: TenantDb, survey: Survey, only?: Matched[]) {
    const namesakes = new Namesakes();
    const found = await (only ? candidatesFor(db, only) : everyCase(db));
    const cases = found.filter(({ id }) => id === null || !survey.ids.has(id));
    const kept = keptForUnchanged(cases, survey);
    for (const { number, name, file, identity, state } of cases) {
      if (state !== null && kept.has(number)) {
        namesakes.#add(state, number);
        continue;
      }
      for (const key of new Set([name, identity, state])) {
        if (key !== null) namesakes.#add(key, number);
      }
      for (const key of new Set([name, identity])) {
        if (file !== null && key !== null) namesakes.#add(fromFile(file, key), number);
      }
    }
    return namesakes;
  }

  #add(key: string, number: number): void {
    const numbers = this.#numbers.get(key);
    if (numbers) numbers.push(number);
    else this.#numbers.set(key, [number]);
  }

  putBack(digest: string, number: number): void {
    this.#add(digest, number);
  }

  /** By a digest of a state or of an identity. */
  take(digest: string, claimed: Set<number>): number | undefined {
    const numbers = this.#numbers.get(digest) ?? [];
    let number = numbers.pop();
    while (number !== undefined && claimed.has(number)) number = numbers.pop();
    return number;
  }
}
