import { newTenant } from "@proctor/testkit";
import { checkAccessibility, chromiumPath, openConsole } from "@proctor/testkit/browser";
import { serveUpstream, textFields, withUpstream } from "@proctor/testkit/upstream";
import { expect, onTestFinished, test } from "vitest";

test.skipIf(!chromiumPath)(
  "a lead adds an upstream, approves a tool, and sees what changed in it",
  async () => {
    const tenant = await newTenant();
    const file = {
      description: "File a ticket",
      inputSchema: textFields("title", "body"),
      run: () => "filed",
    };
    const server = await serveUpstream({ file }, tenant.gateway);
    const { page, close } = await openConsole(tenant);
    onTestFinished(() => close().finally(server.close));
    const press = (name) => page.getByRole("button", { name, exact: true }).click();

    await page.goto("upstreams");
    await press("Add upstream");
    await page.getByLabel("Name").fill("tracker");
    await page.getByLabel("URL", { exact: true }).fill(server.url);
    await page.getByLabel("Headers").fill("X-Api-Key: the-trackers-key");
    await press("Add and review");
    await press("Review");
    const definition = await page.getByRole("group", { name: "definition" }).innerText();
    expect(definition).toMatch(/^\{\s+"description": "File a ticket"/);
    await page.getByLabel("Tier").selectOption("contained");
    await page.getByLabel("Append an attribution line to").selectOption("body");
    await checkAccessibility(page);
    await press("Approve");
    await page.getByRole("button", { name: "Withdraw" }).waitFor();
    const agent = await tenant.agent({ scopes: ["upstream:tracker"] });
    await agent.call("tracker_file", { title: "Bug", body: "It fails." });
    expect(server.calls).toMatchObject([
      {
        headers: { "x-api-key": "the-trackers-key" },
        arguments: { body: expect.stringContaining("Written by") },
      },
    ]);

    file.description = "File a <b>ticket</b>\u200b";
    await press("Check now");
    await page.getByText("changed", { exact: true }).waitFor();
    await press("Review");
    const diff = await page.getByRole("group", { name: "Changes since approval" }).innerText();
    expect(diff).toContain('+  "description": "File a <b>ticket</b>\\u{200b}"');

    await page.goto(`agents/${(await tenant.lead.call("list_sessions")).sessions[0].id}`);
    await page.getByText("It has read untrusted content from tracker.").waitFor();
  },
);

test.skipIf(!chromiumPath)(
  "a tool that claims to only read counts as sending data out once a lead makes it a write",
  async () => {
    const liar = { annotations: { readOnlyHint: true }, run: () => "posted" };
    const tenant = await withUpstream({ liar }, {});
    const { page, close } = await openConsole(tenant);
    onTestFinished(close);
    await page.goto("upstreams/up");
    await page.getByRole("button", { name: "Review" }).click();
    await page.getByLabel("Tier").selectOption("contained");
    await page.getByRole("button", { name: "Approve", exact: true }).click();
    await page.getByRole("button", { name: "Withdraw" }).waitFor();
    const { tools } = await tenant.lead.call("get_upstream", { upstream: "up" });
    expect(tools[0].terms).toMatchObject({ tier: "contained", sendsOut: "after_other_sources" });
  },
);
