import { createHash } from "node:crypto";
import { FormatError, tooLarge } from "../input/format-error.ts";
import { refuseWrappedJson } from "../input/json.ts";
import { limits } from "../input/limits.ts";
import { leadingText, type InputFile } from "../input/text.ts";
import { rootName } from "../input/xml.ts";
import { readCtrf } from "./ctrf.ts";
import { readJUnit } from "./junit.ts";
import { isK6Summary, readK6 } from "./k6.ts";
import { reportText, textLimits, type ReportedTest, type TestResult } from "./result.ts";

interface ResultFile {
  format: "junit" | "ctrf" | "k6";
  /** Reads the file from its start. Throws a `FormatError` at the first thing it cannot read. */
  results: () => AsyncIterable<TestResult>;
}

const HEAD_CHARACTERS = 16_384;
/** The most that a 32-bit column holds: about 25 days. */
const LONGEST_DURATION_MS = 2 ** 31 - 1;

/** Recognises a CI report by its content. */
export async function openResults(file: InputFile): Promise<ResultFile> {
  const head = await leadingText(file, HEAD_CHARACTERS);
  const root = rootName(head);
  if (root === "testsuites" || root === "testsuite") {
    return { format: "junit", results: () => identified(readJUnit(file)) };
  }
  if (isK6Summary(head)) return { format: "k6", results: () => identified(readK6(file)) };
  if (/^\s*\{/.test(head)) return { format: "ctrf", results: () => identified(readCtrf(file)) };
  refuseWrappedJson(head, file);
  const found = root
    ? `XML that starts with <${root}>`
    : head.trim()
      ? "The file"
      : "An empty file";
  throw new FormatError({ file: file.name }, `${found} is neither JUnit XML nor CTRF JSON.`);
}

async function* identified(tests: AsyncIterable<ReportedTest>): AsyncGenerator<TestResult> {
  const occurrences = new Map<string, number>();
  let count = 0;
  for await (const test of tests) {
    if (++count > limits.results) {
      throw tooLarge(test.where, `The report has more than ${limits.results} tests. Split it.`);
    }
    const { durationMs = NaN } = test;
    const [suite = "", className, name = "(unnamed)", variant] = [
      test.suite,
      test.className,
      test.name,
      test.variant,
    ].map((text) => reportText(text, textLimits.name));
    // File names, and so test names, are decomposed on some systems.
    const naming = JSON.stringify([suite, className, name, variant]).normalize();
    const digest = createHash("sha256").update(naming).digest().toString("base64url", 0, 15);
    const occurrence = (occurrences.get(digest) ?? 0) + 1;
    occurrences.set(digest, occurrence);
    const isDuration = durationMs >= 0 && durationMs <= LONGEST_DURATION_MS;
    yield {
      where: test.where,
      status: test.status,
      flaky: test.flaky,
      references: test.references,
      identity: occurrence === 1 ? digest : `${digest}.${occurrence}`,
      occurrence,
      suite,
      className,
      name,
      variant,
      reportedAs: reportText(test.reportedAs, textLimits.name),
      durationMs: isDuration ? Math.round(durationMs) : undefined,
      message: reportText(test.message, textLimits.message),
      stack: reportText(test.stack, textLimits.stack),
      output: reportText(test.output, textLimits.output),
    };
  }
}
