import type { OutsideContext, Transaction, WriteContext } from "@proctor/contract";
import { statement } from "@proctor/db";
import { defineJob } from "@proctor/guard";
import type { Verdict } from "../results/merge.ts";
import { resultKeys, type ResultId } from "../runs/keys.ts";
import { diagnoseBatch, diagnosisOf } from "./diagnose-batch.ts";
import { basisOf, diagnoserFor } from "./diagnoser.ts";
import { failuresSql, ofDiagnosis } from "./failures.ts";

const BATCH = 250;
/** What an upload, and what a call that needs the answers, spends before leaving the rest. */
const ON_ARRIVAL_MS = 1_000;
const ON_DEMAND_MS = 8_000;
const A_JOB_MS = 20_000;

const upsert = statement<never, [basis: string, rows: string]>(`
  insert into diagnoses (failure, basis, signature, diagnosis)
  select key, $1 || source, diagnosis->>'signature', diagnosis
  from json_to_recordset($2) as made (key text, source text, diagnosis jsonb) order by key
  on conflict (project_id, failure) do update
  set basis = excluded.basis, signature = excluded.signature, diagnosis = excluded.diagnosis`);

/** Diagnoses a result as it is reported, and stores that with the commit. */
export async function diagnoseResult(
  { db, project }: WriteContext,
  id: ResultId,
  verdict: Verdict,
) {
  const place = { key: resultKeys.format(id), source: "" };
  const diagnosis = diagnosisOf(await diagnoserFor(project), {
    ...place,
    identity: null,
    cases: [id.caseNumber],
    steps: verdict.steps,
    message: verdict.notes,
  });
  db.withCommit(() => upsert(db, basisOf(project), JSON.stringify([{ ...place, diagnosis }])));
  return diagnosis;
}

type Position = [report: number, place: number];

const undiagnosed = statement<{ position: Position }, [run: number, basis: string]>(`
  select array[report, place] as position from (${failuresSql}) failed
  where ${ofDiagnosis("true")} is null order by report, place`);

/** Failures of one file at a time, so that each batch reads one range of a key. */
function* batchesOf(rows: { position: Position }[]): Generator<[number, number[]]> {
  let [report, places] = [0, [] as number[]];
  for (const { position } of rows) {
    if (places.length === BATCH || (places.length > 0 && position[0] !== report)) {
      yield [report, places];
      places = [];
    }
    report = position[0];
    places.push(position[1]);
  }
  if (places.length > 0) yield [report, places];
}

type Catcher = Pick<OutsideContext, "db" | "project" | "services">;

type Saver = (work: (db: Transaction) => Promise<unknown>) => Promise<unknown>;

/** Diagnoses a run's failures that lack a present diagnosis, and says if `allowedMs` was enough. */
async function catchUp(
  { db, project, services }: Catcher,
  run: number,
  allowedMs: number,
  save: Saver,
) {
  const basis = basisOf(project);
  const missing = await undiagnosed(db, run, basis);
  const deadline = performance.now() + allowedMs;
  for (const [report, places] of batchesOf(missing)) {
    const leftMs = deadline - performance.now();
    const batch = { run, report, places, allowedMs: leftMs, backlog: missing.length };
    const rows = await diagnoseBatch.perform({ db, project, services }, batch);
    await save((writer) => upsert(writer, basis, rows));
    if (performance.now() > deadline) return false;
  }
  return true;
}

export const diagnoseBacklog = defineJob<{ run: number }>({
  name: "diagnose_backlog",
  async run(context, { run }) {
    const { transaction } = context;
    if (await catchUp(context, run, A_JOB_MS, transaction)) return;
    await transaction(async (writer) => leaveToJob(writer, run));
  },
});

function leaveToJob(db: Transaction, run: number): void {
  diagnoseBacklog.enqueue(db, { run }, { key: String(run) });
}

/** After many results arrive at once. What it has no time for is done in the background. */
export async function diagnoseArrivals(context: WriteContext, run: number) {
  const { db } = context;
  if (!(await catchUp(context, run, ON_ARRIVAL_MS, (work) => work(db)))) leaveToJob(db, run);
}

/** Before reading a run's diagnoses. A very large run can take more than one call. */
export function diagnoseRun(context: WriteContext | OutsideContext, run: number) {
  const save: Saver = "transaction" in context ? context.transaction : (work) => work(context.db);
  return catchUp(context, run, ON_DEMAND_MS, save);
}
