import {
  cursorInput,
  cursorOutput,
  cutPage,
  decodeCursor,
  defineOperation,
} from "@proctor/contract";
import { z } from "zod";
import { caseReference } from "../cases/keys.ts";
import { resolveCase } from "../cases/lookup.ts";
import { chooseItem } from "../results/item-state.ts";
import { itemDetailsOutput, itemDetailsReader, statusFilter } from "./item-details.ts";
import { runNumber, runReference } from "./keys.ts";
import { resolveRun } from "./lookup.ts";
import { describeRun, runOutput } from "./summary.ts";

const PAGE = 100;

const readPage = itemDetailsReader<[run: number, after: number, status: string | null]>(`
  select * from run_items
  where run = $1 and position > $2 and ($3::text is null or $3 in (status, outcome))
  order by position limit ${PAGE + 1}`);

export const getRun = defineOperation({
  name: "get_run",
  description: "Read a run's progress and its cases with steps and results. Cannot change them.",
  tier: "read",
  scope: "read",
  toolset: "runs",
  listed: true,
  input: (project) =>
    z.strictObject({
      key: runReference,
      status: statusFilter(project).optional(),
      cursor: cursorInput,
    }),
  output: runOutput.extend({ items: z.array(itemDetailsOutput), cursor: cursorOutput }),
  async run(context, { key, status, cursor }) {
    const { db, caller } = context;
    const after = decodeCursor(cursor, z.int32()) ?? 0;
    const number = runNumber(key);
    const [run, items] = await Promise.all([
      describeRun(db, key),
      readPage(context, number, after, status ?? null),
    ]);
    return { ...run, ...cutPage(caller, items, PAGE, ({ position }) => position) };
  },
});

const readCase = itemDetailsReader<[run: number, caseNumber: number]>(
  "select * from run_items where run = $1 and case_number = $2",
);

export const getRunItem = defineOperation({
  name: "get_run_item",
  description:
    "Read one case of a run at its pinned version, with the result that stands. " +
    "Cannot show earlier results; list_results does.",
  tier: "read",
  scope: "read",
  toolset: "runs",
  input: z.strictObject({
    run: runReference,
    case: caseReference,
    configuration: z.string().max(100).optional(),
  }),
  output: itemDetailsOutput,
  async run(context, input) {
    const { db } = context;
    const run = await resolveRun(db, input.run);
    const { number } = await resolveCase(db, input.case);
    return chooseItem(await readCase(context, run.number, number), input);
  },
});
