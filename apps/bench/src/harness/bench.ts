import { fork } from "node:child_process";
import { once } from "node:events";
import { freePort, serveProcess, startTestGateway, type TestGateway } from "@proctor/testkit";

export interface Scenario {
  name: string;
  description: string;
  run(bench: Bench): Promise<void>;
}

export interface ServerProcess {
  url: string;
  pid: number | undefined;
}

/** What a scenario is given. All that it starts through here is stopped after it. */
export class Bench {
  readonly #cleanUps: (() => unknown)[] = [];

  /** `quick` is for trying a scenario out: small sizes, and no verdict on targets. */
  constructor(readonly quick: boolean) {}

  size(full: number, quick: number): number {
    return this.quick ? quick : full;
  }

  onClose(cleanUp: () => unknown): void {
    this.#cleanUps.push(cleanUp);
  }

  /**
   * `proctor serve` as a process of its own, with the rate limit raised and left on. `setup` is a
   * gateway in this process on the same stores, for `newTenant(setup)`: its actors call the other.
   */
  async gateway(
    settings: Record<string, string> = {},
  ): Promise<ServerProcess & { setup: TestGateway }> {
    const common = { PROCTOR_RATE_LIMIT: "1000000000", ...settings };
    const port = await freePort();
    const setup = await startTestGateway({ ...common, PROCTOR_URL: `http://127.0.0.1:${port}` });
    this.onClose(() => setup.close());
    const profiling = process.env.BENCH_PROFILE;
    const served = await serveProcess(
      { ...setup.env, PORT: String(port) },
      profiling ? ["--cpu-prof", `--cpu-prof-dir=${profiling}`] : [],
    );
    this.onClose(() => served.stop());
    // A real process has served OAuth, whose library is loaded on first use and stays.
    const asked = { method: "POST", body: new URLSearchParams({ grant_type: "refresh_token" }) };
    await (await fetch(`${served.url}/oauth/token`, asked)).text();
    return { url: served.url, pid: served.pid, setup: { ...setup, url: served.url } };
  }

  /** Starts a file of `baselines/`, which sends its URL to its parent when it is listening. */
  async baseline(name: string, env: Record<string, string>): Promise<ServerProcess> {
    const child = fork(new URL(`baselines/${name}.js`, import.meta.url), { env });
    this.onClose(() => child.kill());
    const ended = once(child, "exit").then(() =>
      Promise.reject(new Error(`The ${name} baseline ended`)),
    );
    const [url] = (await Promise.race([once(child, "message"), ended])) as [string];
    return { url, pid: child.pid };
  }

  /** Prints a verdict, and fails the run on a miss. */
  target(
    description: string,
    measured: number,
    goal: { atLeast: number } | { under: number },
  ): void {
    const isMet = "atLeast" in goal ? measured >= goal.atLeast : measured < goal.under;
    const wanted = "atLeast" in goal ? `at least ${goal.atLeast}` : `under ${goal.under}`;
    const verdict = this.quick ? "quick run" : isMet ? "met" : "MISSED";
    console.log(
      `${description}: ${Number(measured.toPrecision(3))} (target ${wanted}: ${verdict})`,
    );
    if (!isMet && !this.quick) process.exitCode = 1;
  }

  async close(): Promise<void> {
    for (const cleanUp of this.#cleanUps.reverse()) await cleanUp();
  }
}
