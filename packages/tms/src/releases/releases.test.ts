import { tenantWithCases } from "@proctor/testkit";
import { expect, it } from "vitest";

it("is ready once every case's latest verdict is good and its runs are signed off", async () => {
  const { lead } = await tenantWithCases([{}, {}]);
  const readiness = () => lead.call("get_release", { key: "2.0" });
  const report = (run, number, status) =>
    lead.call("report_result", { run, case: `TC-${number}`, status });
  await lead.call("create_release", { name: "2.0", dueOn: "2027-03-01" });
  expect(await readiness()).toMatchObject({
    ready: false,
    blockers: ["No run belongs to this release."],
  });

  await lead.call("create_run", { title: "Full", suites: ["Checkout"], release: "2.0" });
  const { result } = await report("R-1", 1, "failed");
  await lead.call("add_link", { key: result, url: "https://acme.atlassian.net/browse/SHOP-1" });
  await lead.call("create_run", { title: "Retest", cases: ["TC-1"], release: "REL-1" });
  await lead.call("create_run", { title: "Elsewhere", cases: ["TC-2"] });
  await report("R-3", 2, "passed");
  expect(await readiness()).toMatchObject({
    blockers: ["Failed cases: 1", "Cases without a verdict: 1", "Runs not signed off: R-1, R-2"],
    progress: { total: 2 },
    problems: [{ case: "TC-1", run: "R-1", links: [{ ticket: "SHOP-1" }] }],
  });

  await report("R-2", 1, "passed");
  await report("R-1", 2, "skipped");
  for (const key of ["R-1", "R-2"]) await lead.call("close_run", { key });
  expect(await readiness()).toMatchObject({
    ready: true,
    warnings: ["Skipped cases: 1"],
    problems: [],
  });
  expect((await lead.call("list_runs", { release: "2.0" })).runs).toHaveLength(2);

  const content = '<testsuite><testcase name="stray"><failure/></testcase></testsuite>';
  await lead.call("report_ci_run", { files: [{ name: "junit.xml", content }], release: "2.0" });
  expect((await readiness()).blockers).toEqual([
    "Failed tests in the latest CI run that match no case: 1",
  ]);
});

it("keeps names unique, and marks a release as released and back", async () => {
  const { lead } = await tenantWithCases([{}]);
  for (const name of ["1.0", "2.0"]) await lead.call("create_release", { name });
  expect((await lead.refusal("create_release", { name: "1.0" })).code).toBe("duplicate");
  expect((await lead.refusal("update_release", { key: "2.0", name: "1.0" })).code).toBe(
    "duplicate",
  );
  const { releasedAt } = await lead.call("update_release", { key: "1.0", released: true });
  await lead.call("update_release", { key: "1.0", name: "One" });
  expect((await lead.call("list_releases")).releases).toEqual([
    { key: "REL-2", name: "2.0" },
    { key: "REL-1", name: "One", releasedAt },
  ]);
  expect(await lead.call("update_release", { key: "One", released: false })).toEqual({
    key: "REL-1",
    name: "One",
  });
});

it("lists the readiness of each unreleased release, by its own runs alone", async () => {
  const { lead } = await tenantWithCases([{}, {}]);
  for (const name of ["1.0", "2.0", "3.0", "4.0"]) await lead.call("create_release", { name });
  await lead.call("update_release", { key: "1.0", released: true });
  await lead.call("create_run", { title: "Good", cases: ["TC-1"], release: "2.0" });
  await lead.call("report_result", { run: "R-1", case: "TC-1", status: "passed" });
  await lead.call("close_run", { key: "R-1" });
  await lead.call("create_run", { title: "Bad", cases: ["TC-1", "TC-2"], release: "3.0" });
  await lead.call("report_result", { run: "R-2", case: "TC-1", status: "failed" });

  const { releases } = await lead.call("list_releases", { readiness: true });
  expect(releases.map(({ name, ready, progress }) => [name, ready, progress?.total])).toEqual([
    ["4.0", false, 0],
    ["3.0", false, 2],
    ["2.0", true, 1],
    ["1.0", undefined, undefined],
  ]);
});

it("warns of an unverified pass only while it stands", async () => {
  const steps = [{ action: "Look around", expected: "" }];
  const tenant = await tenantWithCases([{ steps }, { steps }]);
  const { lead } = tenant;
  const agent = await tenant.agent();
  await lead.call("create_release", { name: "1.0" });
  await lead.call("create_run", { title: "First", suites: ["Checkout"], release: "1.0" });
  for (const key of ["TC-1", "TC-2"]) {
    await agent.call("report_result", { run: "R-1", case: key, status: "passed", notes: "Fine" });
  }
  await lead.call("report_result", { run: "R-1", case: "TC-2", status: "passed" });

  expect(await lead.call("get_release", { key: "1.0" })).toMatchObject({
    progress: { total: 2, passed: 2 },
    warnings: ["Unverified passes: 1"],
  });
  expect((await lead.call("get_verdict", { release: "1.0" })).reasons).toEqual([
    { effect: "conditional", text: "Passed with no expected result to check: 1 of 2." },
  ]);
});
