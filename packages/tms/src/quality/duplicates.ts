import {
  cursorInput,
  cursorOutput,
  cutPage,
  decodeCursor,
  defineOperation,
  Refusal,
} from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import { duplicateGroups } from "@proctor/qa/checks";
import { z } from "zod";
import { applyChanges } from "../cases/content.ts";
import { assertLabelsFit } from "../cases/inputs.ts";
import { caseKeys, caseReference } from "../cases/keys.ts";
import { assertNotArchived } from "../cases/lookup.ts";
import { caseContentOutput } from "../cases/output.ts";
import { lockCase, lockCases, readCases } from "../cases/read.ts";
import { saveCases, setArchived } from "../cases/store.ts";
import { casesToScan, compareNextCases, storeComparison } from "./scan.ts";

const PAGE = 20;
const MAX_GROUP = 100;

const isCurrent = (side: string) =>
  `${side}_version = (select version from cases where number = ${side} and archived_at is null)`;

const selectPairs = statement<{ first: number; second: number; score: number }, []>(`
  select first, second, score from duplicate_pairs
  where not dismissed and ${isCurrent("first")} and ${isCurrent("second")} order by first, second`);

export const listDuplicates = defineOperation({
  name: "list_duplicates",
  description: "Groups of cases that look like one test written more than once.",
  tier: "read",
  toolset: "quality",
  input: z.strictObject({ cursor: cursorInput }),
  output: z.object({
    groups: z.array(
      z.object({
        cases: z.array(
          caseContentOutput.extend({
            key: z.string(),
            suite: z.string(),
            version: z.number(),
            /** How like the most central case of the group it is, from 0 to 1. */
            score: z.number(),
          }),
        ),
        /** Members past the first 100, which show once these are merged. */
        more: z.number().optional(),
      }),
    ),
    total: z.number(),
    /** New or changed cases that the scan has not reached. */
    waiting: z.number(),
    cursor: cursorOutput,
  }),
  async run({ db, caller }, { cursor }) {
    const after = decodeCursor(cursor, z.int()) ?? 0;
    const [pairs, waiting] = await Promise.all([selectPairs(db), casesToScan(db)]);
    const scores = new Map(pairs.map(({ first, second, score }) => [`${first} ${second}`, score]));
    const all = duplicateGroups(pairs.map(({ first, second }) => [first, second] as const))
      .map(([leader = 0, ...others]) => ({ leader, members: [leader, ...others] }))
      .sort((a, b) => a.leader - b.leader);
    const shown = all.filter(({ leader }) => leader > after).slice(0, PAGE + 1);
    const stored = await readCases(
      db,
      shown.flatMap(({ members }) => members.slice(0, MAX_GROUP).map((number) => ({ number }))),
    );
    const groups = shown.map(({ leader, members }) => ({
      cases: stored
        .filter(({ number }) => members.includes(number))
        .map(({ number, suite, version, content }) => ({
          key: caseKeys.format(number),
          suite,
          version,
          score: scores.get(`${Math.min(leader, number)} ${Math.max(leader, number)}`) ?? 1,
          ...content,
        })),
      more: members.length > MAX_GROUP ? members.length - MAX_GROUP : undefined,
    }));
    const page = cutPage(caller, groups, PAGE, (_, index) => shown[index]?.leader);
    return { groups: page.items, total: all.length, waiting, cursor: page.cursor };
  },
});

export const scanDuplicates = defineOperation({
  name: "scan_duplicates",
  description:
    "Compare the next 100 new or changed cases with the rest now, ahead of the scheduled scan.",
  tier: "contained",
  role: "lead",
  toolset: "quality",
  input: z.strictObject({}),
  output: z.object({ scanned: z.number(), waiting: z.number() }),
  async run({ db, project, changed }) {
    changed({ kind: "duplicate_scan", key: project.key });
    const comparison = await compareNextCases(db);
    await storeComparison(db, comparison);
    return { scanned: comparison.batch.length, waiting: await casesToScan(db) };
  },
});

const dismissAll = statement<never, [numbers: number[]]>(`
  insert into duplicate_pairs (first, second, first_version, second_version, score, dismissed)
  select first, second, 0, 0, 0, true from unnest($1::int[]) as first, unnest($1::int[]) as second
  where first < second
  on conflict (project_id, first, second) do update set dismissed = true`);

export const dismissDuplicates = defineOperation({
  name: "dismiss_duplicates",
  description:
    "Say that these cases all test different things, so that they are not grouped again.",
  tier: "contained",
  role: "lead",
  toolset: "quality",
  input: z.strictObject({ keys: z.array(caseReference).min(2).max(MAX_GROUP) }),
  output: z.object({ dismissed: z.array(z.string()) }),
  async run({ db, changed }, { keys }) {
    const numbers = (await lockCases(db, keys)).map(({ number }) => number);
    await dismissAll(db, numbers);
    const dismissed = numbers.map(caseKeys.format);
    for (const key of dismissed) changed({ kind: "duplicate_dismissed", key });
    return { dismissed };
  },
});

export const mergeCases = defineOperation({
  name: "merge_cases",
  description:
    "Keep one case and archive its duplicates. It gains their tags and requirements; " +
    "their history, results and links stay with them.",
  tier: "contained",
  role: "lead",
  toolset: "quality",
  input: z.strictObject({
    keep: caseReference,
    duplicates: z.array(caseReference).min(1).max(MAX_GROUP),
  }),
  output: z.object({ key: z.string(), version: z.number(), archived: z.array(z.string()) }),
  async run(context, input) {
    const base = await lockCase(context.db, input.keep);
    const duplicates = await lockCases(context.db, input.duplicates);
    if (duplicates.some(({ number }) => number === base.number)) {
      throw new Refusal("invalid_input", "duplicates: leave out the case that you keep.");
    }
    const all = [base, ...duplicates];
    all.forEach(assertNotArchived);
    const tags = all.flatMap(({ content }) => content.tags ?? []);
    const requirements = all.flatMap(({ content }) => content.requirements ?? []);
    assertLabelsFit(base.number, tags, requirements);
    const merged = applyChanges(base, { tags, requirements });
    const { key, version } = onlyRow(await saveCases(context, [{ base, ...merged }], "merge"));
    const archived = await setArchived(context, duplicates, true, base.number);
    for (const changed of [key, ...archived])
      context.changed({ kind: "case_merged", key: changed });
    return { key, version, archived };
  },
});
