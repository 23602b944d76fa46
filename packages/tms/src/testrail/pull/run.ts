import { PAGE_SIZE, testRail, TestRailError } from "@proctor/connectors";
import { statement } from "@proctor/db";
import { fingerprint } from "@proctor/guard";
import { caseKeys } from "../../cases/keys.ts";
import { findCases } from "../../cases/lookup.ts";
import { releaseKeys } from "../../releases/lookup.ts";
import { statusesOf } from "../../results/statuses.ts";
import { configurationSetting } from "../../runs/configurations.ts";
import { openRun } from "../../runs/create-run.ts";
import { addCases } from "../../runs/items.ts";
import { runKeys, runNumber } from "../../runs/keys.ts";
import { lockRun, setRunFields, type Run } from "../../runs/lookup.ts";
import { slices } from "../../slices.ts";
import { caseIdsBy } from "../case-links.ts";
import {
  checkFilesLater,
  clearProblems,
  defineBookmark,
  linksTo,
  noteProblem,
  saveLinks,
  type Link,
} from "../ledger.ts";
import type { Layout } from "../mapping/layout.ts";
import { statusFor } from "../mapping/statuses.ts";
import { cut, plainText, subjectOf } from "../mapping/text.ts";
import { readPart, writePart } from "../run-parts.ts";
import type { Sync, Turn } from "../sync.ts";
import type { Authors } from "./authors.ts";
import { dateOf } from "./milestones.ts";
import { appendPulled } from "./results.ts";
import { growSetting } from "./vocabulary.ts";

const MAX_CONFIGURATIONS = 100;

export interface RunBookmark {
  /** The sync that last read it. */
  readIn: string;
  since?: number;
  digest?: string;
  /** Closed in TestRail, so it never changes again. */
  isFinal?: boolean;
}

export const runBookmark = defineBookmark<RunBookmark>("run");
export const runSubject = (remote: testRail.Run) => `TestRail run ${remote.id}`;

export interface RunPull {
  sync: Sync;
  layout: Layout;
  authorOf: Authors;
  remote: testRail.Run;
  link: Link | undefined;
  bookmark: RunBookmark | undefined;
}

async function adopt({ sync, layout, authorOf, remote }: RunPull): Promise<Link> {
  const configuration = cut(remote.config ?? "", 100);
  const chosen = layout.configGroups.flatMap(({ name, configs }) =>
    configs
      .filter(({ id }) => remote.config_ids?.includes(id))
      .map((one) => [name, one.name] as const),
  );
  await growSetting(sync, configurationSetting, ({ configurations }) => {
    const isKnown = !configuration || configurations.some(({ name }) => name === configuration);
    const added = isKnown ? [] : [{ name: configuration, values: Object.fromEntries(chosen) }];
    return { configurations: [...configurations, ...added].slice(0, MAX_CONFIGURATIONS) };
  });
  return sync.turn(async (turn) => {
    const { number } = await openRun(
      {
        ...turn,
        author: authorOf(remote.created_by).author,
        now: remote.created_on ? dateOf(remote.created_on) : turn.now,
      },
      { title: cut(remote.name, 200), configurations: configuration ? [configuration] : [] },
    );
    const detail = writePart({ suite: remote.suite_id, configuration, isTheirs: true });
    const link = { remoteId: remote.id, key: runKeys.format(number), detail };
    await saveLinks(turn.db, "run", [link]);
    return link;
  });
}

async function unseenResults({ sync, remote, bookmark }: RunPull) {
  const filters = { created_after: bookmark?.since };
  const listed = await sync.client.list(
    `get_results_for_run/${remote.id}`,
    testRail.result,
    filters,
  );
  const linkOf = await linksTo(
    sync.job.db,
    "result",
    listed.map(({ id }) => id),
  );
  return listed
    .filter(({ id, comment }) => !linkOf(id) && !subjectOf(comment, sync.job.project))
    .filter((result) => result.status_id || result.comment)
    .sort((one, other) => one.id - other.id);
}

