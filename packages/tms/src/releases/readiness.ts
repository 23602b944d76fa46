import {
  cursorInput,
  cursorOutput,
  cutPage,
  decodeCursor,
  defineOperation,
} from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import { z } from "zod";
import { linkOutput, linksSql } from "../links/output.ts";
import { outcomeRank } from "../results/last-result.ts";
import { standsForItem } from "../results/output.ts";
import { itemFields, itemOutput, ofPinnedVersion } from "../runs/item-details.ts";
import { progressJson, progressOutput, type RunProgress } from "../runs/progress.ts";
import { releaseReference, resolveRelease } from "./lookup.ts";
import { describeRelease, releaseOutput } from "./releases.ts";

const PAGE = 100;

/** Each case and configuration once: its latest verdict, which an unfinished retest leaves standing. */
const latestItems = (release: string) => `
  select distinct on (case_number, configuration) * from run_items
  where run = any(array(select number from runs where release = ${release} and state <> 'discarded'))
  order by case_number, configuration, outcome in ('untested', 'in_progress'),
    reported_at desc nulls last, run desc`;

interface Figures {
  release: number;
  progress: RunProgress;
  unverified: number;
  flaky: number;
  runs: number;
  awaited: string[];
  strayFailures: number;
}

// A full join is never a nested loop, whatever the planner believes about the tenant.
const figuresOfWanted = `
  with of_release as (select * from runs where release = wanted and state <> 'discarded')
  select ${progressJson((outcome) => `count(*) filter (where outcome = '${outcome}')`)} as progress,
    count(item.run) filter (where result.unverified)::int as unverified,
    count(item.run) filter (where result.flaky)::int as flaky,
    (select count(*)::int from of_release) as runs,
    array(
      select 'R-' || number from of_release where build is null and state <> 'closed' order by number
    ) as awaited,
    (select count(*)::int from ci_tests
      where run = (select max(number) from of_release where tests is not null)
        and status = 'failed' and cases = '{}' and retried_in is null) as "strayFailures"
  from (${latestItems("wanted")}) item full join (
    select marked.* from of_release, lateral (
      select run, case_number, sequence, unverified, flaky from results
      where run = of_release.number and (unverified or flaky) offset 0) marked
  ) result on ${standsForItem}`;

export const figures = statement<Figures, [releases: number[]]>(`
  select wanted as release, counted.* from unnest($1::int[]) wanted, lateral (${figuresOfWanted}) counted`);

const problemOutput = itemOutput.extend({
  run: z.string(),
  title: z.string(),
  priority: z.string().optional(),
  links: z.array(linkOutput).optional(),
});

const problems = statement<{ problem: z.output<typeof problemOutput> }, [number, skip: number]>(`
  select json_strip_nulls(json_build_object(${itemFields}, 'run', 'R-' || item.run,
    'title', ${ofPinnedVersion("content->>'title'")},
    'priority', ${ofPinnedVersion("content->>'priority'")},
    'links', ${linksSql("links.case_number = item.case_number and links.run = item.run")})) as problem
  from (
    select *, ${outcomeRank} as rank from (${latestItems("$1")}) latest
    where outcome in ('failed', 'blocked')
    order by rank, case_number, configuration offset $2 limit ${PAGE + 1}
  ) item order by rank, case_number, configuration`);

const sentences = (all: [count: number, text: string][]) =>
  all.filter(([count]) => count > 0).map(([count, text]) => `${text}: ${count}`);

export function blockersOf({ progress, runs, awaited, strayFailures }: Figures): string[] {
  if (runs === 0) return ["No run belongs to this release."];
  const blockers = sentences([
    [progress.failed, "Failed cases"],
    [progress.blocked, "Blocked cases"],
    [progress.untested + progress.inProgress, "Cases without a verdict"],
    [strayFailures, "Failed tests in the latest CI run that match no case"],
  ]);
  if (awaited.length > 0) blockers.push(`Runs not signed off: ${awaited.join(", ")}`);
  return blockers.length === 0 && progress.passed === 0 ? ["No case has passed."] : blockers;
}

export const getRelease = defineOperation({
  name: "get_release",
  description:
    "Say whether a release (by name or key) is ready: each case's latest verdict across its " +
    "runs, what stands in the way, and the failed and blocked cases. Cannot release it.",
  tier: "read",
  scope: "read",
  toolset: "releases",
  input: z.strictObject({ key: releaseReference, cursor: cursorInput }),
  output: releaseOutput.extend({
    ready: z.boolean(),
    blockers: z.array(z.string()),
    warnings: z.array(z.string()),
    progress: progressOutput,
    runs: z.number(),
    problems: z.array(problemOutput),
    cursor: cursorOutput,
  }),
  async run({ db, caller }, { key, cursor }) {
    const skip = decodeCursor(cursor, z.int32().min(0)) ?? 0;
    const release = await resolveRelease(db, key);
    const [counted, rows] = await Promise.all([
      figures(db, [release.number]).then(onlyRow),
      problems(db, release.number, skip),
    ]);
    const found = rows.map(({ problem }) => problem);
    const page = cutPage(caller, found, PAGE, (_, index) => skip + index + 1);
    const blockers = blockersOf(counted);
    return {
      ...describeRelease(release),
      ready: blockers.length === 0,
      blockers,
      warnings: sentences([
        [counted.unverified, "Unverified passes"],
        [counted.flaky, "Flaky cases"],
        [counted.progress.skipped, "Skipped cases"],
      ]),
      progress: counted.progress,
      runs: counted.runs,
      problems: page.items,
      cursor: page.cursor,
    };
  },
});
