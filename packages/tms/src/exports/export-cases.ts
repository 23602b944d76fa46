import { defineOutsideOperation } from "@proctor/contract";
import { z } from "zod";
import { label } from "../cases/inputs.ts";
import { readStatistics } from "../search/postings.ts";
import { suiteReference } from "../suites/path.ts";
import { expiryOfLinks, exportFormats, linkExpiry, linkTo } from "./links.ts";
import { snapshotCases } from "./snapshots.ts";

/** A read, but it notes what it held in a transaction of its own, as only an outside call can. */
export const exportCases = defineOutsideOperation({
  name: "export_cases",
  description:
    "Export cases as JSON Lines, TestRail CSV or an archive of Markdown, and get a link to the " +
    "file that lasts 15 minutes. Cannot export drafts or archived cases.",
  tier: "read",
  scope: "read",
  closedWorld: true,
  toolset: "files",
  input: z.strictObject({
    format: z.enum(exportFormats).default("jsonl"),
    suites: z.array(suiteReference).min(1).max(200).optional(),
    tags: z.array(label).min(1).max(50).optional(),
    since: z
      .string()
      .max(100)
      .optional()
      .describe("An earlier export's snapshot, to get only what has changed."),
  }),
  output: z.object({
    format: z.enum(exportFormats),
    cases: z.number(),
    url: z.string(),
    /** With `since`: the cases that were archived or left the selection. */
    removed: z.number().optional(),
    removedUrl: z.string().optional(),
    expiresAt: linkExpiry,
    snapshot: z.string(),
  }),
  async run(context, { format, ...wanted }) {
    const { since } = wanted;
    const { caseCount } = await readStatistics(context.db, [], ["cases"]);
    const { snapshot, changed, removed } = await context.transaction((db) =>
      snapshotCases.perform({ ...context, db }, { ...wanted, cases: caseCount }),
    );
    const source = { snapshot, since, among: caseCount };
    return {
      format,
      cases: changed,
      url: await linkTo(context, { kind: format, cases: changed, ...source }),
      ...(since !== undefined && {
        removed,
        removedUrl: await linkTo(context, { kind: "removed", cases: removed, ...source }),
      }),
      expiresAt: expiryOfLinks(context.now).toISOString(),
      snapshot,
    };
  },
});
