import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import {
  cliSettings,
  jsonLines,
  newTenant,
  runProctor,
  scratchFolder,
  type Actor,
} from "@proctor/testkit";
import type { Scenario } from "../harness/bench.ts";
import { caseMaker, seedCases } from "../harness/cases.ts";
import { memoryOf, percentile, round } from "../harness/measure.ts";

const PAUSE_BETWEEN_READS_MS = 20;

/** Runs a command while a neighbour keeps reading, and times both. */
async function beside(neighbour: Actor, args: string[], actor: Actor, expected: object) {
  const start = performance.now();
  let seconds: number | undefined;
  const command = runProctor(args, cliSettings(actor)).finally(
    () => (seconds = (performance.now() - start) / 1000),
  );
  const reads: number[] = [];
  while (seconds === undefined) {
    const asked = performance.now();
    await neighbour.call("get_case", { key: "TC-1" });
    reads.push(performance.now() - asked);
    await pause(PAUSE_BETWEEN_READS_MS);
  }
  const { stdout, stderr, json } = await command;
  const holds = ([name, value]: [string, unknown]) =>
    (json() as Record<string, unknown>)[name] === value;
  if (!stdout || !Object.entries(expected).every(holds)) {
    throw new Error(`proctor ${args[0]} gave a wrong answer: ${stdout || stderr}`);
  }
  return {
    seconds: round(seconds),
    "neighbour's p50 ms": round(percentile(reads, 0.5)),
    "p95 ms": round(percentile(reads, 0.95)),
    "slowest ms": round(percentile(reads, 1)),
  };
}

export const importCases: Scenario = {
  name: "import",
  description: "A large suite goes in and out through the CLI, while another tenant reads.",
  async run(bench) {
    const count = bench.size(50_000, 5_000);
    const gateway = await bench.gateway();
    const { lead } = await newTenant(gateway.setup);
    const other = await newTenant(gateway.setup);
    await seedCases(other, 100);

    const nextCase = caseMaker();
    const path = join(scratchFolder(), "cases.jsonl");
    const records = Array.from({ length: count }, (_, index) => ({
      id: `C${index}`,
      ...nextCase(),
    }));
    writeFileSync(path, jsonLines(records));

    const measure = async (args: string[], expected: object) => ({
      ...(await beside(other.lead, args, lead, expected)),
      "peak MB so far": memoryOf(gateway.pid).peak,
    });
    console.log(`The idle gateway holds ${memoryOf(gateway.pid).now} MB.`);
    const first = await measure(["import", path], { created: count });
    const again = await measure(["import", path], { unchanged: count });
    const exported = await measure(["export", "--out", `${path}.out`], { cases: count });
    console.table({ import: first, "import again": again, export: exported });
    bench.target(`Seconds to import ${count} cases`, first.seconds, { under: 60 });
    bench.target("The gateway's peak MB", first["peak MB so far"], { under: 300 });
    bench.target("The neighbour's slowest read, in ms", first["slowest ms"], { under: 1000 });
  },
};
