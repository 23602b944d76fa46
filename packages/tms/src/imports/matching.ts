import { quote, type TenantDb } from "@proctor/contract";
import { statement } from "@proctor/db";
import type { SheetColumns, Where } from "@proctor/formats";
import type { CaseState } from "../cases/content.ts";
import { caseKeys } from "../cases/keys.ts";
import { findCases, type CaseRef } from "../cases/lookup.ts";
import { CASES_AT_ONCE, slices } from "../slices.ts";
import { fromFile, nameOf, Namesakes } from "./namesakes.ts";
import { identityOf, sourceOf } from "./origins.ts";
import type { Notices } from "./report.ts";
import { detached, isCommonId, type Survey } from "./source.ts";
import { strangersAmong } from "./strangers.ts";

/** A record, in the form in which it would be stored. */
export interface Incoming extends CaseState {
  where: Where;
  id: string | undefined;
  aliases: string[];
  digest: string;
  /** Priorities and fields are taken as written, never matched to the project's spelling. */
  exact: boolean;
  /** Its id was given by a person or a formula, not by a tool that keeps it for good. */
  isOwnSheet: boolean;
  columns: SheetColumns | undefined;
}

/** Its `id` and `aliases` are now only those that no other case has. */
export interface Matched extends Incoming {
  /** The case that the record describes, if the project has it. */
  number: number | undefined;
  identity: string;
}

const namesOf = ({ id, aliases }: Incoming) => (id === undefined ? aliases : [id, ...aliases]);

const resembling = statement<{ pair: string }, [rows: string]>(`
  select pair from jsonb_to_recordset($1::jsonb)
    as wanted (pair text, number int, name text, file text, suite text, title jsonb, steps jsonb)
  cross join lateral (
    select from case_versions
    where case_number = wanted.number and (
      content->'title' = title or (content->'steps' = steps and steps <> '[]')
      or ((select file from case_imports
           where case_number = wanted.number and id = wanted.name) = wanted.file
        and (select path from suites where number = case_versions.suite) = wanted.suite))
    limit 1
  ) found`);

const pairOf = (place: number, number: number) => `${place} ${number}`;

/** Decides which case each record describes. No case is given to two records of one import. */
export class Matcher {
  readonly #claimed = new Set<number>();
  readonly #namesInUse = new Set<string>();
  #namesakes: Namesakes | undefined;

  constructor(
    private readonly db: TenantDb,
    private readonly survey: Survey,
    private readonly warnings: Notices,
  ) {}

  claim(number: number): void {
    this.#claimed.add(number);
  }

  isClaimed(number: number): boolean {
    return this.#claimed.has(number);
  }

  async match(batch: Incoming[]): Promise<Matched[]> {
    const owners = await findCases(this.db, batch.flatMap(namesOf));
    const alike = await this.#resemblances(batch, owners);
    const matched = batch.map((record, place): Matched => {
      const named = namesOf(record).map((name) => {
        const number = owners.get(name)?.number;
        if (number === undefined || this.#claimed.has(number)) return undefined;
        return !isCommonId(name) || alike.has(pairOf(place, number)) ? number : undefined;
      });
      const number = named.find((found) => found !== undefined);
      if (number !== undefined) this.claim(number);
      return this.#withFreeNames(record, number, owners);
    });
    await this.#matchByName(
      matched.filter(({ id, number }) => id === undefined && number === undefined),
      batch.length === this.survey.total,
    );
    return matched;
  }

  /** A common id names a case that once had this title or these steps, or came from this file. */
  async #resemblances(batch: Incoming[], owners: Map<string, CaseRef>): Promise<Set<string>> {
    const pairs = batch.flatMap((record, place) =>
      namesOf(record).flatMap((name) => {
        const number = isCommonId(name) ? owners.get(name)?.number : undefined;
        return number === undefined ? [] : { pair: pairOf(place, number), number, name, record };
      }),
    );
    const rows = pairs.map(({ record: { where, suite, content }, ...named }) => {
      const { title, steps } = content;
      return { file: sourceOf(where), suite, title, steps, ...named };
    });
    const alike = new Set<string>();
    for (const slice of slices(rows, CASES_AT_ONCE)) {
      for (const { pair } of await resembling(this.db, JSON.stringify(slice))) alike.add(pair);
    }
    const strangers = await strangersAmong(
      this.db,
      pairs.filter(({ pair }) => alike.has(pair)),
    );
    for (const { pair } of strangers) alike.delete(pair);
    return alike;
  }

  #withFreeNames(
    record: Incoming,
    number: number | undefined,
    owners: Map<string, CaseRef>,
  ): Matched {
    const free = [...new Set(namesOf(record))].filter((name) => {
      const owner = owners.get(name)?.number;
      if (owner === undefined ? !this.#namesInUse.has(name) : owner === number) return true;
      const other =
        owner === undefined ? "another case" : `another case, ${caseKeys.format(owner)}`;
      this.warnings.add(record.where, `${quote(name)} names ${other}, so it is no alias of this.`);
      return false;
    });
    for (const name of free) this.#namesInUse.add(detached(name));
    const id = free.find((name) => name === record.id);
    const identity =
      record.id !== undefined && id === undefined
        ? identityOf(sourceOf(record.where), record.id)
        : identityOf(record.suite, record.content.title);
    return { number, identity, ...record, id, aliases: free.filter((name) => name !== id) };
  }

  /** Unchanged records choose first, so that a twin added or moved displaces none of them. */
  async #matchByName(records: Matched[], isOnlyBatch: boolean): Promise<void> {
    if (records.length === 0) return;
    // Reading every case once costs less than a search for each of many batches.
    const namesakes = (this.#namesakes ??= await Namesakes.load(
      this.db,
      this.survey,
      isOnlyBatch ? records : undefined,
    ));
    const pairBy = (digestOf: (record: Matched) => string) =>
      records.flatMap((record) => {
        if (record.number !== undefined) return [];
        const number = (record.number = namesakes.take(digestOf(record), this.#claimed));
        if (number === undefined) return [];
        this.claim(number);
        return { record, number };
      });
    pairBy(({ digest }) => digest);
    pairBy((record) => fromFile(sourceOf(record.where), nameOf(record)));
    for (const { record, number } of await strangersAmong(this.db, pairBy(nameOf))) {
      record.number = undefined;
      this.#claimed.delete(number);
      namesakes.putBack(nameOf(record), number);
    }
    // A record that lost its id to another case is still known by that id in its own file.
    pairBy((record) => fromFile(sourceOf(record.where), record.identity));
  }
}
