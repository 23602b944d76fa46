import { notFound, type TenantDb } from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import { defineTask, fingerprint, type TaskContext } from "@proctor/guard";
import { resolveSubtrees } from "../suites/lookup.ts";

/** Each person keeps their most recently used snapshots in a project. */
const SNAPSHOTS_KEPT = 30;
export const SMALL_PROJECT = 5_000;

/** The cases of an export, as lists in step with each other. */
export interface Snapshot {
  id: string;
  numbers: number[];
  versions: number[];
  marks: number[];
}

interface Selection {
  suites?: string[];
  tags?: string[];
}

export interface PinnedCase {
  number: number;
  version: number;
}

const present = statement<Omit<Snapshot, "id">, [number[] | null, tags: string[] | null]>(`
  select coalesce(json_agg(number), '[]') as numbers, coalesce(json_agg(version), '[]') as versions,
    coalesce(json_agg(mark), '[]') as marks
  from (
    select number, version, hashtext(concat(
      (select path from suites where suites.number = cases.suite),
      array(select alias from case_aliases where case_number = number order by alias))) as mark
    from cases
    where archived_at is null and ($1::int[] is null or suite = any($1))
      and ($2::text[] is null or tags && $2)
    order by number
  ) chosen`);

/** One statement, so that it never holds half of an import. */
async function takeSnapshot(
  { db, project }: TaskContext,
  { suites, tags }: Selection,
): Promise<Snapshot> {
  const scope = suites && (await resolveSubtrees(db, suites)).map(({ number }) => number);
  const lists = onlyRow(await present(db, scope ?? null, tags ?? null));
  // In hex, because a command line would take a leading hyphen for an option.
  const digest = Buffer.from(fingerprint(project.id, lists), "base64url");
  return { id: digest.toString("hex", 0, 12), ...lists };
}

const upsert = statement<never, [string, person: string, number[], number[], number[], Date]>(`
  insert into export_snapshots (id, person_id, numbers, versions, marks, used_at)
  values ($1, $2, $3, $4, $5, $6)
  on conflict (project_id, id, person_id) do update set used_at = $6`);

const dropOldest = statement<never, [person: string, inUse: string[]]>(`
  delete from export_snapshots where person_id = $1 and id <> all($2) and id in (
    select id from export_snapshots where person_id = $1
    order by used_at desc offset ${SNAPSHOTS_KEPT})`);

async function keepSnapshot(
  { db, author, now }: TaskContext,
  { id, numbers, versions, marks }: Snapshot,
  since = id,
): Promise<void> {
  await upsert(db, id, author.personId, numbers, versions, marks, now);
  await dropOldest(db, author.personId, [id, since]);
}

const byId = statement<Snapshot, [string]>(`
  select id, to_json(numbers) as numbers, to_json(versions) as versions, to_json(marks) as marks
  from export_snapshots where id = $1 limit 1`);

export async function readSnapshot(db: TenantDb, id: string): Promise<Snapshot> {
  const [snapshot] = await byId(db, id);
  if (!snapshot) throw notFound("snapshot", id, "It may be too old. Export without since.");
  return snapshot;
}

/** Comparing states, unlike comparing times, misses no change that was slow to commit. */
export function difference(
  snapshot: Snapshot,
  earlier: Snapshot | undefined,
): { changed: PinnedCase[]; removed: number[] } {
  const places = new Map(earlier?.numbers.map((number, place) => [number, place]));
  const changed = snapshot.numbers.flatMap((number, place) => {
    const before = places.get(number) ?? -1;
    places.delete(number);
    const version = snapshot.versions[place] ?? 0;
    const isSame =
      earlier?.versions[before] === version && earlier.marks[before] === snapshot.marks[place];
    return isSame ? [] : { number, version };
  });
  return { changed, removed: [...places.keys()] };
}

interface Wanted extends Selection {
  since?: string;
  /** In the whole project. */
  cases: number;
}

/** Keeps a snapshot, and counts how it differs from the one before. */
export const snapshotCases = defineTask({
  name: "snapshot_cases",
  isSmall: ({ cases }: Wanted) => cases <= SMALL_PROJECT,
  async run(context: TaskContext, { since, ...selection }: Wanted) {
    const earlier = since === undefined ? undefined : await readSnapshot(context.db, since);
    const taken = await takeSnapshot(context, selection);
    await keepSnapshot(context, taken, since);
    const { changed, removed } = difference(taken, earlier);
    return { snapshot: taken.id, changed: changed.length, removed: removed.length };
  },
});
