import { tenantWithCases } from "@proctor/testkit";
import { expect, it } from "vitest";

it("says which cases cover each requirement, and when they last passed", async () => {
  const { lead } = await tenantWithCases([
    { requirements: ["REQ-2", "REQ-10"] },
    { requirements: ["REQ-2"] },
    { requirements: ["REQ-3"] },
    { requirements: ["REQ-1"] },
  ]);
  const report = (run, number, said) =>
    lead.call("report_result", { run, case: `TC-${number}`, ...said });
  const matrix = async (input?) =>
    (await lead.call("list_requirements", input)).requirements.map(
      ({ key, coverage }) => `${key} ${coverage}`,
    );
  await lead.call("save_requirements", { requirements: [{ key: "REQ-1", title: "Refunds" }] });
  await lead.call("archive_cases", { keys: ["TC-4"] });
  await lead.call("create_release", { name: "1.0" });
  await lead.call("create_run", { title: "First", suites: ["Checkout"], release: "1.0" });
  await lead.call("create_run", { title: "Second", suites: ["Checkout"] });
  await report("R-1", 1, { status: "passed" });
  await report("R-1", 2, { status: "passed" });
  await report("R-2", 2, { status: "failed" });
  await report("R-2", 1, { steps: [{ step: 1, status: "passed" }] });

  expect(await matrix()).toEqual([
    "REQ-1 uncovered",
    "REQ-2 failing",
    "REQ-3 incomplete",
    "REQ-10 passing",
  ]);
  expect(await matrix({ release: "1.0", coverage: "passing" })).toEqual([
    "REQ-2 passing",
    "REQ-10 passing",
  ]);
  expect(await lead.call("get_requirement", { key: "REQ-2" })).toMatchObject({
    progress: { total: 2, passed: 1, failed: 1 },
    cases: [
      { key: "TC-1", lastResult: { run: "R-1", status: "passed" } },
      { key: "TC-2", lastResult: { run: "R-2", status: "failed" }, lastPass: { run: "R-1" } },
    ],
  });
  expect(await lead.call("get_requirement", { key: "REQ-1" })).toMatchObject({
    title: "Refunds",
    cases: [],
  });
  await lead.call("remove_requirement", { key: "REQ-1" });
  expect((await lead.refusal("get_requirement", { key: "REQ-1" })).code).toBe("not_found");
});

it("gives a release the same figures in the list as alone, with the worst configuration", async () => {
  const { lead } = await tenantWithCases(
    Array.from({ length: 6 }, (_, index) => ({ requirements: ["ALL", `REQ-${index + 1}`] })),
  );
  await lead.call("set_configurations", { configurations: [{ name: "A" }, { name: "B" }] });
  await lead.call("create_release", { name: "1.0" });
  const run = { title: "Run", suites: ["Checkout"], release: "1.0" };
  await lead.call("create_run", run);
  await lead.call("create_run", { ...run, configurations: ["A", "B"] });
  for (const [key, number, status, configuration] of [
    ["R-1", 1, "passed"],
    ["R-1", 2, "skipped"],
    ["R-1", 6, "passed"],
    ["R-2", 5, "blocked", "A"],
    ["R-2", 6, "failed", "A"],
    ["R-2", 6, "passed", "B"],
  ]) {
    await lead.call("report_result", { run: key, case: `TC-${number}`, status, configuration });
  }

  const { requirements, totals } = await lead.call("list_requirements", { release: "1.0" });
  expect(totals).toEqual({ uncovered: 0, failing: 2, blocked: 1, incomplete: 3, passing: 1 });
  expect(requirements[0]).toMatchObject({
    key: "ALL",
    progress: { total: 6, passed: 1, skipped: 1, untested: 2, blocked: 1, failed: 1 },
    lastPassedAt: requirements[6].lastPassedAt,
  });
  expect((await lead.call("list_requirements")).requirements).toEqual(requirements);
  for (const listed of requirements) {
    const alone = await lead.call("get_requirement", { key: listed.key, release: "1.0" });
    expect(alone).toMatchObject(listed);
  }
});
