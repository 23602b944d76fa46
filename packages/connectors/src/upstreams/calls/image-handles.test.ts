import { tenantWithCases } from "@proctor/testkit";
import { withUpstream } from "@proctor/testkit/upstream";
import { expect, test } from "vitest";

const bytes = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");
const data = bytes.toString("base64");
const resource = (mimeType) => ({
  type: "resource",
  resource: { uri: "file:///shot", mimeType, blob: data },
});

test.each([
  ["an image", { type: "image", mimeType: "image/png", data }],
  ["an image in a resource", resource("image/png")],
])("%s passes through, and its handle attaches the same bytes to a result", async (_, image) => {
  const tenant = await withUpstream(
    { shot: { run: () => ({ content: [image] }) } },
    { shot: "read" },
  );
  const { agent, lead } = tenant;
  await tenantWithCases([{}], tenant);
  const { key: run } = await lead.call("create_run", { title: "Smoke", cases: ["TC-1"] });
  const { content } = await agent.call("up_shot");
  expect(content[0]).toEqual(image);
  const [, handle] = /has the handle (\S+)/.exec(content[1].text);
  await agent.call("report_result", {
    run,
    case: "TC-1",
    status: "blocked",
    notes: "The page is blank",
    attachments: [handle],
  });
  const { attachments } = await lead.call("list_attachments", { key: run });
  expect(Buffer.from(await (await fetch(attachments[0].url)).arrayBuffer())).toEqual(bytes);
});

test("a resource that is not an image gets no handle", async () => {
  const content = [resource("application/gzip"), resource(undefined)];
  const { agent } = await withUpstream({ pack: { run: () => ({ content }) } }, { pack: "read" });
  expect((await agent.call("up_pack")).content).toEqual(content);
});
