import { quote, Refusal, type TenantDb, type Transaction } from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import { z } from "zod";
import { caseKeys, caseReference } from "../cases/keys.ts";
import type { CaseRef } from "../cases/lookup.ts";
import { collectionReference } from "../collections/lookup.ts";
import { suiteReference } from "../suites/path.ts";
import { runKeys } from "./keys.ts";
import { setRunFields, type Run } from "./lookup.ts";
import { recount } from "./progress.ts";

const MAX_ITEMS = 100_000;

export const selectionInput = {
  cases: z.array(caseReference).max(10_000).optional(),
  suites: z.array(suiteReference).max(200).optional(),
  tags: z.array(z.string().max(200)).max(50).optional(),
  collections: z.array(collectionReference).max(50).optional(),
};

const present = statement<{ cases: number[]; items: number }, [run: number]>(`
  select coalesce(array_agg(distinct case_number), '{}') as cases, count(*)::int as items
  from run_items where run = $1`);

const insert = statement<never, [number, number, number[], number[], number[], string[]]>(`
  insert into run_items (run, position, case_number, version, suite, configuration)
  select $1, $2 + row_number() over (order by pinned.place, each.place),
    pinned.number, pinned.version, pinned.suite, each.configuration
  from unnest($3::int[], $4::int[], $5::int[]) with ordinality pinned (number, version, suite, place),
    unnest($6::text[]) with ordinality each (configuration, place)`);

/** Pins the cases that the run lacks, once for each of its configurations. */
export async function addCases(db: Transaction, run: Run, cases: CaseRef[]) {
  const before = onlyRow(await present(db, run.number));
  const held = new Set(before.cases);
  const added = cases.filter(({ number }) => !held.has(number));
  const configurations = run.configurations.length > 0 ? run.configurations : [""];
  const count = added.length * configurations.length;
  if (before.items + count > MAX_ITEMS) {
    throw new Refusal(
      "too_large",
      `The run would have ${before.items + count} items, and may have ${MAX_ITEMS}. Split it.`,
    );
  }
  const positions = { after: run.lastPosition, upTo: run.lastPosition + count };
  if (count === 0) return { added: 0, positions };
  const column = (name: "number" | "version" | "suite") => added.map((pinned) => pinned[name]);
  const columns = [column("number"), column("version"), column("suite")] as const;
  await insert(db, run.number, run.lastPosition, ...columns, configurations);
  await setRunFields(db, run, { lastPosition: positions.upTo });
  await recount(db, run.number);
  return { added: added.length, positions };
}

const removeUntouched = statement<{ number: number }, [number, number[], keepAssigned: boolean]>(`
  with touched as (
    select distinct case_number as number from run_items
    where run = $1 and case_number = any($2) and (result is not null or ($3 and assignee is not null))
  ), removed as (
    delete from run_items
    where run = $1 and case_number = any($2) and case_number not in (select number from touched)
  ), noted as (
    -- A deleted item leaves no trace, so remembered coverage goes by the version of the run's row.
    update runs set last_position = last_position where number = $1
  )
  select number from touched order by number`);

/** Takes cases out of a run, and returns those that stay because someone has worked on them. */
export async function removeCases(
  db: Transaction,
  run: Run,
  cases: number[],
  { keepAssigned }: { keepAssigned: boolean },
): Promise<number[]> {
  const kept = await removeUntouched(db, run.number, cases, keepAssigned);
  await recount(db, run.number);
  return kept.map(({ number }) => number);
}

const anyResult = statement<unknown, [run: number]>(
  "select from run_items where run = $1 and result is not null limit 1",
);

export async function hasResults(db: TenantDb, run: Run): Promise<boolean> {
  return (await anyResult(db, run.number)).length > 0;
}

export function notInRun(runKey: string, caseKey: string): Refusal {
  return new Refusal(
    "not_found",
    `${quote(caseKey)} is not in ${runKey}. get_run lists its cases, and update_run adds more.`,
  );
}

export async function assertInRun(db: TenantDb, run: Run, cases: number[]): Promise<void> {
  const held = new Set(onlyRow(await present(db, run.number)).cases);
  const missing = cases.find((number) => !held.has(number));
  if (missing !== undefined) throw notInRun(runKeys.format(run.number), caseKeys.format(missing));
}
