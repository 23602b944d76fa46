import { eras, newTenant } from "@proctor/testkit";
import { expect, it } from "vitest";

const rule = { kind: "rule", title: "Test data", text: "Never use a real customer's address." };

async function adopt(lead, entry) {
  const { key } = await lead.call("propose_knowledge", entry);
  return lead.call("review_knowledge", { key, verdict: "approve" });
}

it.each(eras)("tells a %s client the rules that a lead approved, and no others", async (era) => {
  const tenant = await newTenant();
  const { lead } = tenant;
  const agent = await tenant.agent();
  const told = async (actor = agent) => (await actor.mcp(era)).client.getInstructions();
  const { key } = await agent.call("propose_knowledge", rule);
  expect(await told()).not.toContain(rule.text);
  expect((await agent.call("list_knowledge")).entries).toEqual([]);
  expect((await lead.call("list_notifications")).notifications).toMatchObject([
    { kind: "knowledge_proposed" },
  ]);
  for (const actor of [agent, await tenant.member("tester")]) {
    expect((await actor.refusal("review_knowledge", { key, verdict: "approve" })).code).toBe(
      "forbidden",
    );
  }

  await lead.call("review_knowledge", { key, verdict: "approve" });
  expect(await told()).toContain(rule.text);
  expect((await agent.call("get_project")).rules).toMatchObject([{ key, text: rule.text }]);
  expect(await told(await (await tenant.sibling()).agent())).not.toContain(rule.text);

  await lead.call("review_knowledge", { key, verdict: "retire" });
  expect(await told()).not.toContain(rule.text);
  expect((await lead.refusal("review_knowledge", { key, verdict: "approve" })).code).toBe(
    "version_conflict",
  );
});

it("publishes every one of several approvals made at once, and retires what one replaces", async () => {
  const { lead } = await newTenant();
  const titles = ["A", "B", "C", "D"];
  const adopted = await Promise.all(
    titles.map((title) => adopt(lead, { kind: "convention", title, text: "Old" })),
  );
  await expect(adopt(lead, { kind: "convention", title: "A", text: "New" })).rejects.toThrow(
    /^duplicate/,
  );
  await adopt(lead, { kind: "convention", title: "A", text: "New", replaces: adopted[0].key });
  const { approvedConventions } = await lead.call("get_project");
  expect(approvedConventions.map(({ title, text }) => title + text).sort()).toEqual([
    "ANew",
    "BOld",
    "COld",
    "DOld",
  ]);
});

it("refuses what a reviewer could not see, what is too long, and patterns that cannot work", async () => {
  const agent = await (await newTenant()).agent();
  const pattern = (source) => ({
    ...rule,
    kind: "failure_pattern",
    match: { pattern: source, class: "environment" },
  });
  for (const [entry, why] of [
    [{ ...rule, text: "Be kind\u{e0041}\u{e0042}" }, /cannot see/],
    [{ ...rule, text: "x".repeat(301) }, /at most 300/],
    [{ ...rule, kind: "failure_pattern" }, /needs \{pattern, class\}/],
    [pattern("(?<=a)b("), /match\.pattern/],
    [pattern(".*"), /every failure/],
    [pattern("down|\u202eup"), /match\.pattern.*cannot see/],
    [
      { ...pattern("down"), match: { ...pattern("down").match, suggestedFix: "Wait\u{e0041}" } },
      /match\.suggestedFix.*cannot see/,
    ],
  ]) {
    expect((await agent.refusal("propose_knowledge", entry)).message).toMatch(why);
  }
});

it("explains testing in one answer that a client accepts, or one concept of it", async () => {
  const agent = await (await newTenant()).agent();
  expect(JSON.stringify(await agent.call("explain_testing")).length).toBeLessThan(12_000);
  expect((await agent.call("explain_testing", { name: "soak" })).concepts).toMatchObject([
    { group: "type" },
  ]);
});

it("tells the rules to no token that could not read them", async () => {
  const tenant = await newTenant();
  await adopt(tenant.lead, rule);
  const owner = await tenant.member("tester");
  const [ci, left] = [await tenant.agent({ scopes: ["ci"] }), await tenant.agent({ owner })];
  const projects = [{ project: "web", role: null }];
  await tenant.lead.call("update_member", { email: owner.person.email, projects });

  for (const actor of [ci, left]) {
    expect((await actor.mcp()).client.getInstructions()).not.toContain(rule.text);
  }
});
