import { PAGE_SIZE, testRail } from "@proctor/connectors";
import { fingerprint } from "@proctor/guard";
import { slices } from "../../slices.ts";
import { defineBookmark } from "../ledger.ts";
import type { Layout } from "../mapping/layout.ts";
import type { Sync } from "../sync.ts";
import { mergeCases } from "./merge-cases.ts";

const DAY_MS = 86_400_000;

interface SuiteBookmark {
  /** What cases were read under. Renaming a section, say, changes them without saying so. */
  basis: string;
  /** When every case was last asked for. */
  wholeAt: number;
  since?: number;
  /** A listing that was cut short. */
  listing?: { offset: number; nextSince: number };
}

const bookmark = defineBookmark<SuiteBookmark>("suite");

export async function pullCases(sync: Sync, layout: Layout): Promise<void> {
  const { sections, fields, priorities, sharedSteps } = layout;
  const bookmarkOf = await bookmark.read(sync.job.db, sections.suites);
  const shared = fingerprint(fields, priorities, [...sharedSteps]);
  for (const suite of sections.suites) {
    const basis = fingerprint(shared, sections.pathsIn(suite));
    const kept = bookmarkOf(suite);
    const now = sync.connection.startedAt.getTime();
    // Once a day everything is listed, for a case that a deletion moved onto a page already read.
    const isCurrent = kept?.basis === basis && now - kept.wholeAt < DAY_MS;
    const { wholeAt = now, since, listing } = isCurrent ? kept : {};
    const nextSince = listing?.nextSince ?? sync.nextSince;
    const filters = { suite_id: suite, updated_after: since, offset: listing?.offset };
    for await (const page of sync.client.pages(
      `get_cases/${layout.project}`,
      testRail.testCase,
      filters,
    )) {
      for (const cases of slices(page.items, PAGE_SIZE)) await mergeCases(sync, layout, cases);
      const reached = { basis, wholeAt, since, listing: { offset: page.offset, nextSince } };
      await sync.turn(({ db }) => bookmark.save(db, suite, reached));
    }
    await sync.turn(({ db }) => bookmark.save(db, suite, { basis, wholeAt, since: nextSince }));
  }
}
