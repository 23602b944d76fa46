import { setTimeout as pause } from "node:timers/promises";
import { newTenant, type Actor, type TestTenant } from "@proctor/testkit";
import autocannon from "autocannon";
import { sql } from "drizzle-orm";
import type { Scenario } from "../harness/bench.ts";
import { raiseBudgets, seedCases } from "../harness/cases.ts";
import { percentile, round, timeEach } from "../harness/measure.ts";

const CALLERS = 64;
/** A flood starts this long before the measuring, and ends after it. */
const MARGIN_SECONDS = 2;
const PAUSE_BETWEEN_READS_MS = 10;

async function p95Of(reader: Actor, seconds: number): Promise<number> {
  const times: number[] = [];
  for (const end = performance.now() + seconds * 1_000; performance.now() < end;) {
    times.push(...(await timeEach(1, () => reader.call("get_case", { key: "TC-1" }))));
    await pause(PAUSE_BETWEEN_READS_MS);
  }
  return percentile(times, 0.95);
}

/**
 * Callers that call without a pause, in a thread of their own, so that the measured caller does not
 * wait behind them here. Gives how many of their calls succeeded each second.
 */
async function flood({ place, token }: Actor, operation: string, input: object, seconds: number) {
  const result = await autocannon({
    url: `${place.url}/api/v1/${place.org}/${place.project}/${operation}`,
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify(input),
    idReplacement: true,
    connections: CALLERS,
    workers: 1,
    duration: seconds,
    timeout: 2 * seconds,
  });
  if (result.non2xx + result.errors > 0) throw new Error(`The flood of ${operation} was refused`);
  return Math.round(result["2xx"] / result.duration);
}

/** Holds the project's row, so that each of its `set_policy` calls sits on a connection. */
function whileStuck<T>({ transaction }: TestTenant, measure: () => Promise<T>): Promise<T> {
  return transaction(async (db) => {
    await db.execute(sql`set local idle_in_transaction_session_timeout = 0`);
    await db.execute(sql`select from projects for no key update`);
    return measure();
  });
}

export const neighbours: Scenario = {
  name: "neighbours",
  description: `One tenant's get_case while ${CALLERS} callers of another are stuck, or flood`,
  async run(bench) {
    const gateway = await bench.gateway();
    const [quiet, noisy] = [await newTenant(gateway.setup), await newTenant(gateway.setup)];
    for (const tenant of [quiet, noisy]) {
      await seedCases(tenant, 200);
      await raiseBudgets(tenant);
    }
    const reader = await quiet.agent();
    const seconds = bench.size(8, 1);
    const measure = () => p95Of(reader, seconds);

    await measure();
    const alone = await measure();
    async function beside(operation: string, input: object) {
      const [perSecond, p95] = await Promise.all([
        flood(noisy.lead, operation, input, seconds + MARGIN_SECONDS),
        pause(MARGIN_SECONDS * 1_000).then(measure),
      ]);
      return { "p95 ms": round(p95), times: round(p95 / alone), "its calls/s": perSecond };
    }
    const neighbours = {
      "a flood of reads": await beside("get_case", { key: "TC-2" }),
      "a flood of writes": await beside("create_suite", { path: "Flood > [<id>]" }),
      "slow statements": await whileStuck(noisy, () =>
        beside("set_policy", { approvalMinutes: 30 }),
      ),
    };
    console.log(`With no neighbour at work, the p95 is ${round(alone)} ms.`);
    console.table(neighbours);
    for (const [neighbour, { times }] of Object.entries(neighbours)) {
      bench.target(`Times the quiet p95, beside ${neighbour}`, times, { under: 2 });
    }
  },
};
