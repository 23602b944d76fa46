import { testRail } from "@proctor/connectors";
import { statement } from "@proctor/db";
import { fingerprint } from "@proctor/guard";
import { caseKeys } from "../../cases/keys.ts";
import { emailSql } from "../../cases/output.ts";
import { releaseKeys } from "../../releases/lookup.ts";
import { runKeys } from "../../runs/keys.ts";
import {
  clearProblems,
  defineBookmark,
  keysInDoubt,
  linksFrom,
  noteProblem,
  saveLinks,
} from "../ledger.ts";
import type { Layout } from "../mapping/layout.ts";
import { cut, signed, subjectOf } from "../mapping/text.ts";
import { readPart, writePart, type RunPart } from "../run-parts.ts";
import type { Sync } from "../sync.ts";
import { addResults } from "./results.ts";
import { SECTIONS } from "./sections.ts";
import { readStanding, type SignedOff, type Standing } from "./standing.ts";
import { forgetIntents, writeOnce } from "./write-once.ts";

const pushed = defineBookmark<{ closedAt: Date | null }>("pushed");

/** A run that TestRail closed has no `closed_by`. */
export const runsToPush = statement<SignedOff, [since: Date | null]>(`
  select number, title, summary, release, closed_at as "closedAt",
    ${emailSql("closed_by")} as signer
  from runs
  where exists (select from testrail_writes where key = 'R-' || number) or (
    state = 'closed' and closed_by is not null and closed_at >= $1
    and closed_at is distinct from (
      select (value->>'closedAt')::timestamptz from testrail_bookmarks where name = 'pushed ' || number))
  order by number`);

async function addRun(
  sync: Sync,
  layout: Layout,
  run: SignedOff,
  part: RunPart,
  items: Standing[],
  sequel: number,
) {
  const { project, db } = sync.job;
  const key = runKeys.format(run.number);
  const subject = `${key}/${fingerprint(part, sequel).replace(/\W/g, "").slice(0, 8)}`;
  const [milestone] = await linksFrom(db, "milestone", [releaseKeys.format(run.release ?? 0)]);
  const write = {
    key,
    step: `add_run ${subject}`,
    path: `add_run/${layout.project}`,
    body: {
      suite_id: part.suite,
      name: cut(part.configuration ? `${run.title} (${part.configuration})` : run.title, 250),
      description: signed(run.summary ?? "", project, subject, `Signed off by ${run.signer}.`),
      milestone_id: milestone && Number(milestone.remoteId),
      include_all: false,
      case_ids: items.map(({ remoteCase }) => remoteCase),
    },
    answer: testRail.run,
    async look() {
      const listed = await sync.client.list(`get_runs/${layout.project}`, testRail.run);
      return listed.findLast(({ description }) => subjectOf(description, project) === subject);
    },
  };
  const made = await writeOnce<testRail.Run>(
    sync,
    {
      ...write,
      record: (turn, { id }) =>
        saveLinks(turn.db, "run", [{ remoteId: id, key, detail: writePart(part) }]),
    },
    run.signer !== null,
  );
  return made?.id;
}

/**
 * A TestRail run's cases are never changed, as that can delete its results: what it lacks goes in
 * a run of its own. Gives the results whose cases are gone, or nothing while a write is in doubt.
 */
async function pushPart(
  sync: Sync,
  layout: Layout,
  run: SignedOff,
  part: RunPart,
  items: Standing[],
) {
  const links = (await linksFrom(sync.job.db, "run", [runKeys.format(run.number)])).filter(
    ({ detail }) => {
      const { suite, configuration } = readPart(detail);
      return suite === part.suite && configuration === part.configuration;
    },
  );
  let left: Standing[] | undefined = items;
  for (const { remoteId } of links)
    left &&= await addResults(sync, layout, run, Number(remoteId), left);
  if (!left?.length) return left;

  const cases = await sync.client.list(
    `get_cases/${layout.project}`,
    testRail.testCase.pick({ id: true }).strip(),
    { suite_id: part.suite ?? undefined },
  );
  const existing = new Set<unknown>(cases.map(({ id }) => id));
  const fitting = left.filter(({ remoteCase }) => existing.has(remoteCase));
  if (fitting.length === 0) return left;
  const added = await addRun(sync, layout, run, part, fitting, links.length);
  return added === undefined ? undefined : addResults(sync, layout, run, added, left);
}

function partsOf(items: Standing[]) {
  const parts = new Map<string, { part: RunPart; items: Standing[] }>();
  for (const item of items.filter(({ remoteCase }) => remoteCase)) {
    const part = { suite: item.remoteSuite, configuration: item.configuration, isTheirs: false };
    const group = parts.get(writePart(part)) ?? { part, items: [] };
    parts.set(writePart(part), group);
    group.items.push(item);
  }
  return parts.values();
}

async function pushRun(sync: Sync, layout: Layout, run: SignedOff): Promise<void> {
  const key = runKeys.format(run.number);
  const items = await readStanding(sync.job.db, run);
  if (!items) return;
  const unlinked = items.filter(({ remoteCase }) => !remoteCase);
  const inDoubt = await keysInDoubt(sync.job.db);
  const isOnItsWay = ({ caseNumber }: Standing) =>
    inDoubt.has(SECTIONS) || inDoubt.has(caseKeys.format(caseNumber));
  if (unlinked.some(isOnItsWay)) return;

  const unsent = [unlinked];
  for (const { part, items: inPart } of partsOf(items)) {
    const left = await pushPart(sync, layout, run, part, inPart);
    if (!left) {
      sync.hasWritesInDoubt ||= run.signer !== null;
      return;
    }
    unsent.push(left);
  }
  await forgetIntents(sync, key);
  const leftOut = unsent.flat().filter(({ sequence }) => sequence !== null);
  await sync.turn(async (turn) => {
    const [first] = leftOut;
    if (first) {
      const count = `${leftOut.length} of its results, such as that of ${caseKeys.format(first.caseNumber)}`;
      return noteProblem(turn, key, `Not sent yet: ${count}. Their cases are not in TestRail.`);
    }
    await clearProblems(turn.db, [key]);
    await pushed.save(turn.db, run.number, { closedAt: run.closedAt });
  });
}

export async function pushRuns(sync: Sync, layout: Layout): Promise<void> {
  for (const run of await runsToPush(sync.job.db, sync.connection.pushSince)) {
    await sync.tolerating(runKeys.format(run.number), () => pushRun(sync, layout, run));
  }
}
