import type { TenantDb } from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import { outcomes } from "@proctor/db/runs";
import { fieldOf, noProgress, type RunProgress } from "../runs/progress.ts";
import { tallyAll, tallyOne } from "./tallies.ts";

export interface Covered {
  key: string;
  title?: string;
  url?: string;
  progress: RunProgress;
  /** In milliseconds, or 0 if none of its cases has passed. */
  lastPassedAt: number;
}

const fieldByInitial = new Map(outcomes.map((outcome) => [outcome[0], fieldOf(outcome)]));

// Nearly in natural order already, which spares the sort most of its slow comparisons.
const selectSaved = statement<
  { saved: [key: string, title: string, url: string | null][] },
  [only: string | null]
>(`
  select to_json(array(
    select array[key, title, url] from requirements where $1::text is null or key = $1
    order by length(key), key collate "C")) as saved`);

const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;

/** Every requirement that is saved or that a case names, or `only` one, in natural order. */
export async function readMatrix(db: TenantDb, release: number | null, only?: string) {
  const [tallies, { saved }] = await Promise.all([
    only === undefined ? tallyAll(db, release) : tallyOne(db, release, only),
    selectSaved(db, only ?? null).then(onlyRow),
  ]);
  const matrix = new Map<string, Covered>();
  for (const [key, title, url] of saved) {
    matrix.set(key, { key, title, url: url ?? undefined, progress: noProgress(), lastPassedAt: 0 });
  }
  for (const [key, initials, lastPassedAt] of tallies) {
    const covered = matrix.get(key) ?? { key, progress: noProgress(), lastPassedAt };
    matrix.set(key, covered);
    covered.lastPassedAt = Math.max(covered.lastPassedAt, lastPassedAt);
    covered.progress.total += initials.length;
    for (const initial of initials) covered.progress[fieldByInitial.get(initial) ?? "untested"]++;
  }
  return [...matrix.values()].sort((a, b) => naturalOrder(a.key, b.key));
}
