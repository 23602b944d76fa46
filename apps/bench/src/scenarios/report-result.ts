import { eras } from "@proctor/testkit";
import { againstStock } from "../harness/against-stock.ts";
import type { Scenario } from "../harness/bench.ts";
import { compare } from "../harness/load.ts";
import { printStoreWork } from "../harness/store-work.ts";

const CASES = 5_000;

export const reportResult: Scenario = {
  name: "report-result",
  description:
    "report_result by one session into one run, against a stock handler with the same writes",
  async run(bench) {
    const suites = Array.from({ length: 20 }, (_, area) => `Area ${area}`);
    const { tenant, contenders } = await againstStock(bench, CASES, ({ lead }) =>
      lead.call("create_run", { title: "All", suites }),
    );
    let sent = 0;
    // No two are alike, so none is a replay.
    const inputs = () => ({
      run: "R-1",
      case: `TC-${(++sent % CASES) + 1}`,
      steps: [{ step: 1, status: sent % 11 === 0 ? "failed" : "passed", note: "As seen" }],
      notes: `Report ${sent}`,
    });
    for (const era of eras) {
      const load = { era, tool: "report_result", inputs, expected: '"progress":{' };
      const [ratio = 0] = await compare(bench, contenders, load);
      bench.target(`Times the stock handler, ${era} protocol`, ratio, { atLeast: 2 });
      if (era === "2026") await printStoreWork(bench, tenant.gateway, contenders, load);
    }
  },
};
