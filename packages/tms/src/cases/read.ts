import { Refusal, type TenantDb, type Transaction } from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import type { CaseState } from "./content.ts";
import { caseKeys } from "./keys.ts";
import { lockCaseWriters } from "./lock.ts";
import { resolveCases } from "./lookup.ts";

export interface StoredCase extends CaseState {
  number: number;
  version: number;
  archived: boolean;
}

const atVersions = statement<StoredCase, [numbers: number[], versions: (number | null)[]]>(`
  select wanted.number, head.archived, found.*
  from unnest($1::int[], $2::int[]) as wanted (number, version)
  cross join lateral (
    select version, archived_at is not null as archived from cases
    where number = wanted.number limit 1
  ) head
  cross join lateral (
    select version, content, (select path from suites where number = suite) as suite
    from case_versions
    where case_number = wanted.number and version = coalesce(wanted.version, head.version) limit 1
  ) found`);

/** Each at the version given, or else its current one, in the same order. */
export async function readCases(
  db: TenantDb,
  wanted: { number: number; version?: number }[],
): Promise<StoredCase[]> {
  if (wanted.length === 0) return [];
  return atVersions(
    db,
    wanted.map(({ number }) => number),
    wanted.map(({ version }) => version ?? null),
  );
}

export function unknownVersion(key: string, version: number, latest: number): Refusal {
  return new Refusal("not_found", `${key} has no version ${version}. Its latest is ${latest}.`);
}

export async function readVersion(
  db: TenantDb,
  current: { number: number; version: number },
  version: number,
): Promise<StoredCase> {
  const [found] = await readCases(db, [{ number: current.number, version }]);
  if (!found) throw unknownVersion(caseKeys.format(current.number), version, current.version);
  return found;
}

/** The cases with these keys or aliases, each once. */
async function readNamedCases(db: TenantDb, references: string[]): Promise<StoredCase[]> {
  const found = await resolveCases(db, references);
  return readCases(db, [...new Map(found.map((named) => [named.number, named])).values()]);
}

/** Reads cases in order to change them. */
export async function lockCases(db: Transaction, references: string[]): Promise<StoredCase[]> {
  await lockCaseWriters(db);
  return readNamedCases(db, references);
}

export async function lockCase(db: Transaction, reference: string): Promise<StoredCase> {
  return onlyRow(await lockCases(db, [reference]));
}

export function assertVersion(key: string, current: number, expected: number): void {
  if (current === expected) return;
  throw new Refusal(
    "version_conflict",
    `${key} is at version ${current}, not ${expected}. Read it again, then send what still applies.`,
    { details: { currentVersion: current } },
  );
}
