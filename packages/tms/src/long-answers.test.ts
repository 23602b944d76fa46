import { builtInScopes } from "@proctor/contract";
import { operations } from "@proctor/gateway";
import { inputSchema } from "@proctor/guard";
import { ciRun, leastInput, newTenant, stepsOf, tenantWithCases } from "@proctor/testkit";
import { expect, test } from "vitest";

const MOST_BYTES = 18_000;
const bytesOf = (value) => Buffer.byteLength(JSON.stringify(value));
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
/** Three bytes a character, and distinct by `mark`. */
const long = (length, mark = "") => String(mark).padEnd(length, "語 é語");
const label = (length, mark) => String(mark).padEnd(length, "語");
const notedSteps = times(500, (index) => ({ step: index + 1, status: "failed", note: long(2000) }));

/** A project whose every object is as large as its limits, or one request, allow. */
async function crowdedProject() {
  const tenant = await newTenant();
  const { lead } = tenant;
  const fields = times(100, (index) => ({ name: label(100, index), type: "text" }));
  await lead.call("set_vocabulary", { fields, conventions: long(4000) });
  await lead.call("set_configurations", {
    configurations: times(100, (index) => ({
      name: label(100, index),
      values: Object.fromEntries(times(10, (place) => [label(100, place), long(100)])),
    })),
  });
  const suite = label(600, "Suite");
  const contentOf = (mark) => ({
    title: long(2000, mark),
    description: long(50_000, mark),
    steps: times(500, (index) => ({ action: long(100, `${mark} ${index}`), expected: "" })),
    tags: times(100, (index) => label(200, mark + index)),
    requirements: ["PAY-1", ...times(99, (index) => label(200, mark + index))],
    fields: Object.fromEntries(fields.map(({ name }) => [name, long(1000, mark)])),
  });
  await lead.call("create_case", { suite, newSuite: true, ...contentOf("a") });
  await lead.call("update_case", { key: "TC-1", expectedVersion: 1, ...contentOf("b") });
  await lead.call("create_collection", {
    name: "Core",
    description: long(2000),
    cases: ["TC-1"],
  });
  await lead.call("create_shared_steps", { title: "Pay", steps: stepsOf(50, long(2000)) });
  await lead.call("create_release", { name: long(200), description: long(5000) });
  const assignees = [lead.person.email];
  await lead.call("create_run", { title: "All", cases: ["TC-1"], release: "REL-1", assignees });
  await lead.call("report_result", {
    run: "R-1",
    case: "TC-1",
    steps: notedSteps,
    notes: long(10_000),
  });
  await lead.call("triage_failure", { run: "R-1", failure: "TC-1", description: long(10_000) });
  for (const key of ["R-1/TC-1/1", "DEF-1"]) {
    for (let index = 1; index <= 30; index++) {
      const url = `https://example.com/${"a".repeat(900)}/browse/SHOP-${index}`;
      await lead.call("add_link", { key, url, title: long(200) });
      await lead.call("add_attachment", { key, name: long(500, index), text: "x" });
    }
  }
  await ciRun(lead, { [label(1000, "TC-1 ")]: long(20_000) });
  const diff = `--- /dev/null\n+++ b/x\n@@ -0,0 +1,900 @@\n${`+${long(100)}\n`.repeat(900)}`;
  const fix = { title: long(200), rationale: long(4000), diff, baseline: "R-1" };
  await lead.call("propose_fix", fix);
  await lead.call("create_report", { run: "R-1" });
  for (let index = 0; index < 20; index++) {
    await lead.call("sign_report", { key: "REP-1", decision: "reject", comment: long(1000) });
    const found = times(100, () => ({ name: long(100), foundIn: long(500) }));
    const none = { languages: [], databases: [], auth: [], testTools: [], ci: [], notes: [] };
    const noTests = { testFiles: 0, testFolders: [], testCommands: [], apiDescriptions: [] };
    const scan = { name: label(100, index), files: 1, frameworks: found, ...none, ...noTests };
    await lead.call("store_scan", { scan });
  }
  await lead.call("propose_knowledge", { kind: "decision", title: "A", text: label(4000, "") });
  await lead.call("review_knowledge", { key: "K-1", verdict: "approve", comment: label(2000, "") });
  return { tenant, contentOf, suite, diff };
}

const inputs = {
  get_case: { key: "TC-1" },
  get_case_history: { key: "TC-1" },
  diff_case: { key: "TC-1" },
  lint_cases: { keys: ["TC-1"] },
  get_draft: { key: "D-1" },
  get_run_item: { run: "R-1", case: "TC-1" },
  list_results: { case: "TC-1", run: "R-1" },
  list_ci_tests: { run: "R-2" },
  get_release: { key: "REL-1" },
  get_requirement: { key: "PAY-1" },
  compare_runs: { baseline: "R-2", run: "R-1" },
  get_defect: { key: "DEF-1" },
  get_fix: { key: "FIX-1" },
  get_verdict: { run: "R-1" },
  get_report: { key: "REP-1" },
  get_collection: { key: "COL-1" },
  get_shared_steps: { key: "SS-1" },
};
/** Their answers do not depend on what a project holds, or come from another system. */
const unswept = ["design_tests", "find_tools", "get_ci_status"];

