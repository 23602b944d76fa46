import { readFile } from "node:fs/promises";
import { ciRun, junit, newTenant, parseJsonLines } from "@proctor/testkit";
import { checkAccessibility, chromiumPath, openConsole, settled } from "@proctor/testkit/browser";
import { describe, expect, onTestFinished, test } from "vitest";

const MARKUP = "<img src=x onerror=alert(1)>";
const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const caseOf = (title, expected = 'The page shows "Done".') => ({
  suite: "Shop",
  newSuite: true,
  title,
  steps: [{ action: `Try: ${title}.`, expected }],
});

async function visit(options?) {
  const tenant = await newTenant();
  const { page, close } = await openConsole(tenant, tenant.lead, options);
  onTestFinished(close);
  const button = (name, within = page) => within.getByRole("button", { name, exact: true });
  return {
    tenant,
    lead: tenant.lead,
    page,
    press: (name) => button(name).click(),
    confirm: async (name) => {
      await button(name, page.getByRole("dialog")).click();
      await page.getByRole("dialog").waitFor({ state: "detached" });
    },
    follow: (name) => page.getByRole("main").getByRole("link", { name }).click(),
    see: (text) => page.getByText(text).first().waitFor(),
    stat: (name) => page.locator(`.stats dt:text-is("${name}") + dd`).innerText(),
  };
}

