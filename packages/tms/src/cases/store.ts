import {
  quote,
  Refusal,
  type Author,
  type Transaction,
  type WriteContext,
} from "@proctor/contract";
import { statement, takeNumbers } from "@proctor/db";
import type { VersionSource } from "@proctor/db/cases";
import { IndexChanges, reindex, type Indexed } from "../search/reindex.ts";
import { ensureSuites } from "../suites/store.ts";
import { contentOf, isSameState, type CaseState } from "./content.ts";
import { caseKeys } from "./keys.ts";
import type { StoredCase } from "./read.ts";

export type Writer = Pick<WriteContext, "db" | "author" | "now">;

export interface CaseWrite extends CaseState {
  /** The case that this replaces, as read under `lockCaseWriters`. Without it, a new case. */
  base?: StoredCase;
  /** For a new case: a number that no case has and none will be given. */
  number?: number;
  /** Added to those that the case has. */
  aliases?: string[];
  /** The draft being promoted. Its author is the version's, and the writer its reviewer. */
  draft?: Author & { number: number };
}

export interface SavedCase extends StoredCase {
  key: string;
  outcome: "created" | "updated" | "unchanged";
}

const insertVersions = statement<never, [rows: string, source: string, now: Date]>(`
  with written as (
    select * from jsonb_to_recordset($1::jsonb) as written (
      number int, version int, suite int, content jsonb, draft int, reviewer uuid,
      "personId" uuid, via text, "sessionId" uuid, client text)
  ), heads as (
    insert into cases (number, version, suite, priority, tags, requirements)
    select number, version, suite, content->>'priority',
      array(select jsonb_array_elements_text(content->'tags')),
      array(select jsonb_array_elements_text(content->'requirements'))
    from written
    on conflict (project_id, number) do update
    set version = excluded.version, suite = excluded.suite, priority = excluded.priority,
      tags = excluded.tags, requirements = excluded.requirements, scanned = false
  )
  insert into case_versions (case_number, version, suite, content, draft, reviewer,
    person_id, via, session_id, client, source, created_at)
  select *, $2, $3 from written`);

/**
 * The one way that cases are written: versions, suites, aliases and the search index, in a fixed
 * number of statements for any number of cases. A write that changes nothing makes no version.
 */
export async function saveCases(
  { db, author, now }: Writer,
  writes: CaseWrite[],
  source: VersionSource,
  /** For a caller that saves many batches, and stores the index itself. */
  pending?: IndexChanges,
): Promise<SavedCase[]> {
  if (writes.length === 0) return [];
  const suites = await ensureSuites(
    db,
    writes.map(({ suite }) => suite),
  );
  const newCount = writes.filter(({ base, number }) => !base && !number).length;
  let nextNumber = newCount > 0 ? await takeNumbers(db, "case", newCount) : 0;
  const planned = writes.map((write) => ({
    saved: nextVersion(write, write.base?.number ?? write.number ?? nextNumber++),
    ...write,
  }));

  const changing = planned.filter(({ saved }) => saved.outcome !== "unchanged");
  const rows = changing.map(({ saved: { number, version, suite, content }, draft }) => {
    const { personId, via, sessionId, client } = draft ?? author;
    const review = draft && { draft: draft.number, reviewer: author.personId };
    const writtenBy = { personId, via, sessionId, client, ...review };
    return { number, version, suite: suites.get(suite), content, ...writtenBy };
  });
  if (rows.length > 0) await insertVersions(db, JSON.stringify(rows), source, now);
  const index = (pending ?? new IndexChanges()).note(
    changing.flatMap(({ base }) => (base ? indexed(base) : [])),
    changing.map(({ saved }) => indexed(saved)),
  );
  if (!pending) await index.store(db);
  await addAliases(
    db,
    planned.flatMap(({ aliases = [], saved: { number } }) =>
      aliases.map((alias) => ({ alias, number })),
    ),
  );
  return planned.map(({ saved }) => saved);
}

function nextVersion({ base, suite, content }: CaseWrite, number: number): SavedCase {
  const next = { key: caseKeys.format(number), number, suite, content: contentOf(content) };
  if (!base) return { version: 1, archived: false, outcome: "created", ...next };
  const { version, archived } = base;
  return isSameState(base, next)
    ? { version, archived, outcome: "unchanged", ...next }
    : { version: version + 1, archived, outcome: "updated", ...next };
}

function indexed({ number, content, archived }: StoredCase): Indexed {
  return { shelf: archived ? "archive" : "cases", number, content };
}

const insertAliases = statement(`
  insert into case_aliases (alias, case_number) select * from unnest($1::text[], $2::int[])
  on conflict do nothing`);

const takenAlias = statement<{ alias: string; owner: number }>(`
  select alias, owner from unnest($1::text[], $2::int[]) as wanted (alias, number)
  cross join lateral (
    select case_number as owner from case_aliases where alias = wanted.alias limit 1
  ) found
  where owner <> number limit 1`);

async function addAliases(db: Transaction, aliases: { alias: string; number: number }[]) {
  if (aliases.length === 0) return;
  const columns = [aliases.map(({ alias }) => alias), aliases.map(({ number }) => number)];
  const [, [taken]] = await Promise.all([
    insertAliases(db, ...columns),
    takenAlias(db, ...columns),
  ]);
  if (!taken) return;
  const owner = caseKeys.format(taken.owner);
  throw new Refusal("duplicate", `The alias ${quote(taken.alias)} belongs to ${owner}.`);
}

const markArchived = statement<never, [number[], Date | null, string | null, number | null]>(`
  update cases set archived_at = $2, archived_in = $3, merged_into = $4, scanned = false
  where number = any($1::int[])`);

/** Takes cases read under `lockCaseWriters`, and gives the keys of those that it changed. */
export async function setArchived(
  { db, author, now }: Writer,
  cases: StoredCase[],
  archived: boolean,
  mergedInto: number | null = null,
): Promise<string[]> {
  const moving = cases.filter((stored) => stored.archived !== archived);
  const numbers = moving.map(({ number }) => number);
  const session = archived ? author.sessionId : null;
  await markArchived(db, numbers, archived ? now : null, session, mergedInto);
  await reindex(
    db,
    moving.map(indexed),
    moving.map((stored) => indexed({ ...stored, archived })),
  );
  return numbers.map(caseKeys.format);
}
