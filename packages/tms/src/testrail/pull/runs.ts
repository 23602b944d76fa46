import { testRail } from "@proctor/connectors";
import type { Transaction } from "@proctor/contract";
import { fingerprint } from "@proctor/guard";
import { checkFilesLater, clearProblems, defineBookmark, keysInDoubt, linksTo } from "../ledger.ts";
import type { Layout } from "../mapping/layout.ts";
import { subjectOf } from "../mapping/text.ts";
import type { Sync } from "../sync.ts";
import { readTesters } from "./assignees.ts";
import { readAuthors } from "./authors.ts";
import { pullRun, runBookmark, runSubject, type RunBookmark } from "./run.ts";

const planBookmark = defineBookmark<RunBookmark>("plan");

const runsOf = (plan: testRail.Plan): testRail.Run[] =>
  plan.entries.flatMap((entry) =>
    entry.runs.map((run) => ({
      ...run,
      name: `${plan.name}: ${run.name}`,
      description: run.description || entry.description || plan.description,
      created_on: run.created_on ?? plan.created_on,
      milestone_id: run.milestone_id ?? plan.milestone_id,
    })),
  );

/** Proctor has no plans, so the files of a plan or of an entry go to its first run. */
async function checkFilesOfPlan(db: Transaction, plan: testRail.Plan): Promise<void> {
  const all = runsOf(plan);
  const linkOf = await linksTo(
    db,
    "run",
    all.map(({ id }) => id),
  );
  const owners = [
    { source: `plan/${plan.id}`, runs: all },
    ...plan.entries.map(({ id, runs }) => ({ source: `plan_entry/${plan.id}/${id}`, runs })),
  ];
  const checks = owners.flatMap(({ source, runs }) => {
    const target = runs.map(({ id }) => linkOf(id)).find(Boolean)?.key;
    return target ? { source, target } : [];
  });
  await checkFilesLater(db, checks);
}

/** Every run, those in plans included. One that is closed in TestRail is read once. */
export async function pullRuns(sync: Sync, layout: Layout): Promise<void> {
  const { client, job } = sync;
  const readIn = sync.connection.startedAt.toISOString();
  const isDone = (bookmark?: RunBookmark) => bookmark?.isFinal || bookmark?.readIn === readIn;
  const authorOf = await readAuthors(sync, layout);
  const testers = await readTesters(sync, layout);
  const inDoubt = await keysInDoubt(job.db);

  async function pullEach(runs: testRail.Run[]): Promise<void> {
    const ids = runs.map(({ id }) => id);
    const [linkOf, bookmarkOf] = await Promise.all([
      linksTo(job.db, "run", ids),
      runBookmark.read(job.db, ids),
    ]);
    for (const remote of runs.toSorted((one, other) => one.id - other.id)) {
      const [link, bookmark] = [linkOf(remote.id), bookmarkOf(remote.id)];
      const ownKey = subjectOf(remote.description, job.project)?.split("/")[0];
      if (isDone(bookmark) || (!link && ownKey && inDoubt.has(ownKey))) continue;
      const pull = () => pullRun({ sync, layout, authorOf, testers, remote, link, bookmark });
      await sync.tolerating(runSubject(remote), pull);
    }
  }

  await pullEach(await client.list(`get_runs/${layout.project}`, testRail.run));
  const plans = await client.list(`get_plans/${layout.project}`, testRail.planSummary);
  const bookmarkOf = await planBookmark.read(
    job.db,
    plans.map(({ id }) => id),
  );
  for (const { id } of plans.filter((plan) => !isDone(bookmarkOf(plan.id)))) {
    const subject = `TestRail plan ${id}`;
    await sync.tolerating(subject, async () => {
      const plan = await client.get(`get_plan/${id}`, testRail.plan);
      const runs = runsOf(plan);
      await pullEach(runs);
      const ids = runs.map((run) => run.id);
      const reached = await runBookmark.read(job.db, ids);
      const isFinal = plan.is_completed && ids.every((run) => reached(run)?.isFinal);
      const digest = fingerprint(plan.is_completed, ids);
      await sync.turn(async ({ db }) => {
        if (digest !== bookmarkOf(id)?.digest) await checkFilesOfPlan(db, plan);
        await clearProblems(db, [subject]);
        await planBookmark.save(db, id, { readIn, isFinal, digest });
      });
    });
  }
}
