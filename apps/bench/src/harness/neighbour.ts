import { setTimeout as pause } from "node:timers/promises";
import { newTenant, type Actor, type TestGateway } from "@proctor/testkit";
import type { Bench } from "./bench.ts";
import { raiseBudgets, seedCases } from "./cases.ts";
import { percentile, round, timeEach } from "./measure.ts";

const READ_EVERY_MS = 10;

/** An org whose agent keeps calling `get_case` while another org is at work. */
export class Neighbour {
  private constructor(
    private readonly bench: Bench,
    private readonly reader: Actor,
  ) {}

  static async on(bench: Bench, gateway: TestGateway): Promise<Neighbour> {
    const tenant = await newTenant(gateway);
    await seedCases(tenant, 200);
    await raiseBudgets(tenant);
    const neighbour = new Neighbour(bench, await tenant.agent());
    // Cold code would make the quiet time long, and so easy to stay near.
    await timeEach(bench.size(3_000, 300), () => neighbour.#read());
    return neighbour;
  }

  /** Its times in milliseconds during `work`, and against those in the quiet before and after. */
  async beside<Result>(work: () => Promise<Result>) {
    const quietly = () => this.#timesDuring(pause(this.bench.size(4_000, 1_000)));
    const before = await quietly();
    const start = performance.now();
    const working = work().then((result) => ({ result, ms: performance.now() - start }));
    const [{ result, ms }, busy] = await Promise.all([working, this.#timesDuring(working)]);
    const quiet = percentile([...before, ...(await quietly())], 0.95);
    const figures = {
      seconds: round(ms / 1_000),
      "neighbour's p50": round(percentile(busy, 0.5)),
      p95: round(percentile(busy, 0.95)),
      p99: round(percentile(busy, 0.99)),
      slowest: round(percentile(busy, 1)),
      "quiet p95": round(quiet),
      times: round(percentile(busy, 0.95) / quiet),
    };
    return { result, figures };
  }

  /** For a flood, an import or a slow query. */
  assertNotDoubled(what: string, { times }: { times: number }): void {
    this.bench.target(`Times the neighbour's quiet p95, beside ${what}`, times, { under: 2 });
  }

  #read() {
    return this.reader.call("get_case", { key: "TC-1" });
  }

  /** By the clock, not one after another: a caller that waits sends nothing while it is worst. */
  async #timesDuring(work: Promise<unknown>): Promise<number[]> {
    const reads: Promise<number[]>[] = [];
    const timer = setInterval(() => reads.push(timeEach(1, () => this.#read())), READ_EVERY_MS);
    await work.finally(() => clearInterval(timer));
    return (await Promise.all(reads)).flat();
  }
}
