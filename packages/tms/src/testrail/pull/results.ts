import type { testRail } from "@proctor/connectors";
import { results, runItems } from "@proctor/db/runs";
import { and, eq } from "drizzle-orm";
import { appendResult } from "../../results/append.ts";
import { readItems } from "../../results/item-state.ts";
import { UNTESTED, type Verdict } from "../../results/merge.ts";
import type { Status } from "../../results/statuses.ts";
import { resultKeys, runKeys } from "../../runs/keys.ts";
import { checkFilesLater, isAmong, saveLinks } from "../ledger.ts";
import { plainText } from "../mapping/text.ts";
import type { Turn } from "../sync.ts";
import type { Authors } from "./authors.ts";
import { dateOf } from "./milestones.ts";

const UNIT_SECONDS: Record<string, number> = { w: 144_000, d: 28_800, h: 3_600, m: 60, s: 1 };

/** Such as `1m 30s`. TestRail counts working days of eight hours. */
function secondsIn(elapsed: string | null | undefined): number | null {
  const parts = [...(elapsed ?? "").matchAll(/(\d{1,9}(?:\.\d{1,9})?) ?([wdhms])/g)];
  return (
    parts.reduce(
      (sum, [, count, unit = ""]) => sum + Number(count) * (UNIT_SECONDS[unit] ?? 0),
      0,
    ) || null
  );
}

export interface ResultReading {
  run: number;
  configuration: string;
  authorOf: Authors;
  statusOf(id: number): Status;
}

/** A result without a status is a comment, and leaves the verdict as it was. */
function verdictOf(
  remote: testRail.Result,
  before: Verdict,
  stepCount: number,
  reading: ResultReading,
): Verdict {
  const { stranger } = reading.authorOf(remote.created_by);
  const lines = [
    plainText(remote.comment),
    remote.version && `Version: ${remote.version}`,
    remote.defects && `Defects: ${remote.defects}`,
    stranger && `By ${stranger} in TestRail.`,
  ];
  const notes = lines.filter(Boolean).join("\n") || null;
  if (!remote.status_id) return { ...before, notes, personNotes: notes };
  const { name: status, countsAs: outcome } = reading.statusOf(remote.status_id);
  const steps = (remote.custom_step_results ?? []).slice(0, stepCount).map((step, index) => {
    const { name, countsAs } = reading.statusOf(step.status_id ?? 3);
    const note = plainText(step.actual) || undefined;
    return { step: index + 1, status: name, outcome: countsAs, note, byPerson: true };
  });
  const durationSeconds = secondsIn(remote.elapsed);
  return {
    ...UNTESTED,
    status,
    outcome,
    given: true,
    steps,
    notes,
    personNotes: notes,
    durationSeconds,
  };
}

/** Appends results, oldest first, to a run that the caller holds. Of two, the later one stands. */
export async function appendPulled(
  turn: Turn,
  reading: ResultReading,
  pulled: { remote: testRail.Result; caseNumber: number }[],
): Promise<void> {
  const { db } = turn;
  const { run, configuration } = reading;
  const byCase = new Map<number, testRail.Result[]>();
  for (const { caseNumber, remote } of pulled)
    byCase.set(caseNumber, [...(byCase.get(caseNumber) ?? []), remote]);
  const times = await db
    .select({ caseNumber: runItems.caseNumber, at: runItems.reportedAt })
    .from(runItems)
    .where(
      and(
        eq(runItems.run, run),
        eq(runItems.configuration, configuration),
        isAmong(runItems.caseNumber, [...byCase.keys()]),
      ),
    );
  const reportedAt = new Map(times.map(({ caseNumber, at }) => [caseNumber, Number(at)]));
  const links: { remoteId: number; key: string }[] = [];

  async function appendTo(caseNumber: number, remotes: testRail.Result[]) {
    for (const remote of remotes) {
      const item = (await readItems(db, run, caseNumber)).find(
        (one) => one.configuration === configuration,
      );
      if (!item) return;
      const verdict = verdictOf(
        remote,
        item.standing?.verdict ?? UNTESTED,
        item.stepCount,
        reading,
      );
      const { author } = reading.authorOf(remote.created_by);
      const now = dateOf(remote.created_on);
      const id = { run, caseNumber, sequence: item.nextSequence };
      const isOvertaken = remote.created_on + 1 <= (reportedAt.get(caseNumber) ?? 0) / 1_000;
      // A comment must not displace a result, which may be one that has yet to be pushed.
      if (isOvertaken || !remote.status_id) {
        const history = { ...id, ...verdict, ...author, configuration, version: item.version };
        await db.insert(results).values({ ...history, createdAt: now });
      } else {
        await appendResult({ db, author, now }, item, verdict);
      }
      links.push({ remoteId: remote.id, key: resultKeys.format(id) });
    }
  }

  await Promise.all(Array.from(byCase, ([caseNumber, remotes]) => appendTo(caseNumber, remotes)));
  await saveLinks(db, "result", links);
  const target = runKeys.format(run);
  const withFiles = pulled.filter(({ remote }) => remote.attachment_ids?.length);
  await checkFilesLater(
    db,
    withFiles.map(({ remote }) => ({ source: `test/${remote.test_id}`, target })),
  );
  if (links.length > 0) turn.changed({ kind: "run", key: target });
}