describe.skipIf(!chromiumPath)("a team that moves in", { timeout: 120_000 }, () => {
  test("maps a sheet's columns, tries the import, makes it and exports the cases", async () => {
    const { lead, page, press, see, stat } = await visit();
    await page.goto("transfer");
    await page.getByLabel("Choose files").setInputFiles(file("cut.xml", "<suite><sections><sec"));
    await press("Import");
    await page.getByRole("alert").filter({ hasText: "cut.xml" }).last().waitFor();
    await press("Choose other files");

    const sheet = `Id,Probe,Steps,Expected\nA-1,${MARKUP},Pay,Paid\nA-2,Refund,Ask,Sent\nA-3,,Go,Gone\n`;
    await page.getByLabel("Choose files").setInputFiles(file("own.csv", sheet));
    await page.getByLabel("What Probe holds").selectOption("Title");
    await page.locator("summary", { hasText: MARKUP }).waitFor();
    await press("Dry run");
    await see("Nothing has changed");
    expect([await stat("Created"), await stat("Skipped")]).toEqual(["2", "1"]);
    await page.getByRole("cell", { name: "own.csv, line 4" }).waitFor();
    await checkAccessibility(page);
    expect((await lead.call("browse_cases", {})).total).toBe(0);

    await press("Import");
    await see("Imported own.csv.");
    await page.getByRole("link", { name: "Export cases" }).click();
    const [download] = await Promise.all([page.waitForEvent("download"), press("Export")]);
    expect(parseJsonLines(await readFile(await download.path(), "utf8"))).toMatchObject([
      { id: "A-1", title: MARKUP },
      { id: "A-2", title: "Refund" },
    ]);
    for (const [format, ending] of [
      [/^CSV/, ".csv"],
      [/^Markdown/, ".tar.gz"],
    ]) {
      await page.getByRole("radio", { name: format }).check();
      const [saved] = await Promise.all([page.waitForEvent("download"), press("Export")]);
      expect(saved.suggestedFilename().slice(-ending.length)).toBe(ending);
    }
  });

  test("exports only what changed since a snapshot, and lists what is gone", async () => {
    const { lead, page, press, follow, see } = await visit();
    for (const title of ["Pay", "Refund", "Ship"]) await lead.call("create_case", caseOf(title));
    async function downloaded(start) {
      const [download] = await Promise.all([page.waitForEvent("download"), start()]);
      return readFile(await download.path(), "utf8");
    }
    await page.goto("transfer/export");
    await downloaded(() => press("Export"));
    const snapshot = await page.getByRole("group", { name: "snapshot" }).innerText();
    await page.getByLabel("Only changes since").fill(snapshot);
    await press("Export");
    await see("No case was added, edited or moved");

    await lead.call("update_case", { key: "TC-2", expectedVersion: 1, title: "Refund in part" });
    await lead.call("archive_cases", { keys: ["TC-3"] });
    expect(parseJsonLines(await downloaded(() => press("Export")))).toMatchObject([
      { title: "Refund in part" },
    ]);
    expect(JSON.parse(await downloaded(() => follow("a list of 1 case")))).toMatchObject([
      { key: "TC-3" },
    ]);
    await checkAccessibility(page);
  });

  test("ticks only exact copies for a merge, unless the group is a pair", async () => {
    const { lead, page, press, confirm, see } = await visit();
    const pay = caseOf("Pay by card");
    for (const content of [pay, pay, { ...pay, title: "Pay by card." }])
      await lead.call("create_case", content);
    await lead.call("scan_duplicates", {});
    await page.goto("health/duplicates");
    await press("Merge into TC-1");
    const ticked = () => page.getByRole("dialog").locator("label:has(:checked)").allInnerTexts();
    expect(await ticked()).toEqual([expect.stringMatching(/^TC-2 /)]);
    await confirm("Merge");
    expect((await lead.call("browse_cases", {})).cases).toMatchObject([
      { key: "TC-1" },
      { key: "TC-3" },
    ]);

    await lead.call("scan_duplicates", {});
    await page.reload();
    await see("2 similar cases");
    await press("Merge into TC-1");
    expect(await ticked()).toEqual([expect.stringMatching(/^TC-3 /)]);
  });

  test("offers every release, past the first page of them", async () => {
    const { lead, page } = await visit();
    for (let number = 1; number <= 101; number++)
      await lead.call("create_release", { name: `v${number}` });
    await page.goto("runs/new");
    expect(await page.getByLabel("Release").selectOption("v1")).toEqual(["REL-1"]);
  });

  test("keeps the current tab in view on a phone", async () => {
    const { lead, page } = await visit({ viewport: { width: 390, height: 800 } });
    await lead.call("create_case", { ...caseOf("Pay"), requirements: ["PAY-1"] });
    await lead.call("create_run", {
      title: "All",
      cases: ["TC-1"],
      assignees: [lead.person.email],
    });
    const isInView = () =>
      page.locator(".tabs [aria-current]").evaluate((tab) => {
        const [own, frame] = [tab, tab.parentElement].map((one) => one.getBoundingClientRect());
        return own.left >= frame.left - 1 && own.right <= frame.right + 1;
      });
    // The counts come after the tabs, and widen them.
    await page.goto("runs?view=mine");
    await page.locator(".tabs .count").waitFor();
    await expect.poll(isInView).toBe(true);

    await page.evaluate(() => history.pushState(null, "", "runs"));
    await page.locator(".tabs [aria-current]", { hasText: "All" }).waitFor();
    await expect.poll(isInView).toBe(true);
  });

  test("uploads CI results, drafts an unmatched test and sees what is automated", async () => {
    const { lead, page, press, confirm, follow, see, stat } = await visit();
    for (const title of ["Pay", "Refund"]) await lead.call("create_case", caseOf(title));
    await page.goto("automation");
    await follow("Upload results");
    const report = junit({ "TC-1 pays": "Declined", wishlist: null, newsletter: null });
    await page.getByLabel("Choose reports").setInputFiles(file("junit.xml", report));
    await press("Upload");
    await follow("Unmatched tests");
    await page.getByLabel("Select wishlist").check();
    await press("Draft 1 case");
    await page.getByLabel("Suite, new or existing").fill("From CI");
    await confirm("Draft");
    await see("Review 1 new draft");
    await checkAccessibility(page);
    expect((await lead.call("list_drafts", {})).drafts).toMatchObject([{ title: "wishlist" }]);

    await page.getByRole("link", { name: "Automation" }).click();
    expect(await stat("Automated")).toBe("1 of 2");
  });

  test("reads findings, merges one group of duplicates and dismisses another", async () => {
    const { lead, page, press, confirm, follow, see } = await visit({ colorScheme: "dark" });
    for (const title of ["Pay by card", "Pay by card", "Change the avatar", "Change the avatar"]) {
      await lead.call("create_case", caseOf(title));
    }
    await lead.call("create_case", caseOf(MARKUP, "Works as expected"));
    await page.goto("health");
    await press("An expected result is vague");
    await press(MARKUP);
    await page.getByRole("dialog").getByRole("alert").first().waitFor();
    await checkAccessibility(page);
    await page.keyboard.press("Escape");

    await follow("Duplicates");
    await press("Scan now");
    await page.getByLabel("Keep TC-2").check();
    await checkAccessibility(page);
    await press("Merge into TC-2");
    await confirm("Merge");
    await press("Not duplicates");
    await confirm("Not duplicates");
    await see("No duplicates");
    expect(await lead.call("get_case", { key: "TC-1" })).toMatchObject({ mergedInto: "TC-2" });
    expect((await lead.call("browse_cases", {})).total).toBe(4);
  });

  test("judges its agents, and adopts a word that reviewers keep removing", async () => {
    const { tenant, lead, page, see, stat } = await visit();
    const agent = await tenant.agent();
    for (const name of ["Avatar", "Invoice", "Basket"]) {
      const { key } = await agent.call("draft_case", caseOf(name, `The snazzy ${name} page opens`));
      const edits = { steps: caseOf(name, `The ${name} page opens`).steps };
      await lead.call("review_drafts", { decisions: [{ draft: key, verdict: "promote", edits }] });
    }
    const { key } = await agent.call("draft_case", caseOf("Sign out"));
    await lead.call("review_drafts", { decisions: [{ draft: key, verdict: "reject" }] });
    for (const error of [null, null, "Blank"]) await ciRun(lead, { "TC-1": null, "TC-2": error });

    await page.goto("quality?runs=3");
    expect([await stat("Accepted"), await stat("Defect yield")]).toEqual(["75%", "50%"]);
    const neverFailed = page.getByRole("table", { name: "Cases that never failed" });
    expect(await neverFailed.getByRole("link").allInnerTexts()).toEqual(["Avatar"]);
    await checkAccessibility(page);

    await page.goto("settings/drafting");
    await page.getByRole("button", { name: "snazzy" }).click();
    await page.getByLabel("Least length").press("Enter");
    await see("Saved");
    expect((await lead.call("get_project", {})).draftRules.vagueWords).toEqual(["snazzy"]);
  });

  test("takes a release from a collection to ready, on a phone", async () => {
    const { lead, page, press, confirm, follow, see } = await visit({
      viewport: { width: 390, height: 800 },
    });
    const requirement = "SHOP/7 & 50%";
    await lead.call("create_case", { ...caseOf("Pay"), requirements: [requirement] });
    await page.goto("cases");
    await page.getByLabel("Select TC-1").check();
    await press("Collect");
    await page.getByLabel("Its name").fill("Smoke");
    await confirm("Add");

    await page.goto("releases");
    await press("New release");
    await page.getByLabel("Name").fill("4.2");
    await confirm("Create release");
    await see("No run belongs to this release.");
    await follow("New run");
    await page.getByLabel("Title").fill("Last check");
    await page.getByLabel("Smoke (1 case)").check();
    await press("Start run");
    await follow("Suites");
    await press("Override Shop");
    await page.getByLabel("Status", { exact: true }).selectOption("Blocked");
    await page.getByLabel("Reason").fill("Staging is down");
    await confirm("Save");
    await see(": Staging is down");

    await lead.call("report_result", { run: "R-1", case: "TC-1", status: "passed" });
    await lead.call("close_run", { key: "R-1" });
    await page.goto("releases/REL-1");
    await see("Nothing stands in the way.");
    await checkAccessibility(page);
    await follow("Coverage");
    await follow(requirement);
    await page.getByRole("row", { name: /Pay.*Passed.*R-1/ }).waitFor();
    await checkAccessibility(page);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
  });

  test("repeats a run for a new configuration, assigns a case and attaches a file", async () => {
    const { lead, page, press, confirm, follow, see } = await visit();
    for (const title of ["Pay", "Refund"]) await lead.call("create_case", caseOf(title));
    await page.goto("settings/configurations");
    await press("Add configuration");
    await page.getByLabel("Name of configuration 1").fill("Firefox");
    await page.keyboard.press("Enter");
    await see("Saved");
    await lead.call("create_run", { title: "All", suites: ["Shop"], configurations: ["Firefox"] });

    await page.goto("runs/R-1");
    await press("Assign");
    await page.getByLabel("These cases").fill("TC-2");
    await confirm("Assign");
    expect((await lead.call("list_assignments", {})).runs).toMatchObject([{ left: 1 }]);
    await follow("Evidence");
    await page.locator("input[type=file]").setInputFiles(file("server.log", "Started"));
    await page.getByRole("link", { name: "server.log" }).waitFor();
    expect((await lead.call("list_attachments", { key: "R-1" })).attachments).toHaveLength(1);
  });

  test("lets a viewer read these screens, and offers no change", async () => {
    const tenant = await newTenant();
    const { page, close } = await openConsole(tenant, await tenant.member("viewer"));
    onTestFinished(close);
    await page.goto("transfer");
    const menu = page.getByRole("navigation", { name: "Main" });
    for (const name of [
      "Import and export",
      "Library",
      "Releases",
      "Requirements",
      "Automation",
      "Suite health",
      "Agent quality",
    ]) {
      await menu.getByRole("link", { name }).click();
      await page.getByRole("heading", { name, level: 1 }).waitFor();
      await page.locator(".empty").waitFor();
      await settled(page);
      expect(await page.locator("main :is(button, [role=alert])").allInnerTexts(), name).toEqual(
        [],
      );
    }
  });

  test("shares steps with a case, which follows their change", async () => {
    const { lead, page, press, confirm, follow, see } = await visit();
    await lead.call("create_case", caseOf("Pay"));
    await page.goto("library/shared-steps");
    await press("New shared steps");
    await page.getByLabel("Title").fill("Sign in");
    await page.getByLabel("Step 1: action").fill("Use a password.");
    await confirm("Save");

    await page.goto("cases/TC-1");
    await press("Insert shared steps");
    await page.getByLabel("Where").selectOption("Before step 1");
    await confirm("Insert");
    await follow("Sign in");
    await checkAccessibility(page);
    await page.getByRole("heading", { name: "Sign in" }).waitFor();
    await press("Edit");
    await page.getByLabel("Step 1: action").fill("Use a passkey.");
    await confirm("Save");
    await see("Updated 1 case");
    const { steps } = await lead.call("get_case", { key: "TC-1" });
    expect(steps.map(({ action }) => action)).toEqual(["Use a passkey.", "Try: Pay."]);
  });
});
