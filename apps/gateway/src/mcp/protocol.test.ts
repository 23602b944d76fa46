import { eras, newTenant } from "@proctor/testkit";
import { withUpstream } from "@proctor/testkit/upstream";
import { expect, test } from "vitest";

test.each(["GET", "HEAD", "DELETE"])("%s is challenged, and then not allowed", async (method) => {
  const { connectorUrl, token } = await (await newTenant()).agent();
  expect((await fetch(connectorUrl, { method })).status).toBe(401);
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(connectorUrl, { method, headers });
  expect([response.status, response.headers.get("allow")]).toEqual([405, "POST"]);
});

test.each(eras)("progress only rises for a %s client, whatever a tool reports", async (era) => {
  const run = ({ progress }) => {
    for (const done of [0, 2, 2, 1, 3]) progress({ progress: done });
    return "done";
  };
  const { agent } = await withUpstream(
    { look: { inputSchema: { type: "object" }, run } },
    { look: "read" },
  );
  const { client } = await agent.mcp(era);
  const heard = [];
  const options = { onprogress: ({ progress }) => heard.push(progress) };
  await client.callTool(
    { name: "up_look" },
    ...(era === "2025" ? [undefined, options] : [options]),
  );
  expect(heard).toEqual([0, 2, 3]);
});

test("an upstream's wish for headers is not passed on, since Proctor would not check them", async () => {
  const region = { type: "string", "x-mcp-header": "Region" };
  const inputSchema = {
    type: "object",
    properties: { region, "x-mcp-header": { type: "string" } },
  };
  const { agent } = await withUpstream({ look: { inputSchema, run: () => "" } }, { look: "read" });
  const { tools } = await agent.mcp("2026", "?toolsets=all");
  expect(tools.find(({ name }) => name === "up_look").inputSchema.properties).toEqual({
    region: { type: "string" },
    "x-mcp-header": { type: "string" },
  });
});

test.each([
  [-32002, -32603],
  [-32020, -32603],
  [-32099, -32603],
  [-32602, -32602],
  [4001, 4001],
])("an upstream's error %i reaches the client as %i", async (code, seen) => {
  const run = () => ({ error: { code, message: "No luck" } });
  const { mcp } = await withUpstream(
    { look: { inputSchema: { type: "object" }, run } },
    { look: "read" },
  );
  await expect(mcp.send("up_look")).rejects.toMatchObject({
    code: seen,
    message: expect.stringContaining("No luck"),
  });
});
