import { setTimeout as sleep } from "node:timers/promises";
import { eras, newTenant, type TestGateway } from "@proctor/testkit";
import type { Scenario } from "../harness/bench.ts";
import { raiseBudgets, seedCases } from "../harness/cases.ts";
import { memoryOf, percentile, round } from "../harness/measure.ts";

const TENANTS = 20;
const CASES = 200;
/** An agent thinks between its calls. */
const PAUSE_MS = 4_000;

async function connectAgents(setup: TestGateway, count: number) {
  const tenant = await newTenant(setup);
  await seedCases(tenant, CASES);
  await raiseBudgets(tenant);
  const cases = Array.from({ length: CASES }, (_, index) => `TC-${index + 1}`);
  await tenant.lead.call("create_run", { title: "Soak", cases });
  const clients = [];
  for (let index = 0; index < count; index++) {
    const client = await (await tenant.agent()).mcp(eras[index % eras.length]);
    // A client compiles the tools' schemas on its first call, which would stall the others here.
    await client.call("get_case", { key: "TC-1" });
    clients.push(client);
  }
  return clients;
}

function callFor(turn: number): [tool: string, input: Record<string, unknown>] {
  const key = `TC-${(turn % CASES) + 1}`;
  if (turn % 3 === 0)
    return [
      "report_result",
      { run: "R-1", case: key, steps: [{ step: 1, status: "passed" }], notes: `${turn}` },
    ];
  return turn % 5 === 0 ? ["search_cases", { query: "coba codi" }] : ["get_case", { key }];
}

export const sessions: Scenario = {
  name: "sessions",
  description: "1,000 SDK clients of both eras in 20 orgs, each calling every 4 s for 10 minutes",
  async run(bench) {
    const { setup, pid } = await bench.gateway();
    const clients: Awaited<ReturnType<typeof connectAgents>> = [];
    bench.onClose(() => Promise.all(clients.map(({ client }) => client.close())));
    for (let index = 0; index < bench.size(TENANTS, 2); index++) {
      clients.push(...(await connectAgents(setup, 1_000 / TENANTS)));
    }

    const seconds = bench.size(600, 20);
    const end = performance.now() + seconds * 1_000;
    const memory: number[] = [];
    const sampling = setInterval(() => memory.push(memoryOf(pid).now), 1_000);
    bench.onClose(() => clearInterval(sampling));
    const latencies: number[] = [];
    let turn = 0;
    await Promise.all(
      clients.map(async (client, place) => {
        await sleep((place / clients.length) * PAUSE_MS);
        while (performance.now() < end) {
          const start = performance.now();
          await client.call(...callFor(turn++));
          latencies.push(performance.now() - start);
          await sleep(PAUSE_MS);
        }
      }),
    );

    const fifth = Math.floor(memory.length / 5);
    const medians = [0, 1, 2, 3, 4].map((part) =>
      percentile(memory.slice(part * fifth, (part + 1) * fifth), 0.5),
    );
    const [, warm = NaN, , , last = NaN] = medians;
    console.log(
      `${clients.length} sessions, ${Math.round(latencies.length / seconds)} calls a second, ` +
        `p95 ${round(percentile(latencies, 0.95))} ms. Median MB in each fifth: ${medians.join(", ")}`,
    );
    bench.target("The gateway's peak MB", memoryOf(pid).peak, { under: 300 });
    bench.target("MB gained from the second fifth to the last", last - warm, { under: 15 });
  },
};
