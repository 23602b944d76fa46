import type { Era } from "@proctor/testkit";
import autocannon from "autocannon";
import type { Bench, ServerProcess } from "./bench.ts";
import { cpuTimeOf, memoryOf, percentile, round } from "./measure.ts";

export interface Contender extends ServerProcess {
  name: string;
  path: string;
  headers: Record<string, string>;
  /** Its own name for the load's tool, if that differs. */
  tool?: string;
  /** Instead of the one path and token: each connection takes the next of these. */
  callers?: Pick<Contender, "path" | "headers">[];
}

export interface ToolLoad {
  era: Era;
  tool: string;
  /** A list is sent over and over; a function makes each call's arguments anew. */
  inputs: object[] | (() => object);
  /** Text that every good answer holds. Any other answer fails the benchmark. */
  expected: string;
}

const MODERN_META = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientInfo": { name: "bench", version: "1" },
  "io.modelcontextprotocol/clientCapabilities": {},
};

export async function drive(
  contender: Contender,
  load: ToolLoad,
  connections: number,
  seconds: number,
) {
  const { era, inputs, expected } = load;
  const tool = contender.tool ?? load.tool;
  const isModern = era === "2026";
  const headers = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    "mcp-protocol-version": isModern ? "2026-07-28" : "2025-11-25",
    ...(isModern && { "mcp-method": "tools/call", "mcp-name": tool }),
  };
  let id = 0;
  const bodyOf = (input: object) => {
    const params = { name: tool, arguments: input, ...(isModern && { _meta: MODERN_META }) };
    return JSON.stringify({ jsonrpc: "2.0", id: ++id, method: "tools/call", params });
  };
  let connected = 0;
  function setupClient(client: autocannon.Client) {
    const { callers = [] } = contender;
    const { path, headers: own } = callers[connected++ % callers.length] ?? contender;
    const common = { path, headers: { ...headers, ...own } };
    // Each connection has ids of its own, since one session allows no two alike at once.
    client.setRequests(
      Array.isArray(inputs)
        ? inputs.map((input) => ({ ...common, body: bodyOf(input) }))
        : [{ ...common, setupRequest: (request) => ({ ...request, body: bodyOf(inputs()) }) }],
    );
  }
  let badAnswer: string | undefined;
  const verifyBody = (body: unknown) =>
    String(body).includes(expected) || !(badAnswer = String(body));

  const latencies: number[] = [];
  const cpuBefore = cpuTimeOf(contender.pid);
  const result = await new Promise<autocannon.Result>((resolve, reject) => {
    const url = `${contender.url}${contender.path}`;
    const options = {
      url,
      method: "POST" as const,
      headers,
      setupClient,
      connections,
      duration: seconds,
      verifyBody,
    };
    autocannon(options, (error, done) => (error ? reject(error) : resolve(done))).on(
      "response",
      (_client, _status, _bytes, ms) => latencies.push(ms),
    );
  });
  if (badAnswer !== undefined || result.errors + result.non2xx > 0) {
    throw new Error(
      `${contender.name} gave a bad answer (${result.errors} connection errors): ${badAnswer}`,
    );
  }
  const cpuPerCall = (cpuTimeOf(contender.pid) - cpuBefore) / latencies.length;
  return { perSecond: latencies.length / result.duration, latencies, cpuPerCall };
}

/**
 * Drives each contender in turn, several rounds over, and prints the median round. The last one is
 * the baseline. Gives each other's median ratio to it in the same round, since a machine's speed drifts.
 */
export async function compare(
  bench: Bench,
  contenders: Contender[],
  load: ToolLoad,
): Promise<number[]> {
  const rounds = contenders.map(() => [] as Awaited<ReturnType<typeof drive>>[]);
  // A process goes on getting faster for 10 to 20 seconds, while its code is compiled.
  for (const contender of contenders) await drive(contender, load, 32, bench.size(15, 2));
  for (let turn = 0; turn < bench.size(5, 1); turn++) {
    for (const [index, contender] of contenders.entries()) {
      rounds[index]?.push(await drive(contender, load, 32, bench.size(4, 3)));
    }
  }
  const rows: Record<string, { "calls/s": number } & Record<string, number>> = {};
  for (const [index, contender] of contenders.entries()) {
    const measured = rounds[index] ?? [];
    const latencies = measured.flatMap((one) => one.latencies);
    const alone = await drive(contender, load, 1, 1);
    rows[`${contender.name}, ${load.era}`] = {
      "calls/s": Math.round(
        percentile(
          measured.map(({ perSecond }) => perSecond),
          0.5,
        ),
      ),
      "p50 ms": round(percentile(latencies, 0.5)),
      "p99 ms": round(percentile(latencies, 0.99)),
      "p50 ms, 1 connection": round(percentile(alone.latencies, 0.5)),
      "CPU ms/call": round(
        percentile(
          measured.map(({ cpuPerCall }) => cpuPerCall),
          0.5,
        ),
      ),
      "peak MB": memoryOf(contender.pid).peak,
    };
  }
  console.table(rows);
  const baseline = rounds.pop() ?? [];
  return rounds.map((measured, index) => {
    const ratios = measured.map(
      ({ perSecond }, turn) => perSecond / (baseline[turn]?.perSecond ?? NaN),
    );
    console.log(`${contenders[index]?.name}, each round: ${ratios.map(round).join(", ")}`);
    return percentile(ratios, 0.5);
  });
}
