import type { Transaction } from "@proctor/contract";
import { statement } from "@proctor/db";
import { openResults, type InputFile, type TestResult } from "@proctor/formats";
import { scrubText } from "@proctor/guard";
import { refuseUnreadable } from "../uploads/store.ts";
import type { Matcher } from "./matching.ts";
import { replaceEarlier, type ReportPlace } from "./retry.ts";

/** Each batch passes through the serving process, where a larger one would hold up calls. */
const BATCH_TESTS = 300;
const BATCH_CHARACTERS = 100_000;

const insert = statement<never, [run: number, report: number, rows: string]>(`
  insert into ci_tests (run, report, place, identity, suite, class_name, name, variant, status, flaky,
    duration_ms, message, stack, output, cases, reported_as)
  select $1, $2, * from json_to_recordset($3) as test (place int, identity text, suite text,
    "className" text, name text, variant text, status text, flaky boolean, "durationMs" int,
    message text, stack text, output text, cases int[], "reportedAs" text)`);

/** Logs are kept only where they explain a failure, and without the secrets that CI prints. */
function storable(test: TestResult): TestResult {
  const explains = test.status === "failed" || test.flaky;
  const scrubbed = (text: string | undefined) => text && scrubText(text);
  return {
    ...test,
    message: scrubbed(test.message),
    stack: explains ? scrubbed(test.stack) : undefined,
    output: explains ? scrubbed(test.output) : undefined,
  };
}

async function* batchesOf(file: InputFile): AsyncGenerator<TestResult[]> {
  let batch: TestResult[] = [];
  let characters = 0;
  try {
    for await (const read of (await openResults(file)).results()) {
      const test = storable(read);
      batch.push(test);
      for (const text of [test.name, test.message, test.stack, test.output]) {
        characters += text?.length ?? 0;
      }
      if (batch.length < BATCH_TESTS && characters < BATCH_CHARACTERS) continue;
      yield batch;
      [batch, characters] = [[], 0];
    }
  } catch (error) {
    refuseUnreadable(error);
  }
  yield batch;
}

/**
 * Streams a file's tests into the run, adds the cases that they match to `matched`, and says how
 * many earlier failures it dropped.
 */
export async function storeTests(
  db: Transaction,
  file: InputFile,
  place: ReportPlace,
  match: Matcher,
  matched: Set<number>,
): Promise<number> {
  let count = 0;
  for await (const tests of batchesOf(file)) {
    const cases = await match(tests);
    const rows = tests.map(({ where, references, occurrence, ...test }, index) => ({
      place: ++count,
      cases: cases[index],
      ...test,
    }));
    await insert(db, place.run, place.report, JSON.stringify(rows));
    for (const number of cases.flat()) matched.add(number);
  }
  return replaceEarlier(db, place);
}
