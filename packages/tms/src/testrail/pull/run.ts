import { PAGE_SIZE, testRail, TestRailError } from "@proctor/connectors";
import { fingerprint } from "@proctor/guard";
import { caseKeys } from "../../cases/keys.ts";
import { findCases } from "../../cases/lookup.ts";
import { statusesOf } from "../../results/statuses.ts";
import { addCases } from "../../runs/items.ts";
import { runNumber } from "../../runs/keys.ts";
import { lockRun, type Run } from "../../runs/lookup.ts";
import { slices } from "../../slices.ts";
import { caseIdsBy } from "../case-links.ts";
import {
  checkFilesLater,
  clearProblems,
  defineBookmark,
  linksTo,
  noteProblem,
  type Link,
} from "../ledger.ts";
import { saysSomething } from "../mapping/read-result.ts";
import { subjectOf } from "../mapping/text.ts";
import { readPart } from "../run-parts.ts";
import { OVERLAP_SECONDS, type Turn } from "../sync.ts";
import { pullAssignees, type Assignees, type Testers } from "./assignees.ts";
import { appendPulled } from "./results.ts";
import { adopt, follow, type TheirRun } from "./run-record.ts";

export interface RunBookmark {
  /** The sync that last read it. */
  readIn: string;
  since?: number;
  digest?: string;
  assignees?: Assignees;
  /** Closed in TestRail, so it never changes again. */
  isFinal?: boolean;
}

export const runBookmark = defineBookmark<RunBookmark>("run");
export const runSubject = (remote: testRail.Run) => `TestRail run ${remote.id}`;

interface RunPull extends TheirRun {
  testers: Testers;
  link: Link | undefined;
  bookmark: RunBookmark | undefined;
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
    .sort((one, other) => one.id - other.id);
}

/** Each test with the number of its case. One whose case is gone from TestRail has none. */
async function readTests({ sync, remote }: RunPull) {
  const tests = await sync.client.list(`get_tests/${remote.id}`, testRail.test);
  const linked = await caseIdsBy(
    sync.job.db,
    "remoteId",
    tests.flatMap(({ case_id: id }) => id ?? []),
  );
  const numbers = new Map(linked.map(({ remoteId, caseNumber }) => [remoteId, caseNumber]));
  return tests.map((test) => ({ ...test, caseNumber: numbers.get(test.case_id ?? 0) }));
}

const isOver = ({ state }: Run) => state === "closed" || state === "discarded";

async function lockUnsigned({ db }: Turn, key: string): Promise<Run> {
  const run = await lockRun(db, key);
  if (!isOver(run)) return run;
  throw new TestRailError(
    "rejected",
    `It has new results, but ${key} is ${run.state}. Reopen it to take them in.`,
  );
}

export async function pullRun(pull: RunPull): Promise<void> {
  const { sync, layout, authorOf, testers, remote, bookmark } = pull;
  const read = {
    readIn: sync.connection.startedAt.toISOString(),
    since: sync.nextSince,
    digest: fingerprint(remote, testers.digest),
    assignees: bookmark?.assignees,
  };
  const results = await unseenResults(pull);
  const hasChanged = results.length > 0 || read.digest !== bookmark?.digest;
  if (!hasChanged) return sync.turn(({ db }) => runBookmark.save(db, remote.id, read));

  const tests = await readTests(pull);
  const caseOf = new Map(tests.map(({ id, caseNumber }) => [id, caseNumber]));
  const { key, detail } = pull.link ?? (await adopt(pull));
  const { configuration, isTheirs } = readPart(detail);
  await sync.turn(async ({ db }) => {
    const run = await lockRun(db, key);
    if (isOver(run)) return;
    const keys = [...caseOf.values()].flatMap((number) => (number ? caseKeys.format(number) : []));
    await addCases(db, run, [...(await findCases(db, keys)).values()]);
  });

  const statuses = statusesOf(sync.job.project);
  const reading = { run: runNumber(key), configuration, layout, statuses, authorOf };
  const placed = results.flatMap((result) => {
    const caseNumber = caseOf.get(result.test_id);
    return caseNumber && saysSomething(layout, result) ? { remote: result, caseNumber } : [];
  });
  for (const batch of slices(placed, PAGE_SIZE)) {
    await sync.turn(async (turn) => {
      await lockUnsigned(turn, key);
      await appendPulled(turn, reading, batch);
    });
  }

  // A stray test's case may only be newer than this sync, unless the run was closed before it.
  const strays = tests.filter(({ caseNumber }) => !caseNumber).length;
  const startedOn = sync.connection.startedAt.getTime() / 1_000 - OVERLAP_SECONDS;
  const isFinal = remote.is_completed && (strays === 0 || (remote.completed_on ?? 0) < startedOn);
  await sync.turn(async (turn) => {
    const { db } = turn;
    const run = await lockRun(db, key);
    const earlier = bookmark?.assignees;
    const assignees = isOver(run)
      ? earlier
      : await pullAssignees(turn, { run, configuration, remote, tests, testers, earlier });
    if (isTheirs && !isOver(run)) await follow(turn, { ...remote, is_completed: isFinal }, run);
    await checkFilesLater(db, [{ source: `run/${remote.id}`, target: key }]);
    if (strays === 0) await clearProblems(db, [runSubject(remote)]);
    else
      await noteProblem(
        turn,
        runSubject(remote),
        `${key} lacks ${strays} of its tests, whose cases Proctor does not have.`,
      );
    const open = strays > 0 ? { readIn: read.readIn, since: bookmark?.since } : read;
    const reached = isFinal ? { readIn: read.readIn, isFinal } : { ...open, assignees };
    await runBookmark.save(db, remote.id, reached);
  });
}
