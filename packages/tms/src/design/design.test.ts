import { newTenant, tenantWithCases } from "@proctor/testkit";
import { expect, it } from "vitest";

const cart = {
  feature: "Add to cart",
  fields: [{ name: "quantity", type: "integer", required: true, min: 1, max: 10 }],
};
const long = {
  feature: "Profile",
  fields: ["name", "city", "bio", "motto"].map((name) => ({ name, type: "text", maxLength: 40 })),
};
const filed = { suite: "Cart", newSuite: true };

it("is found and called over MCP, and refuses a bare feature with an example", async () => {
  const mcp = await (await (await newTenant()).agent()).mcp();
  const found = await mcp.call("find_tools", { query: "design test cases" });
  expect(found.tools.map(({ name }) => name)).toContain("design_tests");
  const design = await mcp.call("use_tool", { name: "design_tests", arguments: cart });
  expect(design).toMatchObject({ total: 9, covered: 0, categories: { boundary: 4 } });
  expect(await mcp.refusal("design_tests", { feature: "Cart" })).toMatch(
    /^invalid_input: .*For example/,
  );
});

it("pages a long design within a client's limit, each case once, and only for the same facts", async () => {
  const agent = await (await newTenant()).agent();
  const pages = [await agent.call("design_tests", long)];
  while (pages.at(-1).cursor)
    pages.push(await agent.call("design_tests", { ...long, cursor: pages.at(-1).cursor }));
  expect(pages.length).toBeGreaterThan(1);
  for (const page of pages) expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(40_000);
  expect(new Set(pages.flatMap(({ cases }) => cases.map(({ id }) => id))).size).toBe(
    pages[0].total,
  );
  expect(await agent.call("design_tests", long)).toEqual(pages[0]);
  expect(
    (await agent.refusal("design_tests", { ...cart, cursor: pages[0].cursor })).message,
  ).toMatch(/same facts/);
});

it("spends one write a new draft, and knows what drafts and cases already cover", async () => {
  const { lead, agent: newAgent } = await newTenant();
  const agent = await newAgent();
  const part = { ...cart, ...filed, categories: ["boundary"], each: { tags: ["cart"] } };
  const { drafts } = await agent.call("draft_design", part);
  expect(drafts).toHaveLength(4);
  expect(await agent.call("draft_design", part)).toMatchObject({ replayed: true });
  await lead.call("review_drafts", { decisions: [{ draft: drafts[0].key, verdict: "promote" }] });
  expect(await lead.call("get_case", { key: "TC-1" })).toMatchObject({
    suite: "Cart",
    tags: ["cart"],
  });

  const { cases, covered } = await agent.call("design_tests", cart);
  expect(covered).toBe(4);
  expect(cases.flatMap(({ coveredBy }) => coveredBy ?? [])).toEqual(["TC-1", "D-2", "D-3", "D-4"]);
  expect(cases.filter(({ resembles }) => resembles)).toEqual([]);

  const rest = await agent.call("draft_design", { ...cart, ...filed });
  expect(rest).toMatchObject({ covered: 4, drafts: Array(5).fill({ likelyDuplicate: false }) });
  expect((await agent.call("get_project")).session.left.writes).toBe(31);
  expect((await lead.refusal("draft_design", { ...cart, ...filed })).code).toBe("duplicate");
});

it("points to a case in other words, without calling it covered", async () => {
  const steps = [
    {
      action: "Add to cart and leave the quantity out",
      expected: "It is refused with an error that says quantity is required",
    },
  ];
  const { lead } = await tenantWithCases([
    { title: "Add to cart is refused without a quantity", steps },
    {},
    {},
  ]);
  const { cases, covered } = await lead.call("design_tests", cart);
  expect(covered).toBe(0);
  expect(cases.find(({ category }) => category === "required").resembles).toMatchObject({
    key: "TC-1",
  });
});

it("saves nothing of a design that does not fit, and leaves the session free to send a part", async () => {
  const { lead, agent: newAgent } = await newTenant();
  await lead.call("set_policy", { budgets: { writes: 10 } });
  const agent = await newAgent();
  expect(await agent.refusal("draft_design", { ...long, ...filed })).toMatchObject({
    code: "too_large",
    message: expect.stringContaining("ids or categories"),
  });
  await agent.call("draft_design", { ...cart, ...filed });
  const other = { ...cart, ...filed, feature: "Change an order" };
  expect(await agent.refusal("draft_design", other)).toMatchObject({
    code: "too_large",
    message: expect.stringContaining("needs 9 writes and 1"),
  });
  expect((await lead.call("list_drafts")).drafts).toHaveLength(9);
  expect((await agent.refusal("draft_design", { ...other, ids: ["nope"] })).code).toBe(
    "invalid_input",
  );
  const { suite: _suite, newSuite: _new, ...facts } = other;
  const [{ id }] = (await agent.call("design_tests", facts)).cases;
  expect((await agent.call("draft_design", { ...other, ids: [id] })).drafts).toMatchObject([
    { id },
  ]);
});

it("holds designed drafts to the project's required fields", async () => {
  const { lead } = await newTenant();
  await lead.call("set_vocabulary", { fields: [{ name: "Team", type: "text", required: true }] });
  expect((await lead.refusal("draft_design", { ...cart, ...filed })).message).toMatch(
    /each\.fields/,
  );
  await lead.call("draft_design", { ...cart, ...filed, each: { fields: { Team: "Web" } } });
  expect((await lead.call("get_case", { key: "D-1" })).fields).toEqual({ Team: "Web" });
});

it("does not take another feature's probes for duplicates", async () => {
  const { lead } = await newTenant();
  const probes = (feature, name) => ({
    ...filed,
    feature,
    fields: [{ name, type: "text" }],
    categories: ["security"],
  });
  await lead.call("draft_design", probes("Search", "q"));
  const { drafts } = await lead.call("draft_design", probes("Add to cart", "note"));
  expect(drafts.map(({ likelyDuplicate }) => likelyDuplicate)).toEqual(Array(11).fill(false));
});

it("keeps its prompt without the secrets in it", async () => {
  const agent = await (await newTenant()).agent();
  await agent.call("draft_design", { ...cart, ...filed, prompt: `Use ${agent.token} for it` });
  const { prompt } = await agent.call("get_draft", { key: "D-1" });
  expect(prompt).toMatch(/^Use \[redacted [^\]]+\] for it$/);
});
