import { newTenant, sampleTenant, storeCases } from "@proctor/testkit";
import { describe, expect, it } from "vitest";

const caseOf = (title, expected) => ({ title, steps: [{ action: `Try ${title}`, expected }] });

describe("linting stored cases", () => {
  it("rolls health up by suite and rule", async () => {
    const tenant = await newTenant();
    const good = caseOf("Good", 'It reads "Saved"');
    const doubtful = {
      title: "Doubtful",
      steps: [...good.steps, { action: "Wait", expected: "" }],
    };
    await storeCases(tenant, [
      { suite: "A > B", content: caseOf("Vague", "Works as expected") },
      { suite: "A", content: good },
      { suite: "C", content: doubtful },
    ]);
    const health = await tenant.lead.call("get_suite_health");
    expect(health).toMatchObject({
      cases: 3,
      suites: [
        { path: "A", cases: 2, withErrors: 1, withWarnings: 0 },
        { path: "C", cases: 1, withErrors: 0, withWarnings: 1 },
      ],
      worst: [{ key: "TC-1" }, { key: "TC-3" }],
    });
    expect(health.rules).toContainEqual({ rule: "vague_expected", cases: 1 });
    expect(await tenant.lead.call("get_suite_health", { rule: "vague_expected" })).toMatchObject({
      cases: 3,
      worst: [{ key: "TC-1" }],
    });
    expect(await tenant.lead.call("get_suite_health", { suite: "A" })).toMatchObject({
      cases: 2,
      suites: [{ path: "A > B", cases: 1 }],
    });
  });

  it("gives an agent every finding, over as many pages as it takes", async () => {
    const tenant = await newTenant();
    const steps = Array(70).fill({ action: "Save", expected: "Works as expected" });
    await storeCases(tenant, Array(3).fill({ suite: "A", content: { title: "Vague", steps } }));
    const agent = await tenant.agent();
    const pages = [await agent.call("lint_cases", { suite: "A" })];
    while (pages.at(-1).cursor) {
      pages.push(await agent.call("lint_cases", { suite: "A", cursor: pages.at(-1).cursor }));
    }
    const whole = await tenant.lead.call("lint_cases", { keys: ["TC-1", "TC-2", "TC-3"] });
    expect(pages.length).toBeGreaterThan(1);
    expect(whole.findings).toHaveLength(3 * 71);
    expect(pages.flatMap(({ findings }) => findings)).toEqual(whole.findings);
  });
});

describe("duplicates in the suite", () => {
  async function withTwins() {
    const tenant = await sampleTenant();
    const { lead } = tenant;
    const { title, steps, preconditions } = await lead.call("get_case", { key: "TC-11" });
    const twin = { title: `${title}.`, steps, preconditions, tags: ["cards"] };
    const reworded = { ...twin, title: "Declined cards keep the cart and make no order" };
    await storeCases(
      tenant,
      [twin, reworded].map((content) => ({ suite: "Old", content })),
    );
    const groups = async () => {
      await lead.call("scan_duplicates");
      const listed = await lead.call("list_duplicates");
      expect(listed.waiting).toBe(0);
      return listed.groups.map(({ cases }) => cases.map(({ key }) => key).sort());
    };
    return { lead, groups };
  }

  it("merges a group into one case, which gains the others' tags", async () => {
    const { lead, groups } = await withTwins();
    expect(await groups()).toEqual([["TC-11", "TC-13", "TC-14"]]);
    await lead.call("merge_cases", { keep: "TC-11", duplicates: ["TC-13", "TC-14"] });
    expect(await groups()).toEqual([]);
    expect((await lead.call("get_case", { key: "TC-11" })).tags).toEqual(["cards"]);
    expect(await lead.call("get_case", { key: "TC-13" })).toMatchObject({
      archived: true,
      mergedInto: "TC-11",
    });
  });

  it("are not merged into a case with more tags than a case may have", async () => {
    const tenant = await newTenant();
    const tagged = (prefix) => ({
      suite: "Cart",
      content: {
        ...caseOf("Pay", "A receipt opens"),
        tags: Array.from({ length: 60 }, (_, index) => prefix + index),
      },
    });
    await storeCases(tenant, [tagged("a"), tagged("b")]);
    expect(
      await tenant.lead.refusal("merge_cases", { keep: "TC-1", duplicates: ["TC-2"] }),
    ).toMatchObject({ code: "too_large", message: expect.stringContaining("100 tags") });
  });

  it("are found by a scheduled job, a batch a turn, once the cases have settled", async () => {
    const tenant = await newTenant();
    const contents = Array.from({ length: 120 }, (_, index) =>
      caseOf(`Item ${index % 119}`, "A row"),
    );
    await storeCases(
      tenant,
      contents.map((content) => ({ suite: "A", content })),
    );
    const { jobs } = tenant.gateway;
    const turn = () =>
      jobs.run("find_duplicates", { orgId: tenant.org.id, projectId: tenant.project.id });
    await turn();
    expect(await tenant.lead.call("list_duplicates")).toMatchObject({ total: 0, waiting: 120 });

    tenant.clock.advance(11 * 60_000);
    await turn();
    expect((await tenant.lead.call("list_duplicates")).waiting).toBe(20);
    await jobs.runWaiting();
    expect(await tenant.lead.call("list_duplicates")).toMatchObject({
      groups: [{ cases: [{ key: "TC-1" }, { key: "TC-120" }] }],
      waiting: 0,
    });
  });

  it("drops a case that was rewritten, and remembers a dismissal", async () => {
    const { lead, groups } = await withTwins();
    await groups();
    await lead.call("update_case", {
      key: "TC-14",
      expectedVersion: 1,
      ...caseOf("Other", "A list"),
    });
    expect(await groups()).toEqual([["TC-11", "TC-13"]]);
    await lead.call("dismiss_duplicates", { keys: ["TC-13", "TC-11"] });
    await lead.call("update_case", { key: "TC-13", expectedVersion: 1, priority: "low" });
    expect(await groups()).toEqual([]);
  });
});

