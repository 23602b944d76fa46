import { newTenant } from "@proctor/testkit";
import { checkAccessibility, chromiumPath, openConsole, settled } from "@proctor/testkit/browser";
import { describe, expect, onTestFinished, test } from "vitest";

const HTML = "<script>alert(1)</script><img src=x onerror=alert(2)>";
const HIDDEN = '[note]: /x "only an agent would read this"';

describe.skipIf(!chromiumPath)("text that agents and imports wrote", () => {
  test("stays text on every screen, loads nothing, and hides nothing from a reviewer", async () => {
    const tenant = await newTenant();
    const { lead, org, url } = tenant;
    const prose = `${HTML} **bold** ![shot](${url}/pixel.png) [go](javascript:alert(3))`;
    const steps = [{ action: prose, data: prose, expected: `The page shows "${HTML}".` }];
    const content = {
      title: HTML,
      description: prose,
      preconditions: prose,
      steps,
      tags: [HTML],
      requirements: [HTML],
      priority: HTML,
      fields: { [HTML]: HTML },
    };
    const suite = "<img src=x onerror=alert(4)";
    await lead.call("create_project", { key: "marked-up", name: HTML });
    await lead.call("set_vocabulary", {
      priorities: [HTML],
      fields: [{ name: HTML, type: "text" }],
    });
    await lead.call("create_case", { ...content, suite, newSuite: true });
    await lead.call("update_case", { key: "TC-1", expectedVersion: 1, title: `${HTML} again` });

    const agent = await tenant.agent({ label: HTML });
    const draft = {
      ...content,
      suite,
      description: `${HIDDEN}\u{e0041}`,
      prompt: prose,
      distinctFrom: ["TC-1"],
    };
    await agent.call("draft_case", draft, { "user-agent": "<img/src=x/onerror=alert(5)>" });
    await agent.call("propose_edit", {
      key: "TC-1",
      expectedVersion: 2,
      reason: prose,
      title: HTML,
    });
    await agent.call("create_run", { title: HTML, environment: HTML, cases: ["TC-1"] });
    const failure = { notes: prose, steps: [{ step: 1, status: "failed", note: prose }] };
    await agent.call("report_result", { run: "R-1", case: "TC-1", ...failure });
    await agent.call("finish_run", { key: "R-1", summary: prose });
    const { session } = await agent.call("get_project");
    const [event] = (await lead.call("search_audit", { tool: "draft_case" })).events;

    const { page, close } = await openConsole(tenant);
    onTestFinished(close);
    const requested = [];
    page.on("request", (request) => requested.push(request.url()));
    await page.goto("review");
    await page.getByText(`${HIDDEN}\\u{e0041}`).waitFor();

    const screens = [
      "review/D-1",
      "review/D-2",
      "cases",
      "cases/TC-1/history",
      "cases/TC-1/results",
      "runs",
      "runs/R-1",
      "agents",
      `agents/${session.id}`,
      "connect",
      "../settings",
      `../audit?event=${event.id}`,
      "cases/TC-1",
    ];
    for (const screen of screens) {
      const path = `/${org.key}/web/${screen}`;
      await page.evaluate((next) => history.pushState(null, "", next), path);
      await settled(page);
      await page.locator("main").getByText(HTML).filter({ visible: true }).first().waitFor();
      expect(await page.locator("main :is(script, img, [href^=javascript])").count(), screen).toBe(
        0,
      );
    }
    await page.locator(".steps strong", { hasText: "bold" }).first().waitFor();
    const image = page.getByRole("link", { name: "[image: shot]" }).first();
    expect(await image.getAttribute("href")).toBe(`${url}/pixel.png`);
    await checkAccessibility(page);
    expect(requested.filter((address) => /\/(x|pixel\.png)$/.test(address))).toEqual([]);
  });
});