/** The number of each test's case. A test whose case is gone from TestRail has none. */
async function casesOfTests({ sync, remote }: RunPull) {
  const tests = await sync.client.list(`get_tests/${remote.id}`, testRail.test);
  const linked = await caseIdsBy(
    sync.job.db,
    "remoteId",
    tests.flatMap(({ case_id: id }) => id ?? []),
  );
  const numbers = new Map(linked.map(({ remoteId, caseNumber }) => [remoteId, caseNumber]));
  return new Map(tests.map(({ id, case_id: caseId }) => [id, numbers.get(caseId ?? 0)]));
}

async function lockUnsigned({ db }: Turn, key: string): Promise<Run> {
  const run = await lockRun(db, key);
  if (run.state !== "closed" && run.state !== "discarded") return run;
  throw new TestRailError(
    "rejected",
    `It has new results, but ${key} is ${run.state}. Reopen it to take them in.`,
  );
}

const ownResults = statement<unknown, [run: number]>(`
  select from run_items where run = $1 and result is not null and not exists (
    select from testrail_links
    where kind = 'result' and key = 'R-' || run || '/TC-' || case_number || '/' || result)
  limit 1`);

async function follow(turn: Turn, { remote }: RunPull, run: Run): Promise<void> {
  const milestone = (await linksTo(turn.db, "milestone", [remote.milestone_id ?? 0]))(
    remote.milestone_id,
  );
  const closedAt = remote.completed_on ? dateOf(remote.completed_on) : turn.now;
  // Results that were reported in Proctor still need a person's sign-off.
  const closes = remote.is_completed && (await ownResults(turn.db, run.number)).length === 0;
  await setRunFields(turn.db, run, {
    title: cut(remote.name, 200),
    release: milestone ? releaseKeys.parse(milestone.key) : run.release,
    summary: run.summary ?? (plainText(remote.description) || null),
    ...(closes && { state: "closed", closedAt, finishedAt: closedAt }),
  });
  turn.changed({ kind: "run", key: runKeys.format(run.number) });
}

export async function pullRun(pull: RunPull): Promise<void> {
  const { sync, layout, authorOf, remote, bookmark } = pull;
  const read = {
    readIn: sync.connection.startedAt.toISOString(),
    since: sync.nextSince,
    digest: fingerprint(remote),
  };
  const results = await unseenResults(pull);
  const hasChanged = results.length > 0 || read.digest !== bookmark?.digest;
  if (!hasChanged) return sync.turn(({ db }) => runBookmark.save(db, remote.id, read));

  const caseOf = await casesOfTests(pull);
  const { key, detail } = pull.link ?? (await adopt(pull));
  const { configuration, isTheirs } = readPart(detail);
  await sync.turn(async ({ db }) => {
    const run = await lockRun(db, key);
    if (run.state === "closed" || run.state === "discarded") return;
    const keys = [...caseOf.values()].flatMap((number) => (number ? caseKeys.format(number) : []));
    await addCases(db, run, [...(await findCases(db, keys)).values()]);
  });

  const statuses = statusesOf(sync.job.project);
  const statusOf = (id: number) => statusFor(layout, statuses, id);
  const placed = results.flatMap((result) => {
    const caseNumber = caseOf.get(result.test_id);
    return caseNumber ? { remote: result, caseNumber } : [];
  });
  for (const batch of slices(placed, PAGE_SIZE)) {
    await sync.turn(async (turn) => {
      await lockUnsigned(turn, key);
      await appendPulled(turn, { run: runNumber(key), configuration, authorOf, statusOf }, batch);
    });
  }

  await sync.turn(async (turn) => {
    const { db } = turn;
    const run = await lockRun(db, key);
    if (isTheirs && run.state !== "closed" && run.state !== "discarded")
      await follow(turn, pull, run);
    await checkFilesLater(db, [{ source: `run/${remote.id}`, target: key }]);
    const strays = [...caseOf.values()].filter((number) => !number).length;
    if (strays === 0) await clearProblems(db, [runSubject(remote)]);
    else
      await noteProblem(
        turn,
        runSubject(remote),
        `${key} lacks ${strays} of its tests, whose cases Proctor does not have.`,
      );
    // The case of a stray test in an open run may only be newer than this sync.
    const again = { readIn: read.readIn, since: bookmark?.since };
    const isFinal = remote.is_completed;
    await runBookmark.save(db, remote.id, strays > 0 && !isFinal ? again : { ...read, isFinal });
  });
}
