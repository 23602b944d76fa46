import { newTenant } from "@proctor/testkit";
import { againstStock } from "../harness/against-stock.ts";
import type { Scenario } from "../harness/bench.ts";
import { raiseBudgets, seedCases } from "../harness/cases.ts";
import { compare } from "../harness/load.ts";
import { round } from "../harness/measure.ts";
import { printStoreWork } from "../harness/store-work.ts";

const ORGS = 32;
const CASES = 200;

export const manyTenants: Scenario = {
  name: "many-tenants",
  description: `get_case as in get-case, but each of the ${ORGS} connections is another org's`,
  async run(bench) {
    const { tenant, contenders } = await againstStock(bench, CASES);
    const callers = [];
    while (callers.length < ORGS) {
      const other = await newTenant(tenant.gateway);
      await seedCases(other, CASES);
      await raiseBudgets(other);
      const { token, connectorUrl } = await other.agent();
      const headers = { authorization: `Bearer ${token}` };
      callers.push({ path: new URL(connectorUrl).pathname, headers });
    }
    const [proctor] = contenders;
    if (proctor) proctor.callers = callers;

    const inputs = Array.from({ length: CASES }, (_, index) => ({ key: `TC-${index + 1}` }));
    const load = { era: "2026" as const, tool: "get_case", inputs, expected: '"steps":[' };
    const [ratio = 0] = await compare(bench, contenders, load);
    console.log(`Times the stock stack: ${round(ratio)}`);
    if (!bench.quick) await printStoreWork(bench, tenant.gateway, contenders, load);
  },
};
