import type { testRail } from "@proctor/connectors";
import { results, runItems } from "@proctor/db/runs";
import { and, eq } from "drizzle-orm";
import { groupBy } from "../../group-by.ts";
import { appendResult } from "../../results/append.ts";
import { readItems } from "../../results/item-state.ts";
import { UNTESTED } from "../../results/merge.ts";
import type { Status } from "../../results/statuses.ts";
import { resultKeys, runKeys } from "../../runs/keys.ts";
import { checkFilesLater, isAmong, saveLinks } from "../ledger.ts";
import type { Layout } from "../mapping/layout.ts";
import { readResult } from "../mapping/read-result.ts";
import { dateOf } from "../mapping/text.ts";
import type { Turn } from "../sync.ts";
import type { Authors } from "./authors.ts";

interface ResultReading {
  run: number;
  configuration: string;
  layout: Layout;
  statuses: Status[];
  authorOf: Authors;
}

/** Appends results, oldest first, to a run that the caller holds. Of two, the later one stands. */
export async function appendPulled(
  turn: Turn,
  reading: ResultReading,
  pulled: { remote: testRail.Result; caseNumber: number }[],
): Promise<void> {
  const { db } = turn;
  const { run, configuration } = reading;
  const byCase = groupBy(pulled, ({ caseNumber }) => caseNumber);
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

  async function appendTo(caseNumber: number, remotes: typeof pulled) {
    for (const { remote } of remotes) {
      const item = (await readItems(db, run, caseNumber)).find(
        (one) => one.configuration === configuration,
      );
      if (!item) return;
      const { author, stranger } = reading.authorOf(remote.created_by);
      const before = item.standing?.verdict ?? UNTESTED;
      const verdict = readResult(remote, {
        ...reading,
        before,
        stepCount: item.stepCount,
        stranger,
      });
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
