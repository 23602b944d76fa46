import { once } from "node:events";
import { newTenant } from "@proctor/testkit";
import { gate } from "@proctor/testkit/upstream";
import { expect, test } from "vitest";
import { defineJob, type Job } from "./job.ts";
import { JobRunner } from "./runner.ts";

async function setUp(...jobs: Job[]) {
  const tenant = await newTenant();
  const { database, services } = tenant.gateway;
  await tenant.gateway.jobs.runWaiting();
  return { tenant, runner: () => new JobRunner(database, services, jobs, () => {}) };
}

test("a job exists only if its transaction commits, and runs once, as its tenant", async () => {
  const seen: unknown[] = [];
  const job = defineJob<number>({
    name: "note",
    run: async ({ db, project }, payload) =>
      void seen.push([db.tenant.projectId, project.key, payload]),
  });
  const { tenant, runner } = await setUp(job);
  const failing = tenant.transaction(async (db) => {
    job.enqueue(db, 1);
    throw new Error("rolled back");
  });
  await expect(failing).rejects.toThrow("rolled back");
  for (const payload of [2, 3]) {
    await tenant.transaction(async (db) => job.enqueue(db, payload, { key: "same" }));
  }
  await Promise.all([runner().runWaiting(), runner().runWaiting()]);
  expect(seen).toEqual([[tenant.project.id, "web", 2]]);
});

test("a failing job is tried again by a later process, until its retries are spent", async () => {
  let tries = 0;
  const job = defineJob({
    name: "fail",
    retries: 2,
    run: () => Promise.reject(new Error(`${++tries}`)),
  });
  const { tenant, runner } = await setUp(job);
  await tenant.transaction(async (db) => job.enqueue(db, undefined));
  const counts = [];
  for (let round = 0; round < 4; round++) {
    await runner().runWaiting();
    counts.push(tries);
  }
  expect(counts).toEqual([1, 2, 3, 3]);
});

test("a started runner finds a job by itself, and one cut short by a stop runs in the next process", async () => {
  const started = gate();
  const outcomes: string[] = [];
  const job = defineJob({
    name: "long",
    async run({ signal }) {
      if (outcomes.length > 0) return void outcomes.push("done");
      started.open();
      await once(signal, "abort");
      outcomes.push("cut short");
      signal.throwIfAborted();
    },
  });
  const { tenant, runner } = await setUp(job);
  await tenant.transaction(async (db) => job.enqueue(db, undefined));
  const first = runner();
  first.start();
  await started.opened;
  await first.stop();
  await runner().runWaiting();
  expect(outcomes).toEqual(["cut short", "done"]);
});

test("a job stays with a process that renews it, and moves on 30 seconds after it falls silent", async () => {
  const [started, retried, finish] = [gate(), gate(), gate()];
  const signals = [];
  const job = defineJob({
    name: "leased",
    async run({ signal }) {
      if (signals.push(signal) > 1) return (retried.open(), finish.opened);
      started.open();
      await once(signal, "abort");
      signal.throwIfAborted();
    },
  });
  const { tenant, runner } = await setUp(job);
  const query = (text) =>
    tenant.gateway.database.pool.query(`${text} where data->>'job' = 'leased'`);
  const age = () => query("update pgboss.job set started_on = started_on - interval '16 seconds'");
  await tenant.transaction(async (db) => job.enqueue(db, undefined));
  const [first, second] = [runner(), runner()];
  const firstTry = first.runWaiting();
  await started.opened;
  await age();
  await first.tendLeases();
  await age();
  await second.tendLeases();
  await second.runWaiting();
  expect(signals.map(({ aborted }) => aborted)).toEqual([false]);

  await age();
  await second.tendLeases();
  const secondTry = second.runWaiting();
  await retried.opened;
  await first.tendLeases();
  await firstTry;
  await second.tendLeases();
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, false]);
  finish.open();
  await secondTry;
  expect((await query("select from pgboss.job")).rows).toEqual([]);
});

test("racing processes give each project one turn of a scheduled job for each period", async () => {
  const seen: string[] = [];
  const job = defineJob({
    name: "hourly",
    everySeconds: 3_600,
    run: async ({ project }) => void seen.push(project.id),
  });
  const { tenant, runner } = await setUp(job);
  const turns = async () => {
    await Promise.all([runner().enqueueScheduled(), runner().enqueueScheduled()]);
    await runner().runWaiting();
    return seen.filter((id) => id === tenant.project.id).length;
  };
  expect([await turns(), await turns()]).toEqual([1, 1]);
  tenant.clock.advance(3_600_000);
  expect(await turns()).toBe(2);
});

test("housekeeping removes old notifications and keeps recent ones", async () => {
  const { lead, agent, clock, gateway } = await newTenant();
  await lead.call("set_policy", { tools: { list_suites: "approve" } });
  await (await agent()).refusal("list_suites", {});
  clock.advance(91 * 86_400_000);
  await (await agent({ label: "later" })).refusal("list_suites", {});
  await gateway.jobs.run("remove_old_rows");
  await gateway.jobs.run("vacuum_embedded");
  const { notifications } = await lead.call("list_notifications");
  expect(notifications.map(({ message }) => message)).toEqual([expect.stringContaining("later")]);
});
