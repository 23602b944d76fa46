import { onlyRow, statement } from "@proctor/db";
import type { TestGateway } from "@proctor/testkit";
import { diagnoseBacklog } from "@proctor/tms";
import { until } from "./waiting.ts";
import { SMALL_BUDGET, type Workload } from "./workload.ts";
import { verifyLog } from "../harness/verify-log.ts";

const DAILY_CEILING = 5 * SMALL_BUDGET;

const WRITES = `
  select content ->> 'title' as mark, session_id, project_id from drafts where project_id = any($1)
  union all select notes, session_id, project_id from results where project_id = any($1)`;

const tally = statement<{ mark: string; stored: number; audited: number }>(`
  select mark, sum(stored)::int as stored, sum(audited)::int as audited from (
    select mark, 1 as stored, 0 as audited from (${WRITES}) as writes
    union all
    select coalesce(arguments ->> 'title', arguments ->> 'notes'), 0, 1 from audit_events
    where project_id = any($1) and tool in ('draft_case', 'report_result')
      and outcome = 'ok' and replayed is not true) as all_rows
  group by mark`);

const spending = statement<{ project: string; charged: number; stored: number }>(`
  select project_id as project, writes + results as charged,
    (select count(*)::int from (${WRITES}) as writes where session_id = sessions.id) as stored
  from sessions where project_id = any($1)`);

const leftOver = statement<{ reads: number; unsealed: number; jobs: number }>(`
  select
    (select count(*)::int from audit_events where org_id = $1 and tool = 'get_case' and outcome = 'ok') as reads,
    (select count(*)::int from audit_unsealed where org_id = $1) as unsealed,
    (select count(*)::int from pgboss.job where singleton_key like '%' || $1::text || '% chaos') as jobs`);

/** What must hold once the faults are over. Gives a sentence for each thing that does not. */
export async function brokenInvariants({ database }: TestGateway, workload: Workload) {
  const { steady, frugal, seen } = workload;
  const projects = [steady.project.id, frugal.project.id];
  const broken = [...seen.problems];

  const marks = await tally(database.system, projects);
  for (const { mark, stored, audited } of marks) {
    if (stored !== 1 || audited !== 1) {
      broken.push(`"${mark}" is stored ${stored} times, with ${audited} audit events`);
    }
  }
  const kept = new Set(marks.map(({ mark }) => mark));
  for (const mark of seen.acknowledged) {
    if (!kept.has(mark)) broken.push(`"${mark}" was acknowledged, and is lost`);
  }

  let frugalTotal = 0;
  for (const { project, charged, stored } of await spending(database.system, projects)) {
    if (charged !== stored) broken.push(`A session paid for ${charged} writes and made ${stored}`);
    if (project !== frugal.project.id) continue;
    frugalTotal += stored;
    if (stored > SMALL_BUDGET) broken.push(`${stored} writes on a budget of ${SMALL_BUDGET}`);
  }
  if (frugalTotal !== DAILY_CEILING) {
    broken.push(`${frugalTotal} writes used up a daily ceiling of ${DAILY_CEILING}`);
  }

  for (const { lead } of [steady, frugal]) {
    const { problems } = await verifyLog(lead);
    broken.push(...problems.map(({ message }) => `The audit chain: ${message}`));
  }
  return broken;
}

/** Nobody nudges the job runner, the sealer or the audit buffer. A kill may lose the last reads. */
export async function backgroundRecovers({ steady, seen }: Workload, wasKilled: boolean) {
  await steady.transaction(async (db) => diagnoseBacklog.enqueue(db, { run: 1 }, { key: "chaos" }));
  await until("reads were audited, events were sealed and a job ran", async () => {
    const left = onlyRow(await leftOver(steady.gateway.database.system, steady.org.id));
    return (wasKilled || left.reads >= seen.reads) && left.unsealed === 0 && left.jobs === 0;
  });
}
