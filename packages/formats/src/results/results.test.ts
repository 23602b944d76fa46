import { describe, expect, test } from "vitest";
import { read, readResults } from "../fixtures.ts";

const junit = (body) => readResults(`<testsuite name="S">${body}</testsuite>`);
const identities = (results) => results.map(({ identity }) => identity);

describe("JUnit XML", () => {
  test.each([
    ["<testcase/>", "passed", false],
    ["<testcase><skipped/></testcase>", "skipped", false],
    ["<testcase><skipped/><error/></testcase>", "failed", false],
    ['<testcase status="disabled"/>', "skipped", false],
    ['<testcase status="run" result="skipped"/>', "skipped", false],
    ['<testcase status="FAILED"/>', "failed", false],
    ["<testcase><flakyFailure/></testcase>", "passed", true],
    ["<testcase><failure/><rerunFailure/></testcase>", "failed", false],
    ['<error message="setup crashed"/>', "failed", false],
  ])("%s is %s", async (body, status, flaky) => {
    expect(await junit(body)).toMatchObject([{ status, flaky }]);
  });

  test("reads a failure in nested suites, without colour codes", async () => {
    const results = await junit(`<testsuite name="Cart">
      <testcase classname="Pay" name="declines" time="1,234.5">
        <failure message="&#27;[31mno total&#27;[0m">\x1b[2mat pay.js:3\x1b[0m</failure>
        <system-out>pay\0ing</system-out></testcase></testsuite>`);
    expect(results).toMatchObject([
      {
        where: { line: 2 },
        suite: "S > Cart",
        className: "Pay",
        name: "declines",
        durationMs: 1_234_500,
        message: "no total",
        stack: "at pay.js:3",
        output: "paying",
      },
    ]);
  });

  test("long output keeps both ends and says how much is left out", async () => {
    const output = `start${"😀".repeat(10_000)}end`;
    const [result] = await junit(`<testcase><system-out>${output}</system-out></testcase>`);
    expect(result.output).toMatch(/^start.*\n\[… 12008 characters left out …\]\n.*end$/);
    expect(result.output.isWellFormed()).toBe(true);
  });

  test("tells same-named tests apart by browser and order, but not by machine", async () => {
    const suite = (host) => `<testsuite name="a.spec.ts" hostname="${host}">
      <testcase classname="a.spec.ts" name="pays"/></testsuite>`;
    const playwright = await readResults(
      `<testsuites id="">${suite("chromium")}${suite("webkit")}${suite("webkit")}</testsuites>`,
    );
    expect(playwright.map(({ variant, occurrence }) => `${variant} ${occurrence}`)).toEqual([
      "chromium 1",
      "webkit 1",
      "webkit 2",
    ]);
    expect(new Set(identities(playwright)).size).toBe(3);
    const onMachine = async (host) =>
      identities(await readResults(`<testsuites>${suite(host)}</testsuites>`));
    expect(await onMachine("runner-1")).toEqual(await onMachine("runner-2"));
  });

  test.each([
    ["[TC-12] pays, as C123 and MM-T45 do", ["TC-12", "C123", "MM-T45"]],
    ["test_tc_12_pays", ["TC_12", "TC-12"]],
    ["test_c123_pays", ["C123"]],
    ["ETC-12 on EC2 with c4 and C12b", ["ETC-12"]],
  ])("finds the cases that %j names", async (name, references) => {
    expect(await junit(`<testcase name="${name}"/>`)).toMatchObject([{ references }]);
  });

  test("a test_id property comes before the name", async () => {
    const properties = '<properties><property name="test_id" value="C1, C2"/></properties>';
    const results = await junit(`<testcase name="TC-3">${properties}</testcase>`);
    expect(results[0].references).toEqual(["C1", "C2", "TC-3"]);
  });
});

describe("CTRF", () => {
  const ctrf = (...tests) => readResults(JSON.stringify({ results: { tests } }, null, 1));

  test("reads statuses, retries, suites and references", async () => {
    const retryAttempts = [{ status: "failed", message: "timed\0 out" }];
    const results = await ctrf(
      { name: "a", status: "passed", duration: 4.4, suite: ["Shop", "Cart"], retryAttempts },
      { name: "b", status: "pending", tags: ["@TC-4"], labels: { test_id: "C9" } },
      { name: "c", status: "failed", flaky: true, browser: "webkit", stdout: ["x", "y"] },
    );
    expect(results).toMatchObject([
      { suite: "Shop > Cart", flaky: true, durationMs: 4, message: "timed out" },
      { status: "skipped", reportedAs: "pending", references: ["C9", "TC-4"] },
      { status: "failed", flaky: false, variant: "webkit", output: "x\ny" },
    ]);
  });

  test("a report without tests is empty, not broken", async () => {
    expect(await ctrf()).toEqual([]);
  });

  test("refuses an unknown status, naming the line", async () => {
    await expect(ctrf({ name: "a", status: "green" })).rejects.toThrow(/line 4: status: /);
  });
});

test.each([
  ["<testsuite>\n<testcase/>", /line 2: The XML is broken: unclosed tag/],
  ['{"results": {"tests": [\n{"name" 1', /line 2: The JSON/],
  ['{"stats": {}}', /not CTRF/],
  ['{"results": {"summary": {"tests": 3}}}', /not CTRF/],
  ["<TestRun/>", /<TestRun> is neither/],
  ["", /An empty file/],
])("refuses %j", async (report, message) => {
  await expect(readResults(report)).rejects.toThrow(message);
});

test("a test keeps its identity when its name is coloured or decomposed", async () => {
  const identity = async (name) => identities(await junit(`<testcase name="${name}"/>`));
  expect(await identity("\x1b[32mcafe\u0301\x1b[0m")).toEqual(await identity("café"));
});

test("an error outside every suite fails the report", async () => {
  const results = await readResults('<testsuites name="all"><error message="crash"/></testsuites>');
  expect(results).toMatchObject([{ name: "all", status: "failed", message: "crash" }]);
});

test("a coloured name still names its case, and CTRF may quote its numbers", async () => {
  const tests = [{ name: "\x1b[32mTC-4 pays\x1b[0m", status: "passed", retries: "1" }];
  expect(await readResults(JSON.stringify({ results: { tests } }))).toMatchObject([
    { name: "TC-4 pays", references: ["TC-4"], flaky: true },
  ]);
  expect(await junit('<testcase name="&#27;[32mTC-4 pays&#27;[0m"/>')).toMatchObject([
    { name: "TC-4 pays", references: ["TC-4"] },
  ]);
});

test("JSON under a comment or a code fence is refused as that", async () => {
  for (const opening of ["// exported", "```json"]) {
    const text = `${opening}\n{\n"results": {"tests": []}}`;
    await expect(readResults(text)).rejects.toThrow(/line 1: .*before the JSON/);
    await expect(read(text)).rejects.toThrow(/line 1: .*before the JSON/);
  }
});
