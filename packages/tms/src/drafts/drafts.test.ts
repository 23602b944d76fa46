import { sampleTenant, storeCases } from "@proctor/testkit";
import { describe, expect, it } from "vitest";

const giftWrap = {
  suite: "Checkout",
  title: "Gift wrap adds a fee",
  steps: [{ action: "Tick Gift wrap", expected: "The total rises by $2.00" }],
};

async function withAgent() {
  const tenant = await sampleTenant();
  const review = (...decisions) => tenant.lead.call("review_drafts", { decisions });
  const refusedReview = (...decisions) => tenant.lead.refusal("review_drafts", { decisions });
  return { ...tenant, tenant, agent: await tenant.agent(), review, refusedReview };
}

const retitle = (key, title, expectedVersion = 1) => ({
  key,
  expectedVersion,
  title,
  reason: "Why",
});

describe("a draft of a new case", () => {
  it("is inert until a person promotes it, and then names its agent and its reviewer", async () => {
    const { lead, agent, review } = await withAgent();
    const input = { ...giftWrap, suite: "Checkout > Gifts", prompt: "Cover gifts" };
    expect((await agent.refusal("draft_case", input)).message).toContain("set newSuite to true");
    await agent.call("draft_case", { ...input, newSuite: true });
    expect(await agent.call("get_project")).toMatchObject({ caseCount: 12, suiteCount: 4 });
    const promotion = { decisions: [{ draft: "D-1", verdict: "promote" }] };
    expect((await agent.refusal("review_drafts", promotion)).code).toBe("forbidden");

    const { decisions } = await review({
      draft: "D-1",
      verdict: "promote",
      edits: { priority: "low" },
    });
    expect(decisions).toEqual([{ draft: "D-1", state: "promoted", case: "TC-13", version: 1 }]);
    expect(await lead.call("get_case", { key: "TC-13" })).toMatchObject({
      suite: "Checkout > Gifts",
      priority: "low",
      author: { via: "agent", session: (await agent.call("get_project")).session.id },
      fromDraft: "D-1",
      reviewer: "admin@example.com",
    });
  });

  it("goes back with a comment, is revised, and is not promoted unread", async () => {
    const { agent, review, refusedReview } = await withAgent();
    await agent.call("draft_case", giftWrap);
    await review({ draft: "D-1", verdict: "request_changes", comment: "Name the fee." });
    const { drafts } = await agent.call("list_drafts", { state: "changes_requested", mine: true });
    expect(drafts).toMatchObject([{ key: "D-1", comment: "Name the fee.", version: 1 }]);

    const revised = await agent.call("propose_edit", retitle("D-1", "Gift wrap adds $2.00"));
    expect(revised).toMatchObject({ key: "D-1", state: "open", version: 2 });
    const unread = await refusedReview({ draft: "D-1", verdict: "promote", draftVersion: 1 });
    expect(unread.code).toBe("version_conflict");
    expect(await refusedReview({ draft: "D-1", verdict: "promote" })).toMatchObject({
      code: "version_conflict",
      message: expect.stringContaining("draftVersion"),
      currentVersion: 2,
    });
    const { decisions } = await review({ draft: "D-1", verdict: "promote", draftVersion: 2 });
    expect(decisions).toMatchObject([{ state: "promoted" }]);
  });

  it("is replayed while it is open, and made anew once it is withdrawn", async () => {
    const { agent } = await withAgent();
    await agent.call("draft_case", giftWrap);
    expect(await agent.call("draft_case", giftWrap)).toMatchObject({ key: "D-1", replayed: true });
    await agent.call("withdraw_draft", { key: "D-1" });
    expect(await agent.call("draft_case", giftWrap)).toMatchObject({ key: "D-2" });
  });

  it("can be changed only by its own author's agents", async () => {
    const { tenant, lead, agent } = await withAgent();
    await agent.call("draft_case", giftWrap);
    await lead.call("draft_case", { ...giftWrap, title: "Written by hand" });
    const stranger = await tenant.agent({ owner: await tenant.member("tester") });
    for (const [actor, key] of [
      [stranger, "D-1"],
      [agent, "D-2"],
    ]) {
      expect((await actor.refusal("withdraw_draft", { key })).code).toBe("forbidden");
      expect((await actor.refusal("propose_edit", retitle(key, "Mine"))).code).toBe("forbidden");
    }
    expect((await stranger.call("list_drafts", { mine: true })).drafts).toEqual([]);
  });

  it("keeps its prompt without the secrets in it", async () => {
    const { lead, agent } = await withAgent();
    await agent.call("draft_case", { ...giftWrap, prompt: `Use ${agent.token} to cover gifts` });
    const { prompt } = await lead.call("get_draft", { key: "D-1" });
    expect(prompt).toMatch(/^Use \[redacted [^\]]+\] to cover gifts$/);
  });

  it("holds at most 30 steps and a title of 200 characters", async () => {
    const { agent } = await withAgent();
    for (const excess of [
      { steps: Array(31).fill(giftWrap.steps[0]) },
      { title: "x".repeat(201) },
    ]) {
      const { message } = await agent.refusal("draft_case", { ...giftWrap, ...excess });
      expect(message).toMatch(new RegExp(`^${Object.keys(excess)}: must be at most`));
    }
  });
});

