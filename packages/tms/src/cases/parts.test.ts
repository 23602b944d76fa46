import { stepsOf, tenantWithCases } from "@proctor/testkit";
import { expect, test } from "vitest";

const manySteps = stepsOf(120, `The page shows "${"é".repeat(150)}"`);

/** Follows the cursors over MCP, and puts the case together as an agent would. */
async function readInParts(mcp, key, first?) {
  const whole = { description: "", steps: [], answers: 0 };
  let cursor = first;
  do {
    const result = await mcp.send("get_case", { key, cursor });
    expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThan(40_000);
    const { description = "", steps, part } = result.structuredContent;
    whole.description += description;
    steps.forEach((step, index) => {
      const known = (whole.steps[part.firstStep - 1 + index] ??= {});
      for (const [name, text] of Object.entries(step)) known[name] = (known[name] ?? "") + text;
    });
    whole.answers++;
    cursor = result.structuredContent.cursor;
    expect(part.note).toContain(cursor ? "only a part" : "the last part");
  } while (cursor);
  return whole;
}

test("an agent gets a long case in parts that add up to it, and a person gets it whole", async () => {
  const description = '"😀" '.repeat(8_000);
  const steps = [...manySteps, { action: "Paste", expected: "語".repeat(20_000), data: "x" }];
  const tenant = await tenantWithCases([{ description, steps }, {}]);
  const mcp = await (await tenant.agent()).mcp();

  const read = await readInParts(mcp, "TC-1");
  expect(read).toMatchObject({ description, steps });
  expect(read.answers).toBeGreaterThan(5);
  expect(await tenant.lead.call("get_case", { key: "TC-1" })).toMatchObject({ description, steps });
  expect(await mcp.call("get_case", { key: "TC-2" })).not.toHaveProperty("part");
});

test("a run gives the first part, and its cursor stays with the pinned version", async () => {
  const tenant = await tenantWithCases([{ steps: manySteps }]);
  const mcp = await (await tenant.agent()).mcp();
  await tenant.lead.call("create_run", { title: "Long", cases: ["TC-1"] });
  await tenant.lead.call("update_case", { key: "TC-1", expectedVersion: 1, steps: stepsOf(1) });

  const [item] = (await mcp.call("get_run", { key: "R-1" })).items;
  expect(item.part).toMatchObject({ firstStep: 1, stepCount: 120 });
  const { steps } = await readInParts(mcp, "TC-1", item.cursor);
  expect(item.steps.length).toBeLessThan(120);
  expect(steps.slice(item.steps.length)).toEqual(manySteps.slice(item.steps.length));
  expect(await mcp.refusal("get_case", { key: "TC-1", version: 2, cursor: item.cursor })).toMatch(
    /version: the cursor is for version 1/,
  );
});

test("get_draft leaves a long draft's text to get_case, and then the texts of its changes", async () => {
  const tenant = await tenantWithCases([{ steps: manySteps }]);
  const mcp = await (await tenant.agent()).mcp();
  async function readDraft(key) {
    const result = await mcp.send("get_draft", { key });
    expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThan(40_000);
    return result.structuredContent;
  }

  const edit = { key: "TC-1", expectedVersion: 1, reason: "Clearer" };
  await mcp.call("propose_edit", { ...edit, title: "Renamed" });
  const renamed = await readDraft("D-1");
  expect(renamed).toMatchObject({
    steps: [],
    changes: [{ field: "title", after: "Renamed" }],
    part: { stepCount: 120 },
  });
  expect((await readInParts(mcp, "D-1", renamed.cursor)).steps).toEqual(manySteps);

  const steps = stepsOf(120, "The page shows the total");
  await mcp.call("propose_edit", { ...edit, key: "D-1", steps });
  await tenant.lead.call("update_case", { key: "TC-1", expectedVersion: 1, steps: stepsOf(1) });
  const { changes, stale, shortened } = await readDraft("D-1");
  expect(changes.at(-1)).toEqual({ field: "steps", step: 120 });
  expect(stale).toMatchObject({ caseVersion: 2, conflicts: ["steps"] });
  expect(shortened).toContain("before and after");

  const whole = await tenant.lead.call("get_draft", { key: "D-1" });
  expect(whole.steps).toEqual(steps);
  expect(whole.changes.at(-1)).toMatchObject({ before: manySteps.at(-1), after: steps.at(-1) });
});
