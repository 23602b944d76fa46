import { caseTerms, queryTerms } from "@proctor/qa/checks";
import { newTenant, sampleTenant, storeCases, tenantWithCases } from "@proctor/testkit";
import fc from "fast-check";
import { expect, it } from "vitest";
import { BLOCK_SIZE } from "./entries.ts";

const keys = async (actor, input) =>
  (await actor.call("search_cases", input)).cases.map(({ key }) => key);

async function allPages(actor, input) {
  const found = [];
  let page;
  do {
    page = await actor.call("search_cases", { ...input, cursor: page?.cursor });
    found.push(...page.cases.map(({ key }) => key));
  } while (page.cursor);
  expect(found).toHaveLength(page.total);
  return found;
}

it("ranks titles first, reads steps, and knows a word's forms and its start", async () => {
  const { lead } = await sampleTenant();
  expect((await keys(lead, { query: "declining cards" }))[0]).toBe("TC-11");
  expect(await keys(lead, { query: "dashboard" })).toEqual(["TC-12"]);
  expect(await keys(lead, { query: "coup" })).toEqual(["TC-8"]);
  expect(await keys(lead, { query: "the of %_'" })).toEqual([]);
});

it("filters by a suite's whole subtree, tag and requirement, with or without words", async () => {
  const { lead } = await sampleTenant();
  expect(await keys(lead, { suite: "Checkout", tag: "smoke" })).toEqual(["TC-7", "TC-10"]);
  expect(await keys(lead, { requirement: "SHOP-2" })).toEqual(["TC-3"]);
  expect(await keys(lead, { query: "cart", suite: "Catalogue", tag: "smoke" })).toEqual(["TC-4"]);
  expect((await lead.refusal("search_cases", { suite: "Nowhere" })).code).toBe("not_found");
  expect((await lead.refusal("search_cases", { cursor: "abc" })).code).toBe("invalid_input");
});

it("finds a case by its key or alias", async () => {
  const tenant = await sampleTenant();
  await storeCases(tenant, [
    { suite: "A", content: { title: "Old", steps: [] }, aliases: ["MM-T5"] },
  ]);
  expect(await keys(tenant.lead, { query: "tc-4" })).toEqual(["TC-4"]);
  expect(await keys(tenant.lead, { query: " MM-T5 " })).toEqual(["TC-13"]);
});

it("marks pending drafts, and forgets them once they are decided", async () => {
  const { lead } = await sampleTenant();
  const steps = [{ action: "Wrap a gift", expected: "The total rises by $2.00" }];
  await lead.call("draft_case", { suite: "Checkout", title: "Gift wrap", steps, tags: ["gift"] });
  for (const input of [{ query: "gift" }, { tag: "gift", suite: "Checkout" }, { query: "D-1" }]) {
    expect((await lead.call("search_cases", input)).cases).toMatchObject([
      { key: "D-1", draft: true },
    ]);
  }
  expect(await allPages(lead, { limit: 4 })).toHaveLength(13);
  await lead.call("review_drafts", { decisions: [{ draft: "D-1", verdict: "promote" }] });
  expect(await keys(lead, { query: "gift" })).toEqual(["TC-13"]);
});

it("pages through ties and across index blocks without a gap or a repeat", async () => {
  const tenant = await newTenant();
  const count = BLOCK_SIZE + 50;
  const titleOf = (index) => (index % 7 === 0 ? `Invoice ${"copy ".repeat(index % 3)}` : "Other");
  const writes = Array.from({ length: count }, (_, index) => ({
    suite: "A",
    content: { title: titleOf(index), steps: [] },
  }));
  await storeCases(tenant, writes);
  const found = await allPages(await tenant.agent(), { query: "invoice", limit: 70 });
  expect(new Set(found).size).toBe(Math.ceil(count / 7));
});

it("finds exactly the live cases that hold a word, after any edits and archiving", async () => {
  const words = ["apple", "birch", "cedar", "delta"];
  const title = fc.subarray(words, { minLength: 1 }).map((chosen) => chosen.join(" "));
  const action = fc.record({
    kind: fc.constantFrom("update_case", "archive_cases", "unarchive_cases"),
    index: fc.nat(2),
    title,
  });
  await fc.assert(
    fc.asyncProperty(fc.array(action, { minLength: 5, maxLength: 12 }), async (actions) => {
      const tenant = await newTenant();
      const model = words.slice(0, 3).map((word) => ({ title: word, version: 1, archived: false }));
      await storeCases(
        tenant,
        model.map(({ title }) => ({ suite: "A", content: { title, steps: [] } })),
      );
      for (const { kind, index, title } of actions) {
        const [key, held] = [`TC-${index + 1}`, model[index]];
        if (kind !== "update_case") {
          await tenant.lead.call(kind, { keys: [key] });
          held.archived = kind === "archive_cases";
        } else if (!held.archived) {
          const saved = await tenant.lead.call(kind, { key, expectedVersion: held.version, title });
          Object.assign(held, { title, version: saved.version });
        }
      }
      for (const query of words) {
        const holds = ({ title, archived }) =>
          !archived && caseTerms({ title, steps: [] }).terms.has(queryTerms(query)[0]);
        const expected = model.flatMap((held, index) => (holds(held) ? `TC-${index + 1}` : []));
        expect((await keys(tenant.lead, { query })).sort()).toEqual(expected);
      }
    }),
    { seed: 7, numRuns: 6 },
  );
});

it("plans for a table that is small today as it would for a large one", async () => {
  const tenant = await sampleTenant();
  await tenant.gateway.database.pool.query("analyze shelf_totals, cases");
  for (const query of ["shelf_totals", "cases where number > 0"]) {
    const { rows } = await tenant.transaction((db) => db.execute(`explain select * from ${query}`));
    expect(JSON.stringify(rows)).not.toContain("Seq Scan");
  }
});

it("puts the case whose alias is a plain number first, and hides none that mention it", async () => {
  const tenant = await newTenant();
  await storeCases(tenant, [
    { suite: "Web", content: { title: "A missing page gives 404", steps: [] } },
    { suite: "Web", content: { title: "Pay", steps: [] }, aliases: ["404"] },
  ]);
  expect(await allPages(tenant.lead, { query: "404", limit: 1 })).toEqual(["TC-2", "TC-1"]);
});

it("sees each edit of a word that is common enough to be remembered", async () => {
  const { lead } = await tenantWithCases(
    Array.from({ length: 1_200 }, () => ({ title: "Basket", steps: [] })),
  );
  const found = async () => (await lead.call("search_cases", { query: "basket" })).total;
  expect([await found(), await found()]).toEqual([1_200, 1_200]);
  await lead.call("update_case", { key: "TC-1", expectedVersion: 1, title: "Cart" });
  expect(await found()).toBe(1_199);
  // The same number of entries as before, but other ones.
  await lead.call("update_case", { key: "TC-1", expectedVersion: 2, title: "Basket basket" });
  await lead.call("update_case", { key: "TC-2", expectedVersion: 1, title: "Cart" });
  const { cases, total } = await lead.call("search_cases", { query: "basket", limit: 2 });
  expect([total, ...cases.map(({ key }) => key)]).toEqual([1_199, "TC-1", "TC-3"]);
});
