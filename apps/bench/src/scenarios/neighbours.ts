import { newTenant, type Actor, type TestTenant } from "@proctor/testkit";
import autocannon from "autocannon";
import { sql } from "drizzle-orm";
import type { Scenario } from "../harness/bench.ts";
import { raiseBudgets, seedCases } from "../harness/cases.ts";
import { Neighbour } from "../harness/neighbour.ts";

const CALLERS = 64;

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
    const noisy = await newTenant(gateway.setup);
    await seedCases(noisy, 200);
    await raiseBudgets(noisy);
    const neighbour = await Neighbour.on(bench, gateway.setup);
    const floodOf = (operation: string, input: object) => () =>
      flood(noisy.lead, operation, input, bench.size(10, 2));
    const loads = {
      "a flood of reads": floodOf("get_case", { key: "TC-2" }),
      "a flood of writes": floodOf("create_suite", { path: "Flood > [<id>]" }),
      "slow statements": () => whileStuck(noisy, floodOf("set_policy", { approvalMinutes: 30 })),
    };
    const rows: Record<string, object> = {};
    for (const [what, load] of Object.entries(loads)) {
      const { result, figures } = await neighbour.beside(load);
      neighbour.assertNotDoubled(what, figures);
      rows[what] = { ...figures, "its calls/s": result };
    }
    console.table(rows);
  },
};
