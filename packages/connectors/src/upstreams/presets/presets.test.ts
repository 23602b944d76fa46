import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { scratchFolder } from "@proctor/testkit";
import { textFields, withUpstream } from "@proctor/testkit/upstream";
import { expect, onTestFinished, test } from "vitest";
import { playwright } from "./browsers.ts";

test("the playwright preset names exactly the tools that the real server lists", async () => {
  const home = dirname(createRequire(import.meta.url).resolve("@playwright/mcp/package.json"));
  const args = [join(home, "cli.js"), "--caps=config,network,storage,devtools,vision,pdf,testing"];
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: scratchFolder() }),
  );
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name).sort()).toEqual([...playwright.tools.keys()].sort());
});

test.each([
  ["playwright", "browser_highlight", "style"],
  ["appium", "appium_screen_recording", "videoFilters"],
  ["appium", "appium_screen_recording", "videoScale"],
  ["appium", "appium_session_management", "capabilities"],
  ["appium", "appium_app_lifecycle", "path"],
])("the %s preset keeps %s from being sent a %s", async (preset, name, field) => {
  const tools = { [name]: { inputSchema: textFields("action", field), run: () => "done" } };
  const { agent } = await withUpstream(tools, { [name]: "minimal" }, { preset });
  const { message } = await agent.refusal(`up_${name}`, { action: "a", [field]: "b" });
  expect(message).toContain(`${field}: must be left out`);
});

test.each([
  ["maestro", "run"],
  ["gitlab", "save_merge_request"],
])("the %s preset suggests that %s is critical", async (preset, name) => {
  const { added } = await withUpstream({ [name]: { run: () => "done" } }, {}, { preset });
  expect(added.tools[0].suggested).toMatchObject({ by: "preset", terms: { tier: "critical" } });
});