describe("the checks", () => {
  it("refuse a copy of a case or of a pending draft, unless it is called distinct", async () => {
    const { tenant, agent } = await withAgent();
    const { title, steps } = await agent.call("get_case", { key: "TC-9" });
    const copy = { suite: "Account", title: `${title.toUpperCase()}!`, steps };
    const { code, message } = await agent.refusal("draft_case", copy);
    expect(code).toBe("duplicate");
    expect(message).toContain('distinctFrom: ["TC-9"]');
    const draft = await agent.call("draft_case", { ...copy, distinctFrom: ["TC-9"] });
    expect(draft).toMatchObject({ likelyDuplicate: true });
    expect(draft.similar[0]).toMatchObject({ key: "TC-9", score: 1 });

    const rivals = await Promise.all([tenant.agent(), tenant.agent(), tenant.agent()]);
    const answers = await Promise.all(rivals.map((rival) => rival.post("draft_case", giftWrap)));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
  });

  it("keep test values apart", async () => {
    const { agent } = await withAgent();
    for (const value of ["1", "-1"]) {
      const steps = [{ action: `Set the quantity to ${value}`, expected: "The field turns red" }];
      await agent.call("draft_case", { suite: "Checkout", title: "Quantity", steps });
    }
    expect((await agent.call("list_drafts")).total).toBe(2);
  });

  it("refuse what nobody could check, warn of doubts, and follow the project's rules", async () => {
    const { lead, agent } = await withAgent();
    const withStep = (expected) => ({
      ...giftWrap,
      steps: [...giftWrap.steps, { action: "Pay", expected }],
    });
    expect(await agent.refusal("draft_case", withStep("Works as expected"))).toMatchObject({
      code: "unverifiable",
      message: expect.stringContaining("Step 2:"),
    });
    const { key, warnings } = await agent.call("draft_case", withStep(""));
    expect(warnings).toMatchObject([{ step: 2, rule: "missing_expected" }]);
    expect((await lead.call("get_draft", { key })).warnings).toEqual(warnings);

    await lead.call("set_lint_rules", { minExpectedLength: 20 });
    expect((await agent.refusal("draft_case", withStep('"Paid" shows'))).message).toContain("20");
  });
});

describe("a proposed edit", () => {
  it("changes nothing until it is promoted", async () => {
    const { lead, agent, review } = await withAgent();
    const { title } = await lead.call("get_case", { key: "TC-5" });
    expect((await agent.refusal("propose_edit", retitle("TC-5", title))).code).toBe(
      "invalid_input",
    );
    expect((await agent.refusal("propose_edit", retitle("TC-5", "New", 2))).code).toBe(
      "version_conflict",
    );
    const { changes } = await agent.call("propose_edit", retitle("TC-5", "New"));
    expect(changes).toEqual([{ field: "title", before: title, after: "New" }]);
    expect((await lead.call("get_case", { key: "TC-5" })).version).toBe(1);
    await review({ draft: "D-1", verdict: "promote" });
    expect(await lead.call("get_case", { key: "TC-5" })).toMatchObject({
      title: "New",
      version: 2,
    });
  });

  it("is checked only where it changes an untidy case", async () => {
    const { tenant, agent } = await withAgent();
    const steps = Array(40).fill({ action: "", expected: "Works as expected" });
    await storeCases(tenant, [{ suite: "Old", content: { title: "Long ".repeat(50), steps } }]);
    const edit = (last) => ({
      key: "TC-13",
      expectedVersion: 1,
      reason: "Mend the last step",
      steps: [...steps.slice(1), last],
    });
    const refused = async (last) => (await agent.refusal("propose_edit", edit(last))).code;
    expect(await refused({ action: "Save", expected: "It works fine" })).toBe("unverifiable");
    expect(await refused({ action: "x".repeat(5000), expected: "A row is added" })).toBe(
      "invalid_input",
    );
    const { changes } = await agent.call("propose_edit", edit(giftWrap.steps[0]));
    expect(changes).toMatchObject([{ field: "steps", step: 40 }]);
  });

  it("is not promoted blindly when its case has moved on, and then keeps both changes", async () => {
    const { lead, agent, review, refusedReview } = await withAgent();
    await agent.call("propose_edit", { ...retitle("TC-1", "By the agent"), tags: [] });
    await lead.call("update_case", { key: "TC-1", expectedVersion: 1, priority: "low" });
    const blind = await refusedReview({ draft: "D-1", verdict: "promote" });
    expect(blind).toMatchObject({ code: "version_conflict", currentVersion: 2 });
    expect((await lead.call("get_draft", { key: "D-1" })).stale).toMatchObject({
      changes: [{ field: "priority", after: "low" }],
      conflicts: [],
    });

    await review({ draft: "D-1", verdict: "promote", caseVersion: 2 });
    const merged = await lead.call("get_case", { key: "TC-1" });
    expect(merged).toMatchObject({ title: "By the agent", priority: "low", version: 3 });
    expect(merged.tags).toBeUndefined();
  });
});

