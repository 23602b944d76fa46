import { newTenant, type TestTenant } from "@proctor/testkit";
import { serveUpstream } from "@proctor/testkit/upstream";
import type { Bench, Scenario } from "../harness/bench.ts";
import { percentile, round } from "../harness/measure.ts";
import { addPresent, buildHistory, type Size } from "../large-project/build.ts";
import { everyCall, UNTIMED, type Call } from "../large-project/calls.ts";
import { facesOf, timeCall, type Face } from "../large-project/faces.ts";

const TARGET_MS = 50;
const COMMAND_TARGET_MS = 300;
const SMALL = { cases: 2_000, runs: 10, events: 10_000 };
const LARGE = { cases: 100_000, runs: 500, events: 5_000_000 };

type Times = Partial<Record<"api" | "mcp" | "cli", number>>;

/** By call: its p95 through the API and through MCP, and the median of three commands. */
async function timeProject(bench: Bench, tenant: TestTenant, size: Size, outsideUrl: string) {
  const start = performance.now();
  await buildHistory(tenant, size);
  const project = await addPresent(tenant, size, outsideUrl);
  console.log(`Built ${JSON.stringify(size)} in ${round((performance.now() - start) / 1_000)} s`);

  const faces = await facesOf(project);
  bench.onClose(faces.close);
  const p95 = async (call: Call, face: Face) => {
    if (!face.carries(call)) return undefined;
    await timeCall(call, face, bench.size(2, 0));
    return round(percentile(await timeCall(call, face, bench.size(21, 1)), 0.95));
  };
  const median = async (call: Call, face: Face) =>
    face.carries(call)
      ? round(percentile(await timeCall(call, face, bench.size(3, 1)), 0.5))
      : undefined;

  const times = new Map<string, Times>();
  for (const [index, call] of everyCall(project).entries()) {
    times.set(call.label, {
      api: await p95(call, faces.api),
      mcp: await p95(call, faces.mcp),
      // Starting processes would take most of a quick run.
      cli: index % bench.size(1, 20) === 0 ? await median(call, faces.cli) : undefined,
    });
  }
  return times;
}

const slowerOf = ({ api = 0, mcp = 0 }: Times) => Math.max(api, mcp);

function printSideBySide(small: Map<string, Times>, large: Map<string, Times>): void {
  const slowestFirst = [...large].sort(([, a], [, b]) => slowerOf(b) - slowerOf(a));
  const rows = slowestFirst.map(([label, onLarge]) => {
    const cells = (["api", "mcp", "cli"] as const).flatMap((face) => [
      [`${face.toUpperCase()}, small`, small.get(label)?.[face]],
      [`${face.toUpperCase()}, large`, onLarge[face]],
    ]);
    return [label, Object.fromEntries(cells.filter(([, ms]) => ms !== undefined))] as const;
  });
  console.table(Object.fromEntries(rows));
}

export const largeProject: Scenario = {
  name: "large-project",
  description:
    "every interactive operation, on 100,000 cases, a million results and five million events",
  async run(bench) {
    const outside = await serveUpstream({ echo: { run: () => "echo" } });
    bench.onClose(outside.close);
    const { setup } = await bench.gateway({
      // The first scan for duplicates would compete with what is timed.
      PROCTOR_JOBS: "off",
      PROCTOR_OUTBOUND_ALLOW: new URL(outside.url).host,
    });
    const timeAt = async (size: Size) =>
      timeProject(bench, await newTenant(setup), size, outside.url);
    const small = await timeAt(SMALL);
    const large = await timeAt(bench.quick ? SMALL : LARGE);

    printSideBySide(small, large);
    for (const [name, why] of Object.entries(UNTIMED)) console.log(`Not timed: ${name}: ${why}.`);
    const calls = [...large.values()].map(slowerOf);
    const met = calls.filter((ms) => ms < TARGET_MS).length;
    console.log(
      `${met} of ${calls.length} calls have a p95 under ${TARGET_MS} ms; the median is ${percentile(calls, 0.5)} ms.`,
    );
    bench.target("The slowest p95 on the large project, in ms", Math.max(...calls), {
      under: TARGET_MS,
    });
    const commands = [...large.values()].map(({ cli = 0 }) => cli);
    bench.target("The slowest command there, from start to exit, in ms", Math.max(...commands), {
      under: COMMAND_TARGET_MS,
    });
  },
};
