import { expect, test } from "vitest";
import { listTools } from "./list-tools.ts";

const tool = (name, properties = {}) => ({ name, inputSchema: { type: "object", properties } });

async function list(pageAt) {
  const peer = { request: async (_method, { cursor }) => ({ result: pageAt(cursor) }) };
  const { tools, skipped } = await listTools(peer, { timeoutMs: 1_000 });
  return { names: [...tools.keys()], skipped };
}

test("every page is read, also one behind an empty cursor", async () => {
  const pages = new Map([
    [undefined, { tools: [tool("a")], nextCursor: "2" }],
    ["2", { tools: [], nextCursor: "" }],
    ["", { tools: [tool("b")], nextCursor: null }],
  ]);
  expect((await list((cursor) => pages.get(cursor))).names).toEqual(["a", "b"]);
});

test("an empty cursor that leads back to the start is the end, and endless pages are refused", async () => {
  expect(await list(() => ({ tools: [tool("a")], nextCursor: "" }))).toEqual({
    names: ["a"],
    skipped: [],
  });
  await expect(list(() => ({ tools: [], nextCursor: "more" }))).rejects.toThrow("50 pages");
});

test("a tool whose arguments could not go into headers is skipped", async () => {
  const mirrored = (header, type = "string") => ({ type, "x-mcp-header": header });
  const tools = [
    tool("fine", { a: mirrored("Region"), b: { properties: { c: mirrored("Zone", "integer") } } }),
    tool("spaced", { a: mirrored("Two words") }),
    tool("twice", { a: mirrored("Zone"), b: { properties: { c: mirrored("zone") } } }),
    tool("listed", { a: mirrored("Zones", "array") }),
  ];
  expect(await list(() => ({ tools }))).toEqual({
    names: ["fine"],
    skipped: ["spaced", "twice", "listed"],
  });
});