test("no read, and no write of one object, gives an MCP client more than 18 KB", async () => {
  const { tenant, contentOf, suite, diff } = await crowdedProject();
  const agent = await tenant.agent({ scopes: [...builtInScopes] });
  const mcp = await agent.mcp("2025", "?toolsets=all");
  const tooLong = {};
  async function measure(name, input) {
    const bytes = bytesOf(await mcp.call(name, input));
    if (bytes > MOST_BYTES) tooLong[name] = bytes;
  }

  const { steps, tags, fields } = contentOf("c");
  const edit = { key: "TC-1", expectedVersion: 2, reason: long(2000), steps, tags, fields };
  await measure("propose_edit", edit);
  const doubtful = times(30, (index) => ({
    action: long(4000, `TODO b ${index}`),
    expected: "The total might be rendered correctly",
  }));
  await measure("draft_case", { suite, title: "b", steps: doubtful });
  await measure("report_trial", { key: "D-1", steps: notedSteps, notes: long(4000) });
  await measure("triage_failure", { run: "R-1", failure: "TC-1" });
  await measure("create_report", { run: "R-1" });
  const configurations = times(100, (index) => label(100, index));
  await measure("create_run", { title: "Everywhere", cases: ["TC-1"], configurations });
  await measure("update_run", { key: "R-3", title: "Anywhere" });
  await measure("finish_run", { key: "R-3", summary: long(5000) });
  await tenant.lead.call("update_case", { key: "TC-1", expectedVersion: 2, ...contentOf("d") });
  const reads = operations.filter(
    ({ name, tier, scope }) => tier === "read" && scope && !unswept.includes(name),
  );
  for (const read of reads) {
    await measure(read.name, inputs[read.name] ?? leastInput(inputSchema(read), () => "R-1"));
  }
  await measure("get_run", { key: "R-3" });

  expect(reads.length).toBeGreaterThan(35);
  expect(tooLong).toEqual({});
  const item = await mcp.call("get_run_item", inputs.get_run_item);
  expect(item.shortened).toMatch(/result\.steps.*tags|tags.*result\.steps/);
  expect(item.result).toMatchObject({ stepAtFault: 1, notes: expect.stringMatching(/\[cut\]$/) });
  expect(contentOf("b").description.startsWith(item.description)).toBe(true);
  // `proctor apply-fix` reads its diff over the API, with an agent's token.
  expect((await agent.call("get_fix", inputs.get_fix)).diff).toBe(diff);
  expect(await agent.call("get_case", inputs.get_case)).toMatchObject(contentOf("d"));
  expect((await tenant.lead.call("diff_case", inputs.diff_case)).changes.at(-1)).toEqual({
    field: "steps",
    step: 500,
    before: contentOf("b").steps.at(-1),
    after: contentOf("d").steps.at(-1),
  });
});

test("a page keeps every item when what stands around it is shortened", async () => {
  const tenant = await tenantWithCases(times(300, () => ({ title: long(30) })));
  const cases = times(300, (index) => `TC-${index + 1}`);
  await tenant.lead.call("create_collection", { name: "All", description: long(2000), cases });
  const mcp = await (await tenant.agent()).mcp("2026", "?toolsets=all");

  const pages = [await mcp.call("get_collection", { key: "All" })];
  while (pages.at(-1).cursor) {
    pages.push(await mcp.call("get_collection", { key: "All", cursor: pages.at(-1).cursor }));
  }
  expect(pages[0].description).toMatch(/\[cut\]$/);
  expect(pages.flatMap((page) => page.cases.map(({ key }) => key))).toEqual(cases);
});

test("long changes name only their places, and short ones come whole", async () => {
  const tenant = await tenantWithCases([{ steps: stepsOf(30, long(1000)) }]);
  const mcp = await (await tenant.agent()).mcp("2026", "?toolsets=all");
  const edit = { key: "TC-1", expectedVersion: 1, reason: "Clearer" };
  const places = times(30, (index) => ({ field: "steps", step: index + 1 }));
  const brief = { changes: places, shortened: expect.stringContaining("before and after") };

  const retitled = await mcp.call("propose_edit", { ...edit, title: "Pay" });
  expect(retitled.changes).toEqual([{ field: "title", before: "Case 1", after: "Pay" }]);
  expect(retitled).not.toHaveProperty("shortened");
  const steps = stepsOf(30, 'The page shows "Paid"');
  expect(await mcp.call("propose_edit", { ...edit, steps })).toEqual(
    expect.objectContaining(brief),
  );
  await tenant.lead.call("update_case", { key: "TC-1", expectedVersion: 1, steps });
  expect(await mcp.call("diff_case", { key: "TC-1" })).toEqual(expect.objectContaining(brief));
});

test("a field with many options does not crowd the others out of the vocabulary", async () => {
  const tenant = await newTenant();
  const options = times(200, (index) => label(200, index));
  const fields = [
    { name: "Market", type: "choice", options },
    { name: "Owner", type: "text" },
  ];
  await tenant.lead.call("set_vocabulary", { fields });
  const project = await (await (await tenant.agent()).mcp("2025")).call("get_project");
  expect(project.fields.map(({ name }) => name)).toEqual(["Market", "Owner"]);
  expect(project.shortened).toContain("lack their last items: fields.options.");
});
