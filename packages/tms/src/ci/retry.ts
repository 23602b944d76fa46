import type { Transaction } from "@proctor/contract";
import { ciTests } from "@proctor/db/ci";
import type { TestResult } from "@proctor/formats";
import { and, eq, inArray, isNull, sql } from "drizzle-orm";

export interface ReportPlace {
  run: number;
  report: number;
  /** Earlier reports of the same shard and file, which this one runs again. */
  retries: number[];
}

const ofEarlierAttempts = ({ run, retries }: ReportPlace) =>
  and(eq(ciTests.run, run), inArray(ciTests.report, retries));

/** What a report does to the tests of its earlier attempts, if it has any. */
export class Retry {
  readonly #counted = new Set<string>();
  readonly #failing = new Set<string>();
  readonly #everFailed = new Set<string>();
  readonly #ran = new Set<string>();
  #ranMoreThanFailures = false;

  private constructor(private readonly place: ReportPlace) {}

  static async of(db: Transaction, place: ReportPlace): Promise<Retry> {
    const retry = new Retry(place);
    if (place.retries.length === 0) return retry;
    const { identity, status, flaky, retriedIn } = ciTests;
    const tests = await db
      .select({ identity, status, flaky, retriedIn })
      .from(ciTests)
      .where(ofEarlierAttempts(place));
    for (const test of tests) {
      const hasFailed = test.status === "failed";
      if (hasFailed || test.flaky) retry.#everFailed.add(test.identity);
      if (test.retriedIn !== null) continue;
      retry.#counted.add(test.identity);
      if (hasFailed) retry.#failing.add(test.identity);
    }
    return retry;
  }

  /** The test as it is recorded, or nothing: skipping a test says nothing new about it. */
  take(test: TestResult): TestResult | [] {
    const { identity, status } = test;
    const wasFailing = this.#failing.delete(identity);
    if (status === "skipped") return this.#counted.has(identity) ? [] : test;
    if (this.#counted.has(identity)) this.#ran.add(identity);
    this.#ranMoreThanFailures ||= !wasFailing;
    return status === "passed" && this.#everFailed.has(identity) ? { ...test, flaky: true } : test;
  }

  /**
   * Stops counting what the report replaces, and says how many failures it dropped by not holding
   * them, such as a broken set-up's. A report that ran nothing, or only chosen failures, drops none.
   */
  async replaceEarlier(db: Transaction): Promise<number> {
    const dropped = this.#ranMoreThanFailures ? this.#failing : new Set<string>();
    const replaced = [...this.#ran, ...dropped];
    if (replaced.length === 0) return 0;
    const isReplaced = sql`${ciTests.identity} = any(${sql.param(replaced)})`;
    await db
      .update(ciTests)
      .set({ retriedIn: this.place.report })
      .where(and(ofEarlierAttempts(this.place), isNull(ciTests.retriedIn), isReplaced));
    return dropped.size;
  }
}
