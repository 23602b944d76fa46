import { isDeepStrictEqual } from "node:util";
import { cliSettings, newTenant, runProctor } from "@proctor/testkit";
import type { Scenario } from "../harness/bench.ts";
import { seedCases } from "../harness/cases.ts";
import { writeJunitReport } from "../harness/junit.ts";
import { peakWithChildren } from "../harness/measure.ts";
import { Neighbour } from "../harness/neighbour.ts";

export const uploadResults: Scenario = {
  name: "upload-results",
  description: "a JUnit report of 100,000 tests through the CLI, while another tenant reads",
  async run(bench) {
    const [tests, cases] = [bench.size(100_000, 10_000), bench.size(10_000, 1_000)];
    const gateway = await bench.gateway();
    const tenant = await newTenant(gateway.setup);
    await seedCases(tenant, cases);
    const ci = await tenant.agent({ scopes: ["ci"] });
    const neighbour = await Neighbour.on(bench, gateway.setup);
    const file = await writeJunitReport(tests, cases);

    const { result, figures } = await neighbour.beside(() =>
      runProctor(["upload-results", file], cliSettings(ci)),
    );
    if (result.exitCode !== 0) throw new Error(result.stderr);
    const run = await tenant.lead.call("watch_run", { key: "R-1" });
    const found = [run.tests?.total, run.tests?.failed, run.tests?.unmatched, run.progress.total];
    if (!isDeepStrictEqual(found, [tests, tests / 20, tests / 2, cases])) {
      throw new Error(`The run's counts are wrong: ${JSON.stringify(run)}`);
    }
    console.table({ upload: figures });
    neighbour.assertNotDoubled("an upload", figures);
    bench.target(`Seconds for ${tests} results`, figures.seconds, { under: 15 });
    bench.target("The gateway's peak MB", peakWithChildren(gateway.pid), { under: 300 });
  },
};
