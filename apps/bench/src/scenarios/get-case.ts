import { eras } from "@proctor/testkit";
import { againstStock } from "../harness/against-stock.ts";
import type { Scenario } from "../harness/bench.ts";
import { compare } from "../harness/load.ts";
import { printStoreWork } from "../harness/store-work.ts";

const CASES = 5_000;

export const getCase: Scenario = {
  name: "get-case",
  description: "get_case over MCP with every guard on, against the stock stack, on 32 connections",
  async run(bench) {
    const { tenant, contenders } = await againstStock(bench, CASES);
    const inputs = Array.from({ length: 200 }, (_, index) => ({
      key: `TC-${((index * 7_919) % CASES) + 1}`,
    }));
    for (const era of eras) {
      const load = { era, tool: "get_case", inputs, expected: '"steps":[' };
      const [ratio = 0] = await compare(bench, contenders, load);
      bench.target(`Times the stock stack, ${era} protocol`, ratio, { atLeast: 4 });
      if (era === "2026" && !bench.quick)
        await printStoreWork(bench, tenant.gateway, contenders, load);
    }
  },
};
