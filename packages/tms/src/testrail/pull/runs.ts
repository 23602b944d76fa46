import { testRail } from "@proctor/connectors";
import { defineBookmark, keysInDoubt, linksTo } from "../ledger.ts";
import type { Layout } from "../mapping/layout.ts";
import { subjectOf } from "../mapping/text.ts";
import type { Sync } from "../sync.ts";
import { readAuthors } from "./authors.ts";
import { pullRun, runBookmark, runSubject, type RunBookmark } from "./run.ts";

const planBookmark = defineBookmark<RunBookmark>("plan");

/** Every run, those in plans included. One that is closed in TestRail is read once. */
export async function pullRuns(sync: Sync, layout: Layout): Promise<void> {
  const { client, job } = sync;
  const readIn = sync.connection.startedAt.toISOString();
  const isDone = (bookmark?: RunBookmark) => bookmark?.isFinal || bookmark?.readIn === readIn;
  const authorOf = await readAuthors(sync, layout);
  const inDoubt = await keysInDoubt(job.db);

  async function pullEach(runs: testRail.Run[]): Promise<boolean> {
    const ids = runs.map(({ id }) => id);
    const [linkOf, bookmarkOf] = await Promise.all([
      linksTo(job.db, "run", ids),
      runBookmark.read(job.db, ids),
    ]);
    let isWhole = true;
    for (const remote of runs.toSorted((one, other) => one.id - other.id)) {
      const [link, bookmark] = [linkOf(remote.id), bookmarkOf(remote.id)];
      const ownKey = subjectOf(remote.description, job.project)?.split("/")[0];
      if (isDone(bookmark) || (!link && ownKey && inDoubt.has(ownKey))) continue;
      const pull = () => pullRun({ sync, layout, authorOf, remote, link, bookmark });
      if (!(await sync.tolerating(runSubject(remote), pull))) isWhole = false;
    }
    return isWhole;
  }

  await pullEach(await client.list(`get_runs/${layout.project}`, testRail.run));
  const plans = await client.list(`get_plans/${layout.project}`, testRail.planSummary);
  const bookmarkOf = await planBookmark.read(
    job.db,
    plans.map(({ id }) => id),
  );
  for (const { id } of plans.filter((plan) => !isDone(bookmarkOf(plan.id)))) {
    await sync.tolerating(`TestRail plan ${id}`, async () => {
      const plan = await client.get(`get_plan/${id}`, testRail.plan);
      const runs = plan.entries
        .flatMap((entry) => entry.runs)
        .map((run) => ({
          ...run,
          name: `${plan.name}: ${run.name}`,
          created_on: run.created_on ?? plan.created_on,
          milestone_id: run.milestone_id ?? plan.milestone_id,
        }));
      const isFinal = (await pullEach(runs)) && plan.is_completed;
      await sync.turn(({ db }) => planBookmark.save(db, id, { readIn, isFinal }));
    });
  }
}