describe("agents' work", () => {
  async function reviewed(work) {
    const tenant = await sampleTenant();
    const agent = await tenant.agent();
    for (const [content, decision] of work) {
      const { key } = await agent.call("draft_case", { suite: "Account", ...content });
      if (decision)
        await tenant.lead.call("review_drafts", { decisions: [{ draft: key, ...decision }] });
    }
    return tenant;
  }
  const promote = (edits) => ({ verdict: "promote", edits });

  it("is measured by what reviewers did with it", async () => {
    const { lead } = await reviewed([
      [caseOf("Avatar upload", "The picture appears"), promote()],
      [caseOf("newsletter opt-in", "A box is ticked"), promote({ title: "Newsletter opt-in" })],
      [caseOf("Address book", "Two rows are listed"), promote({ title: "Deleting an address" })],
      [caseOf("Dark theme", "The page turns black"), { verdict: "reject" }],
      [{ ...caseOf("dark theme", "The page turns black."), title: "Dark" }],
      [caseOf("Avatar upload", "The picture appears at once")],
    ]);
    await lead.call("draft_case", { suite: "Account", ...caseOf("By hand", "A badge appears") });
    const { overall, byMonth, byPerson, byClient } = await lead.call("get_agent_quality");
    expect(overall).toMatchObject({
      drafts: 6,
      pending: 2,
      clean: 1,
      edited: 2,
      rejected: 1,
      acceptanceRate: 0.75,
      editedWords: 1.333,
      mechanicalShare: 0.5,
      duplicateRate: 0.167,
      defectYield: null,
    });
    expect(byPerson).toEqual([{ person: "admin@example.com", ...overall }]);
    expect([byMonth, byClient]).toMatchObject([[overall], [overall]]);
    expect((await lead.call("get_agent_quality", { until: "2001-01-01" })).overall.drafts).toBe(0);
  });

  it("is measured by the failures that its cases find", async () => {
    const { lead } = await reviewed([
      [caseOf("Avatar upload", "The picture appears"), promote()],
      [caseOf("Address book", "Two rows are listed"), promote()],
    ]);
    for (const statuses of [["failed", "passed"], ["passed"]]) {
      const { key: run } = await lead.call("create_run", {
        title: `${statuses}`,
        cases: ["TC-13", "TC-14"],
      });
      await lead.call("report_result", { run, case: "TC-13", status: "passed" });
      for (const status of statuses) {
        await lead.call("report_result", { run, case: "TC-14", status, notes: "Seen" });
      }
    }
    const { overall, neverFailed } = await lead.call("get_agent_quality", { minRuns: 2 });
    expect(overall).toMatchObject({ casesRun: 2, casesFailed: 1, defectYield: 0.5 });
    expect(neverFailed).toEqual({
      cases: [{ key: "TC-13", title: "Avatar upload", runs: 2 }],
      total: 1,
    });
    expect((await lead.call("get_case", { key: "TC-14" })).lastResult).toMatchObject({
      run: "R-2",
      status: "passed",
    });
  });

  it("suggests a word that reviewers keep removing", async () => {
    const work = ["Avatar", "Invoice", "Basket"].map((name) => [
      caseOf(name, `The snazzy ${name} page opens`),
      promote({ steps: caseOf(name, `The ${name} page opens`).steps }),
    ]);
    const { lead } = await reviewed(work);
    expect((await lead.call("suggest_lint_words")).words).toEqual([
      { word: "snazzy", removed: 3, used: 3 },
    ]);
    await lead.call("set_lint_rules", { vagueWords: ["snazzy"] });
    expect((await lead.call("suggest_lint_words")).words).toEqual([]);
  });
});
