import type { TenantDb } from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import { z } from "zod";
import { inHalves, middleOf } from "../cases/halves.ts";
import { emailSql } from "../cases/output.ts";
import { isPending } from "../drafts/states.ts";
import type { DraftRow } from "../drafts/store.ts";

/** From 0 to 1, or null while there is nothing to divide by. */
const share = z.number().nullable();

export const figuresOutput = z.object({
  drafts: z.number(),
  pending: z.number(),
  withdrawn: z.number(),
  /** Promoted as written, promoted with the reviewer's edits, and rejected. */
  clean: z.number(),
  edited: z.number(),
  rejected: z.number(),
  /** Returned for changes at least once, whatever came of them. */
  sentBack: z.number(),
  acceptanceRate: share,
  /** Means over promoted drafts: the words that the reviewer changed, and their share of all. */
  editedWords: z.number().nullable(),
  editDistance: share,
  /** Of the edited drafts, those where a rule could have made the edit. */
  mechanicalShare: share,
  /** Of the drafts of new cases, those flagged as likely duplicates. */
  duplicateRate: share,
  /** Cases that the drafts became: those that have been run, and those that have ever failed. */
  casesRun: z.number(),
  casesFailed: z.number(),
  defectYield: share,
});

/** Agents' drafts that are alike in all that the figures ask about. */
export interface Alike extends Pick<
  DraftRow,
  "state" | "editKind" | "sentBack" | "likelyDuplicate"
> {
  month: string;
  person: string;
  client: string;
  isNew: boolean;
  wasRun: boolean;
  failed: boolean;
  drafts: number;
  /** Sums over the `measured` drafts, which have a record of their reviewer's edits. */
  editedWords: number;
  editedShare: number;
  measured: number;
  /** The unarchived cases that have run often and never failed. */
  neverFailed: [caseNumber: number, runs: number][] | null;
}

type Filter = [since: Date | string, until: Date | string, minRuns: number];

const ofNewCase = (table: string) =>
  `${table}.case_number = drafts.case_number and base_version is null`;

const runsSql = `(
  select count(*)::int from run_items
  where ${ofNewCase("run_items")} and reported_at is not null and outcome in ('passed', 'failed'))`;

// A failure counts even if a retest then passed, but not if it was retracted.
const failedSql = `(
  select true from results
  where ${ofNewCase("results")} and outcome = 'failed' and retracts is null and not exists (
    select from results later
    where later.retracts is not null and (later.case_number, later.run, later.retracts)
      = (results.case_number, results.run, results.sequence) offset 0)
  limit 1) is not null`;

const selectAlike = inHalves<Alike, Filter>(
  (isInHalf) => `
  select to_char(month, 'YYYY-MM') as month, ${emailSql("person_id")} as person,
    coalesce(client, 'unknown') as client, state, edit_kind as "editKind", sent_back as "sentBack",
    likely_duplicate as "likelyDuplicate", is_new as "isNew", runs is null as failed,
    coalesce(runs > 0, true) as "wasRun",
    count(*)::int as drafts, count(edited_words)::int as measured,
    coalesce(sum(edited_words), 0)::float8 as "editedWords",
    coalesce(sum(edited_share::float8), 0) as "editedShare",
    to_json(array_agg(array[case_number, runs]) filter (where runs >= $4 and (
      select true from cases where number = case_number and archived_at is not null) is null)
    ) as "neverFailed"
  from (
    select date_trunc('month', created_at at time zone 'UTC') as month, person_id,
      client collate "C", state collate "C", edit_kind collate "C", sent_back, likely_duplicate,
      edited_words, edited_share, case_number, base_version is null as is_new,
      -- The runs of a case that has failed need no counting.
      case when case_number is null then 0 when ${failedSql} then null else ${runsSql} end as runs
    from drafts
    where number ${isInHalf} and via = 'agent' and created_at >= $2 and created_at < $3 offset 0
  ) written
  group by written.month, person_id, written.client, 4, 5, 6, 7, 8, 9, 10`,
);

// Only a draft that has a case costs look-ups.
const selectMiddle = statement<{ middle: number }, []>(
  `select ${middleOf("drafts where case_number is not null")} as middle`,
);

export async function readAlike(db: TenantDb, ...filter: Filter): Promise<Alike[]> {
  return selectAlike(db, onlyRow(await selectMiddle(db)).middle, ...filter);
}

const ratio = (part: number, whole: number) =>
  whole === 0 ? null : Math.round((part * 1_000) / whole) / 1_000;

export function figuresOf(groups: Alike[]): z.output<typeof figuresOutput> {
  const sum = (value: (group: Alike) => number) =>
    groups.reduce((total, group) => total + value(group), 0);
  const count = (holds: (group: Alike) => boolean) =>
    sum((group) => (holds(group) ? group.drafts : 0));
  const inState = (wanted: Alike["state"]) => count(({ state }) => state === wanted);
  const editedAs = (wanted: Alike["editKind"]) => count(({ editKind }) => editKind === wanted);

  const [promoted, rejected] = [inState("promoted"), inState("rejected")];
  const edited = editedAs("mechanical") + editedAs("substantive");
  const measured = sum((group) => group.measured);
  const editedWords = sum((group) => group.editedWords);
  const editedShare = sum((group) => group.editedShare);
  const ofNewCases = count(({ isNew }) => isNew);
  const duplicates = count(({ isNew, likelyDuplicate }) => isNew && likelyDuplicate);
  const casesRun = count(({ wasRun }) => wasRun);
  const casesFailed = count(({ failed }) => failed);
  return {
    drafts: sum(({ drafts }) => drafts),
    pending: count(isPending),
    withdrawn: inState("withdrawn"),
    clean: editedAs("none"),
    edited,
    rejected,
    sentBack: count(({ sentBack }) => sentBack),
    acceptanceRate: ratio(promoted, promoted + rejected),
    editedWords: ratio(editedWords, measured),
    editDistance: ratio(editedShare, measured),
    mechanicalShare: ratio(editedAs("mechanical"), edited),
    duplicateRate: ratio(duplicates, ofNewCases),
    casesRun,
    casesFailed,
    defectYield: ratio(casesFailed, casesRun),
  };
}