describe("review", () => {
  it("decides a whole batch or none of it, and each draft once", async () => {
    const { agent, review, refusedReview } = await withAgent();
    await agent.call("draft_case", giftWrap);
    await agent.call("propose_edit", retitle("TC-1", "One"));
    await agent.call("propose_edit", retitle("TC-1", "Two"));
    const [first, second, third] = ["D-1", "D-2", "D-3"].map((draft) => ({
      draft,
      verdict: "promote",
    }));
    expect((await refusedReview(first, second, third)).message).toContain("both edit TC-1");
    expect((await agent.call("list_drafts", { state: "open" })).total).toBe(3);

    const { decisions } = await review({ ...third, verdict: "reject" }, second, first);
    expect(decisions.map((decision) => [decision.state, decision.case])).toEqual([
      ["rejected", "TC-1"],
      ["promoted", "TC-1"],
      ["promoted", "TC-13"],
    ]);
    expect((await refusedReview(first)).message).toContain("has been promoted");
  });

  it("groups the queue by session, with prompt, changes, similar cases and trial", async () => {
    const { tenant, lead, agent } = await withAgent();
    await agent.call("draft_case", { ...giftWrap, prompt: "Cover gifts" });
    await (await tenant.agent()).call("propose_edit", retitle("TC-2", "Lock-out"));
    await agent.call("propose_edit", retitle("TC-1", "Sign-in"));
    const trial = (step) => ({ key: "D-1", steps: [{ step, status: "failed", note: "No fee" }] });
    expect((await agent.refusal("report_trial", trial(2))).code).toBe("invalid_input");
    await agent.call("report_trial", trial(1));

    const { groups, total } = await lead.call("get_review_queue");
    expect(total).toBe(3);
    expect(groups).toMatchObject([
      {
        total: 2,
        drafts: [
          { key: "D-1", prompt: "Cover gifts", trial: { status: "failed", attempts: 1 } },
          { key: "D-3", changes: [{ field: "title", after: "Sign-in" }] },
        ],
      },
      { total: 1, drafts: [{ key: "D-2" }] },
    ]);
    expect(groups[0].drafts[0].similar).not.toEqual([]);
  });

  it("pages a long queue without losing a draft while others are decided", async () => {
    const { lead, review } = await withAgent();
    for (let count = 0; count < 53; count++)
      await lead.call("propose_edit", retitle("TC-1", `T${count}`));
    const { cursor } = await lead.call("get_review_queue");
    await review({ draft: "D-1", verdict: "reject" });
    const { groups } = await lead.call("get_review_queue", { cursor });
    expect(groups[0].drafts.map(({ key }) => key)).toEqual(["D-51", "D-52", "D-53"]);
    const older = await lead.call("list_drafts", {
      cursor: (await lead.call("list_drafts")).cursor,
    });
    expect(older.drafts.map(({ key }) => key)).toEqual(["D-3", "D-2", "D-1"]);
  });
});

it("refuses a revision that makes a draft a copy by taking away its preconditions", async () => {
  const { lead, agent } = await withAgent();
  const { key } = await lead.call("create_case", giftWrap);
  await agent.call("draft_case", { ...giftWrap, preconditions: "The basket holds a voucher" });
  const revision = { key: "D-1", expectedVersion: 1, reason: "Shorter", preconditions: "" };
  expect(await agent.refusal("propose_edit", revision)).toMatchObject({
    code: "duplicate",
    message: expect.stringContaining(key),
  });
});
