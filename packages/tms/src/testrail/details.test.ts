import { besideTestRail } from "@proctor/testkit/testrail";
import { expect, test } from "vitest";

const steps = [{ content: "Pay", expected: "Paid" }];

test("a result keeps its custom fields, spare steps, and what came without a status", async () => {
  const { lead, data, section, connect, sync } = await besideTestRail();
  const pay = data.addCase(section, { title: "Pay", custom_steps_separated: steps });
  const run = data.addRun([pay], { name: "Smoke" });
  data.addResult(run, {
    case_id: pay.id,
    status_id: 5,
    custom_browser: 2,
    custom_reviewed: false,
    custom_step_results: [{ status_id: 1 }, { status_id: 5, content: "Print", actual: "Jam" }],
  });
  data.addResult(run, { case_id: pay.id, defects: "BUG-9" });
  await connect();
  await sync();

  const { results } = await lead.call("list_results", { case: "TC-1" });
  expect(results.map(({ notes }) => notes).sort()).toEqual([
    "Browser: Firefox\nStep 2 (Print): failed. Jam",
    "Defects: BUG-9",
  ]);
});

test("files of plans and their entries go to a run, and TestRail Cloud's to their result", async () => {
  const { lead, data, section, connect, sync } = await besideTestRail();
  const pay = data.addCase(section, { title: "Pay" });
  const plan = data.add(data.plans, { name: "Launch", description: "Before the sale" });
  const runs = ["Web", "App"].map((name) => data.addRun([pay], { name, plan_id: plan.id }));
  data.addAttachment(`plan/${plan.id}`, "plan.txt", "a");
  data.addAttachment(`plan_entry/${plan.id}/entry-${runs[1].id}`, "entry.txt", "b");
  const id = "2ec27be4-812f-4806-9a5d-d39130d1691a";
  const shown = data.addResult(runs[1], { case_id: pay.id, attachment_ids: [id] });
  data.addAttachment(`test/${shown.test_id}`, "shot.txt", "c", { id });
  await connect();
  await sync();

  const filesOf = async (key) =>
    (await lead.call("list_attachments", { key })).attachments.map(
      ({ target, name }) => `${target} ${name}`,
    );
  expect(await filesOf("R-1")).toEqual(["R-1 plan.txt"]);
  expect(await filesOf("R-2")).toEqual(["R-2 entry.txt", "R-2/TC-1/1 shot.txt"]);
  expect((await lead.call("get_run", { key: "R-2" })).summary).toBe("Before the sale");
});

test("assignees follow TestRail's changes alone, and a stranger is reported", async () => {
  const { lead, member, data, section, clock, connect, sync } = await besideTestRail();
  const cases = ["Pay", "Refund"].map((title) => data.addCase(section, { title }));
  const run = data.addRun(cases, { name: "Smoke", assignedto_id: 1 });
  function assign(place, userId) {
    data.testOf(run, cases[place].id).assignedto_id = userId;
    data.addResult(run, { case_id: cases[place].id, assignedto_id: userId });
  }
  const assignees = async () =>
    (await lead.call("list_run_items", { key: "R-1" })).items.map(({ assignee }) => assignee);
  assign(0, 1);
  assign(1, 2);
  await connect();
  await sync();
  expect(await assignees()).toEqual([lead.person.email, undefined]);
  expect((await lead.call("get_run", { key: "R-1" })).assignees).toEqual([lead.person.email]);
  expect((await lead.call("list_testrail_problems", {})).problems).toMatchObject([
    { message: expect.stringContaining("Contractor") },
  ]);

  const tester = (await member("tester")).person.email;
  await lead.call("assign_run_cases", { key: "R-1", cases: ["TC-1"], assignee: tester });
  clock.advance(600_000);
  assign(1, 1);
  expect((await sync()).counts).toMatchObject({ problems: 0, results: 0 });
  expect(await assignees()).toEqual([tester, lead.person.email]);
  assign(1, null);
  await sync();
  expect(await assignees()).toEqual([tester, undefined]);
});

test("a renamed field of steps, a step's references and a choice numbered 0 all travel", async () => {
  const { lead, data, section, connect, sync } = await besideTestRail();
  data.caseFields.find(({ type_id: type }) => type === 10).system_name = "custom_procedure";
  const pay = data.addCase(section, {
    title: "Pay",
    custom_browser: 0,
    labels: [{ id: 1, name: "smoke" }],
    custom_procedure: [{ ...steps[0], additional_info: "Visa", refs: "SHOP-1" }],
  });
  await connect({ push: true });
  await sync();
  const pulled = await lead.call("get_case", { key: "TC-1" });
  expect(pulled).toMatchObject({
    fields: { Browser: "Any" },
    tags: ["smoke"],
    steps: [{ action: "Pay", data: "Visa\nRefs: SHOP-1" }],
  });

  const edited = [{ action: "Pay now", expected: "Paid", data: pulled.steps[0].data }];
  await lead.call("update_case", { key: "TC-1", expectedVersion: 1, steps: edited });
  expect((await sync()).counts.conflicts).toBe(0);
  expect(pay.custom_procedure).toEqual([
    { content: "Pay now", expected: "Paid", additional_info: "Visa", refs: "SHOP-1" },
  ]);
});

test("a case, its run and their closing, all made during a sync, come whole with the next", async () => {
  const { lead, data, double, section, clock, connect, sync } = await besideTestRail();
  double.fault = ({ method }) => {
    if (method !== "get_runs" || data.runs.length > 0) return;
    const closed = { is_completed: true, completed_on: data.now };
    const pay = data.addCase(section, { title: "Pay" });
    const plan = data.add(data.plans, { name: "Nightly", ...closed });
    const run = data.addRun([pay], { name: "Web", plan_id: plan.id, ...closed });
    data.addResult(run, { case_id: pay.id, status_id: 5 });
  };
  await connect();
  await sync();
  clock.advance(60_000);

  expect((await sync()).counts).toMatchObject({ results: 1, problems: 0 });
  expect(await lead.call("get_run", { key: "R-1" })).toMatchObject({
    state: "closed",
    progress: { failed: 1 },
  });
});
