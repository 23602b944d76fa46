import type { Project, ProjectContext } from "@proctor/contract";
import { statement } from "@proctor/db";
import type { CaseContent } from "@proctor/db/cases";
import { outcomes } from "@proctor/db/runs";
import { z } from "zod";
import { attachmentsSql, attachmentSummary } from "../attachments/read.ts";
import { caseContentOutput, emailSql, stepOutput } from "../cases/output.ts";
import { partFields, partFor } from "../cases/parts.ts";
import { linkOutput, linksSql } from "../links/output.ts";
import {
  resultJson,
  resultOutput,
  standsForItem,
  withStepAtFault,
  type ResultOutput,
} from "../results/output.ts";
import { statusesOf } from "../results/statuses.ts";

/** A built-in status also finds the project's own that count as it. */
export const statusFilter = (project: Project) =>
  z.enum([...statusesOf(project).map(({ name }) => name), "in_progress"]);

export const itemOutput = z.object({
  case: z.string(),
  configuration: z.string().optional(),
  /** Its place in the run, and its identity there. */
  position: z.number(),
  /** The pinned version. */
  version: z.number(),
  suite: z.string(),
  status: z.string(),
  outcome: z.enum(outcomes),
  assignee: z.string().optional(),
});

/** SQL for the fields of `itemOutput` inside `json_build_object`, for the row `item`. */
export const itemFields = `
  'case', 'TC-' || item.case_number, 'configuration', nullif(item.configuration, ''),
  'position', item.position, 'version', item.version,
  'suite', (select path from suites where suites.number = item.suite),
  'status', item.status, 'outcome', item.outcome,
  'assignee', ${emailSql("item.assignee")}`;

/** SQL: a subquery on the version that the row `item` pins. */
export const ofPinnedVersion = (value: string) => `(
  select ${value} from case_versions pinned
  where pinned.case_number = item.case_number and pinned.version = item.version)`;

export const itemDetailsOutput = itemOutput.extend({
  ...caseContentOutput.shape,
  steps: z.array(stepOutput.extend({ step: z.number() })),
  /** Set when the case has been edited since it was pinned. */
  latestVersion: z.number().optional(),
  ...partFields,
  result: resultOutput.optional(),
  links: z.array(linkOutput).optional(),
  attachments: z.array(attachmentSummary).optional(),
});
type ItemDetails = z.output<typeof itemDetailsOutput>;

interface Row {
  item: Omit<ItemDetails, keyof CaseContent | "result">;
  content: CaseContent;
  result: ResultOutput | null;
}

/** Reads the items that `chosen` selects from `run_items`, with all that is needed to execute them. */
export function itemDetailsReader<Values extends unknown[]>(chosen: string) {
  const read = statement<Row, Values>(`
    select json_strip_nulls(json_build_object(${itemFields},
        'latestVersion',
          (select nullif(version, item.version) from cases where number = item.case_number),
        'attachments', ${attachmentsSql(
          "attachments.case_number = item.case_number and coalesce(attachments.run, item.run) = item.run",
        )},
        'links', ${linksSql(
          "links.case_number = item.case_number and coalesce(links.run, item.run) = item.run",
        )})) as item,
      ${ofPinnedVersion("content")} as content,
      (select ${resultJson} from results result where ${standsForItem}) as result
    from (${chosen}) item order by position`);
  return async ({ db, caller }: ProjectContext, ...values: Values): Promise<ItemDetails[]> =>
    (await read(db, ...values)).map(({ item, content, result }) => {
      const shown = partFor(caller, content, item.version);
      return {
        ...item,
        ...shown,
        steps: shown.steps.map((step, index) => ({ step: index + 1, ...step })),
        ...(result && { result: withStepAtFault(result) }),
      };
    });
}
