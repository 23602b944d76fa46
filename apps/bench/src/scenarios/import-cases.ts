import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cliSettings, jsonLines, newTenant, runProctor, scratchFolder } from "@proctor/testkit";
import type { Scenario } from "../harness/bench.ts";
import { caseMaker } from "../harness/cases.ts";
import { memoryOf, peakWithChildren } from "../harness/measure.ts";
import { Neighbour } from "../harness/neighbour.ts";

export const importCases: Scenario = {
  name: "import",
  description: "A large suite goes in and out through the CLI, while another tenant reads.",
  async run(bench) {
    const count = bench.size(50_000, 5_000);
    const gateway = await bench.gateway();
    const { lead } = await newTenant(gateway.setup);
    const neighbour = await Neighbour.on(bench, gateway.setup);

    const nextCase = caseMaker();
    const path = join(scratchFolder(), "cases.jsonl");
    writeFileSync(
      path,
      jsonLines(Array.from({ length: count }, (_, index) => ({ id: `C${index}`, ...nextCase() }))),
    );

    async function measure(args: string[], counted: string) {
      const { result, figures } = await neighbour.beside(() => runProctor(args, cliSettings(lead)));
      if (!result.stdout || (result.json() as Record<string, unknown>)[counted] !== count) {
        throw new Error(
          `proctor ${args[0]} gave a wrong answer: ${result.stdout || result.stderr}`,
        );
      }
      return { ...figures, "peak MB so far": peakWithChildren(gateway.pid) };
    }
    console.log(`The idle gateway holds ${memoryOf(gateway.pid).now} MB.`);
    const first = await measure(["import", path], "created");
    const again = await measure(["import", path], "unchanged");
    const exported = await measure(["export", "--out", `${path}.out`], "cases");
    console.table({ import: first, "import again": again, export: exported });
    neighbour.assertNotDoubled("an import", first);
    neighbour.assertNotDoubled("the same import again", again);
    bench.target(`Seconds to import ${count} cases`, first.seconds, { under: 60 });
    bench.target("The gateway's peak MB", exported["peak MB so far"], { under: 300 });
    bench.target("The neighbour's slowest read, in ms", first.slowest, { under: 1000 });
  },
};
