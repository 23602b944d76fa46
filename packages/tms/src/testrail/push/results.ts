import { testRail } from "@proctor/connectors";
import { z } from "zod";
import { runKeys } from "../../runs/keys.ts";
import { slices } from "../../slices.ts";
import { linksFrom, saveLinks } from "../ledger.ts";
import type { Layout } from "../mapping/layout.ts";
import { subjectOf } from "../mapping/text.ts";
import { runBookmark } from "../pull/run.ts";
import type { Sync } from "../sync.ts";
import { resultBody, type SignedOff, type Standing } from "./standing.ts";
import { intentsFor, writeOnce } from "./write-once.ts";

const RESULTS_AT_ONCE = 100;

/** Gives the items that the TestRail run cannot take, or nothing while a write is in doubt. */
export async function addResults(
  sync: Sync,
  layout: Layout,
  run: SignedOff,
  remoteRun: number,
  items: Standing[],
) {
  const { project } = sync.job;
  const key = runKeys.format(run.number);
  const step = `add_results_for_cases ${remoteRun}`;
  const linkLanded = (landed: testRail.Result[]) =>
    landed.flatMap(({ id, comment }) => {
      const subject = subjectOf(comment, project);
      return subject?.startsWith(`${key}/`) ? { remoteId: id, key: subject } : [];
    });
  const listResults = () => sync.client.list(`get_results_for_run/${remoteRun}`, testRail.result);
  const send = (batch: Standing[]) =>
    writeOnce(
      sync,
      {
        key,
        step,
        path: `add_results_for_cases/${remoteRun}`,
        body: { results: batch.map((item) => resultBody(layout, project, item, run.signer)) },
        answer: z.array(testRail.result),
        async look() {
          const landed = await listResults();
          const links = linkLanded(landed);
          const known = await linksFrom(
            sync.job.db,
            "result",
            links.map((link) => link.key),
          );
          return links.length > known.length ? landed : undefined;
        },
        async record({ db }, landed) {
          for (const links of slices(linkLanded(landed), 1_000))
            await saveLinks(db, "result", links);
        },
      },
      batch.length > 0 && run.signer !== null,
    );
  const isInDoubt = async () =>
    (await intentsFor(sync, key)).some((intent) => intent.step === step);
  const unsent = async (some: Standing[]) => {
    const links = await linksFrom(
      sync.job.db,
      "result",
      some.map((item) => item.key),
    );
    const sent = new Set(links.map((link) => link.key));
    return some.filter((item) => item.sequence !== null && !sent.has(item.key));
  };

  if (await isInDoubt()) await send([]);
  if (await isInDoubt()) return undefined;
  const waiting = await unsent(items);
  const isClosed = (await runBookmark.read(sync.job.db, [remoteRun]))(remoteRun)?.isFinal;
  if (waiting.length === 0 || isClosed) return waiting;
  // One case outside the run would make TestRail refuse the whole batch.
  const tests = await sync.client.list(`get_tests/${remoteRun}`, testRail.test);
  const held = new Set(tests.map(({ case_id: id }) => id));
  const fitting = waiting.filter(({ remoteCase }) => held.has(remoteCase));
  for (const batch of slices(fitting, RESULTS_AT_ONCE)) {
    if (!(await send(batch)) || (await unsent(batch)).length > 0) return undefined;
  }
  return waiting.filter(({ remoteCase }) => !held.has(remoteCase));
}
