import { randomUUID } from "node:crypto";
import { TestRailError } from "@proctor/connectors";
import { Refusal } from "@proctor/contract";
import { onlyRow } from "@proctor/db";
import { people } from "@proctor/db/identity";
import { testRailConnections as connections } from "@proctor/db/testrail";
import { defineJob, type ProjectJobContext } from "@proctor/guard";
import { eq } from "drizzle-orm";
import { keyPurpose, lockConnection, testRailSetting, type Connection } from "./connection.ts";
import { readLayout } from "./mapping/layout.ts";
import { pullAttachments } from "./pull/attachments.ts";
import { pullCases } from "./pull/cases.ts";
import { pullMilestones } from "./pull/milestones.ts";
import { pullRuns } from "./pull/runs.ts";
import { pullSharedSteps } from "./pull/shared-steps.ts";
import { pullVocabulary } from "./pull/vocabulary.ts";
import { pushCases } from "./push/cases.ts";
import { pushRuns } from "./push/runs.ts";
import { SETTLE_MS } from "./push/write-once.ts";
import { LEASE_MS, Superseded, Sync } from "./sync.ts";

const RETRY_MS = 300_000;

const phases = {
  "Pulling fields and statuses": pullVocabulary,
  "Pulling milestones": pullMilestones,
  "Pulling shared steps": pullSharedSteps,
  "Pulling cases": pullCases,
  "Pulling runs and results": pullRuns,
  "Pushing cases": pushCases,
  "Pushing runs": pushRuns,
  "Pulling attachments": pullAttachments,
};

const after = (now: Date, ms: number) => new Date(now.getTime() + ms);

/** Nothing, unless a sync is due and no other process holds it. */
function claim(job: ProjectJobContext): Promise<Sync | undefined> {
  const { now, services, project } = job;
  return job.transaction(async (db) => {
    const found = await lockConnection(db);
    if (!found?.sealedKey || !found.dueAt) return undefined;
    if ([found.dueAt, found.notBefore, found.leaseUntil].some((time) => time && time > now)) {
      return undefined;
    }
    const hold = {
      lease: randomUUID(),
      leaseUntil: after(now, LEASE_MS),
      startedAt: found.startedAt ?? now,
    };
    await db.update(connections).set(hold);
    const { email } = onlyRow(await db.select().from(people).where(eq(people.id, found.personId)));
    const apiKey = await services.vault.open(keyPurpose(project), found.sealedKey);
    return new Sync(job, { ...found, ...hold }, email, apiKey);
  });
}

function finished({ now, connection, hasWritesInDoubt }: Sync): Partial<Connection> {
  const scheduled =
    connection.everyMinutes > 0 ? after(now, connection.everyMinutes * 60_000) : null;
  const dueAt = hasWritesInDoubt ? after(now, SETTLE_MS) : scheduled;
  return { dueAt, syncedAt: now, startedAt: null, failure: null };
}

function failed({ now }: Sync, error: unknown): Partial<Connection> {
  const failure =
    error instanceof Refusal ? error.message : "The sync failed. The server's log says why.";
  if (!(error instanceof TestRailError)) return { failure, dueAt: after(now, RETRY_MS) };
  // Trying a bad key again and again would lock the account.
  if (error.fault === "unauthorised") return { failure, dueAt: null };
  const dueAt = after(now, error.retryAfterMs ?? RETRY_MS);
  return { failure, dueAt, notBefore: error.retryAfterMs === undefined ? null : dueAt };
}

function release(sync: Sync, ending: Partial<Connection>): Promise<void> {
  const { lease, revision, dueAt } = sync.connection;
  return sync.job.transaction(async (db) => {
    const current = await lockConnection(db);
    if (current?.lease !== lease) return;
    const wasAskedAgain = current.revision !== revision || Number(current.dueAt) !== Number(dueAt);
    const next = wasAskedAgain ? { ...ending, dueAt: current.dueAt } : ending;
    await db.update(connections).set({ ...next, lease: null, leaseUntil: null, phase: null });
    if (wasAskedAgain) syncTestRail.enqueue(db, undefined, { key: "now" });
    if (next.failure && next.dueAt === null) {
      await sync.tellLeads(
        db,
        "testrail_stopped",
        `The TestRail sync has stopped. ${next.failure}`,
      );
    }
  });
}

async function run(job: ProjectJobContext): Promise<void> {
  const sync = await claim(job);
  if (!sync) return;
  try {
    const layout = await readLayout(sync.client, sync.connection.remoteProject);
    for (const [phase, work] of Object.entries(phases)) {
      await sync.enter(phase);
      await work(sync, layout);
    }
  } catch (error) {
    if (error instanceof Superseded || job.signal.aborted) return release(sync, {});
    await release(sync, failed(sync, error));
    if (error instanceof Refusal) return;
    throw error;
  }
  await release(sync, finished(sync));
}

/** A sync stays due until it ends, so the next turn resumes one that was killed or ran out of time. */
export const syncTestRail = defineJob({
  name: "sync_testrail",
  retries: 0,
  everySeconds: 60,
  scheduledFor: (project) => testRailSetting.of(project).connected,
  run,
});
