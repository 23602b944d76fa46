import { readSettings, startGateway, type Gateway } from "@proctor/gateway";
import { freePort } from "./free-port.js";
import { throwawayStores } from "./stores.ts";

/** Real time, plus however far a test has moved it on. */
export class TestClock {
  #offsetMs = 0;
  readonly now = () => new Date(Date.now() + this.#offsetMs);

  advance(ms: number): void {
    this.#offsetMs += ms;
  }
}

export interface TestGateway extends Gateway {
  url: string;
  clock: TestClock;
  /** The settings that it was started with, to start another on the same stores. */
  env: Record<string, string>;
}

/** A gateway of the test's own, on new stores unless `overrides` names some. Close it. */
export async function startTestGateway(
  overrides: Record<string, string> = {},
): Promise<TestGateway> {
  const hasStores = overrides.DATABASE_URL ?? overrides.PROCTOR_DATA_DIR;
  const env = {
    ...(hasStores ? {} : await throwawayStores()),
    PORT: String(await freePort()),
    ...overrides,
  };
  const clock = new TestClock();
  // Tests say when jobs run, through `gateway.jobs`.
  const gateway = await startGateway(readSettings({ PROCTOR_JOBS: "off", ...env }), clock.now);
  return { ...gateway, url: `http://127.0.0.1:${env.PORT}`, clock, env };
}

let shared: Promise<TestGateway> | undefined;

/** The gateway that a worker's tests share, each in an org of its own. */
export function sharedGateway(): Promise<TestGateway> {
  return (shared ??= startTestGateway());
}
