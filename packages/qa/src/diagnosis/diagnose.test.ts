import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  compareRuns,
  compilePatterns,
  diagnose,
  diagnosis,
  failureClass,
  failurePattern,
  groupByCause,
} from "../diagnosis.ts";

const captured = (half) =>
  readFileSync(new URL(`fixtures/${half}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const patternsOf = (...sources) =>
  compilePatterns(
    failurePattern.array().parse(
      sources.map((pattern, index) => ({
        name: `known ${index}`,
        pattern,
        class: "environment",
        likelyCause: "Sandbox reset",
      })),
    ),
  );

describe("captured failures", () => {
  const wrong = (failures) =>
    failures.filter((failure) => diagnose(failure).class !== failure.label).map(({ id }) => id);

  test("there are five or more of every class", () => {
    const labels = [...captured("tuning"), ...captured("held-out")].map(({ label }) => label);
    const rare = failureClass.options.filter(
      (kind) => labels.filter((label) => label === kind).length < 5,
    );
    expect(rare).toEqual([]);
  });

  test.each(["tuning", "held-out"])("at least 85%% of the %s half is diagnosed right", (half) => {
    const failures = captured(half);
    expect(1 - wrong(failures).length / failures.length).toBeGreaterThanOrEqual(0.85);
  });
});

test.each([
  ["AssertionError: expected 500 to be 450 // Object.is equality", "assertion_failed"],
  ["AssertionError: expected 500 to be 200 // Object.is equality", "server_error"],
  ["AssertionError: expected 200 to be 401", "assertion_failed"],
  [
    'expect(locator).toHaveText(expected) failed\nExpected: "Access denied"\nReceived: "Report"',
    "assertion_failed",
  ],
  ["a.spec.ts:3:1 › shows Internal Server Error\nTypeError: total is not a function", "code_error"],
  ["TypeError: total is not a function\n> 12 | // ECONNREFUSED", "code_error"],
  [
    "Test timeout of 30000ms exceeded.\npage.reload: Target page, context or browser has been closed",
    "timeout",
  ],
  [
    "\u001b[31mError: expect(\u001b[39mreceived).toBe(expected)\r\n\r\nExpected: \u001b[32m200\u001b[39m\r\nReceived: 403",
    "access_denied",
  ],
  ["ModuleNotFoundError: No module named 'shop'", "missing_module"],
  ["org.openqa.selenium.NoSuchElementException: no such element", "element_not_found"],
  ["The moon is in the wrong phase", "unknown"],
])("%j is %s", (error, kind) => {
  expect(diagnose({ error }).class).toBe(kind);
});

test("a cause in the logs explains a symptom, and both are evidence", () => {
  const error = "AssertionError: expected [] to have a length of 3";
  const logged = 'error: relation "orders" does not exist';
  expect(diagnose({ error, logs: `listening\n${logged}\ndone` })).toMatchObject({
    class: "database_schema",
    evidence: [
      { source: "logs", text: logged },
      { source: "error", text: error },
    ],
  });
});

describe("project patterns", () => {
  test("the first that matches wins over the built-in classes", () => {
    const failure = {
      error: "connect ECONNREFUSED 127.0.0.1:9000",
      logs: "up\nSandbox 12 was reset",
    };
    expect(diagnose(failure, patternsOf("absent", "^sandbox \\d+", "econnrefused"))).toMatchObject({
      class: "environment",
      pattern: "known 1",
      likelyCause: "Sandbox reset",
      evidence: [{ source: "logs", text: "Sandbox 12 was reset" }],
    });
  });

  test.each([
    ["(a", "missing closing"],
    ["(a)\\1", "backreferences"],
    ["\\pL".repeat(9), "Unicode classes"],
    [".*", "every failure"],
    ["a{900}b{900}", "smaller repeat counts"],
  ])("%s is refused", (pattern, cause) => {
    expect(() => patternsOf(pattern)).toThrow(cause);
  });

  test("costly ones see part of a long log and say so, while plain text is sought in all of it", () => {
    const costly = Array.from({ length: 49 }, (_, index) => `(a+)+[ab]{900}c${index}`);
    const failure = { error: "failed", logs: `sandbox reset ${"a".repeat(199_000)}` };
    expect(diagnose(failure, patternsOf(...costly)).note).toContain("only part");
    expect(diagnose(failure, patternsOf(...costly, "Sandbox reset")).pattern).toBe("known 49");
  });
});

// Quadratic work on two million characters would outlast the test's time limit.
test.each([
  " ",
  "\n",
  "a",
  "1",
  "A_",
  "\u001b[1;",
  "expected  to ",
  "waiting for locator(",
  "column a ",
  "at /",
  "a@",
  "://a",
])("a flood of %j is diagnosed, with short evidence", (unit) => {
  const flood = `${unit.repeat(2_000_000 / unit.length)}!`;
  const found = diagnose({ error: `Timed out ${flood}` });
  expect(JSON.stringify(found).length).toBeLessThan(1000);
});

test("any text gets a diagnosis that fits the schema", () => {
  const text = fc.string({ unit: "binary" });
  const property = fc.property(fc.record({ error: text, stack: text, logs: text }), (failure) => {
    expect(diagnosis.safeParse(diagnose(failure)).success).toBe(true);
  });
  fc.assert(property, { seed: 7 });
});

describe("grouping", () => {
  const problemsOf = (errors) =>
    groupByCause(errors.map((error) => ({ diagnosis: diagnose({ error }) })));

  test("200 failures with changing ids, ports, times and tests read as 3 problems", () => {
    const errors = Array.from({ length: 200 }, (_, n) => {
      const place = `\n    at /ci/${n}/tests/case-${n}.spec.ts:${n}:5`;
      if (n < 120)
        return `Error: page.goto: net::ERR_CONNECTION_REFUSED at http://127.0.0.1:${40_000 + n}/p/${n}${place}`;
      if (n < 180)
        return `locator.${n % 2 ? "click" : "hover"}: Timeout ${n}0ms exceeded.\n- waiting for getByTestId('pay')${place}`;
      return `Error: Ledger ${(n * 987_654_321).toString(16)} of user${n}@example.com is out by ${n}.50${place}`;
    });
    expect(
      problemsOf(errors).map(({ diagnosis, failures }) => [diagnosis.class, failures.length]),
    ).toEqual([
      ["connection_failed", 120],
      ["element_not_found", 60],
      ["unknown", 20],
    ]);
  });

  test("different causes of one class stay apart", () => {
    const errors = [
      "connect ECONNREFUSED 127.0.0.1:5432",
      "connect ECONNREFUSED 127.0.0.1:6379",
      "waiting for getByTestId('pay')",
      "waiting for getByTestId('search')",
      "POST http://shop.invalid/orders/1 answered 500",
      "POST http://shop.invalid/users/1 answered 500",
      "AssertionError: expected 1 to be 2\n at /ci/cart.test.ts:1:1",
      "AssertionError: expected 1 to be 2\n at /ci/tax.test.ts:1:1",
    ];
    expect(problemsOf(errors)).toHaveLength(errors.length);
  });
});

test("two runs are compared test by test, and only a clean pass is a fix", () => {
  const failed = (key, signature = "a") => ({ key, status: "failed", signature });
  const passed = (key, flaky = false) => ({ key, status: "passed", flaky });
  const before = [
    ...["mended", "same", "other", "retried", "skipped", "gone"].map((key) => failed(key)),
    ...[passed("broke"), passed("steady"), passed("wavers"), passed("was flaky", true)],
  ];
  const after = [
    ...[passed("mended"), failed("same"), failed("other", "b"), passed("retried", true)],
    ...[failed("broke"), failed("new"), passed("steady"), failed("wavers"), passed("wavers")],
    ...[passed("was flaky"), { key: "skipped", status: "skipped" }],
  ];
  expect(compareRuns(before, after)).toEqual({
    fixed: ["mended"],
    newlyFailing: ["broke", "new"],
    stillFailing: ["same", "other"],
    changedCause: ["other"],
    flaky: ["retried", "wavers"],
    notRetested: ["skipped", "gone"],
  });
});
