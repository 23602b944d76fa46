import type { TenantDb } from "@proctor/contract";
import { statement } from "@proctor/db";
import type { CaseRecord } from "@proctor/formats";
import { caseKeys } from "../cases/keys.ts";
import { readCases } from "../cases/read.ts";
import { CASES_AT_ONCE, slices } from "../slices.ts";
import type { PinnedCase } from "./snapshots.ts";

const LOOK_UPS_AT_ONCE = 5000;

export interface Names {
  key: string;
  /** The id that the case was imported with, or else its key. */
  id: string;
  aliases: string[];
}

const aliasesOf = statement<{ number: number; id: string | null; aliases: string[] }, [number[]]>(`
  select number, (select id from case_imports where case_number = number),
    array(select alias from case_aliases where case_number = number order by alias collate "C")
      as aliases
  from unnest($1::int[]) as number`);

export async function namesOf(db: TenantDb, numbers: number[]): Promise<Names[]> {
  const names: Names[] = [];
  for (const slice of slices(numbers, LOOK_UPS_AT_ONCE)) {
    for (const { number, id, aliases } of await aliasesOf(db, slice)) {
      const key = caseKeys.format(number);
      names.push({ key, id: aliases.find((alias) => alias === id) ?? key, aliases });
    }
  }
  return names;
}

interface ExportedCase {
  key: string;
  version: number;
  record: CaseRecord & { id: string };
}

/** `idFrom` says which name is the record's id. Its other aliases go with it. */
export async function* exportedCases(
  db: TenantDb,
  pinned: PinnedCase[],
  idFrom: "id" | "key",
): AsyncGenerator<ExportedCase> {
  for (const slice of slices(pinned, CASES_AT_ONCE)) {
    const numbers = slice.map(({ number }) => number);
    const [cases, names] = await Promise.all([readCases(db, slice), namesOf(db, numbers)]);
    const namesByKey = new Map(names.map((named) => [named.key, named]));
    for (const { number, version, suite, content } of cases) {
      const key = caseKeys.format(number);
      const named = namesByKey.get(key);
      const id = named?.[idFrom] ?? key;
      const aliases = named?.aliases.filter((alias) => alias !== id);
      const record = { id, ...(aliases?.length && { aliases }), suite, ...content };
      yield { key, version, record };
    }
  }
}

const fieldsIn = statement<{ name: string }, [numbers: number[], versions: number[]]>(`
  select distinct jsonb_object_keys((
    select content->'fields' from case_versions
    where case_number = pinned.number and version = pinned.version)) as name
  from unnest($1::int[], $2::int[]) as pinned (number, version)`);

export async function fieldNamesOf(db: TenantDb, pinned: PinnedCase[]): Promise<string[]> {
  const names = new Set<string>();
  for (const slice of slices(pinned, LOOK_UPS_AT_ONCE)) {
    const numbers = slice.map(({ number }) => number);
    const versions = slice.map(({ version }) => version);
    for (const { name } of await fieldsIn(db, numbers, versions)) names.add(name);
  }
  return [...names].sort();
}
