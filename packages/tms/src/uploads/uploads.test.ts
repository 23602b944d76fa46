import { randomBytes } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { uploads } from "@proctor/db/uploads";
import { newTenant, sharedGateway } from "@proctor/testkit";
import { withUpstream } from "@proctor/testkit/upstream";
import { expect, test } from "vitest";
import { finishedUploads, openUpload, PIECE_BYTES } from "./store.ts";

const bytes = randomBytes(PIECE_BYTES + 10);
const file = { name: "report.xml", size: bytes.length };
const first = { ...file, data: bytes.toString("base64", 0, PIECE_BYTES) };
const last = { ...file, offset: PIECE_BYTES, data: bytes.toString("base64", PIECE_BYTES) };

const readTwice = (tenant, actor, id) =>
  tenant.transaction(async (db) => {
    const context = { db, caller: { grant: { id: actor.id } }, now: tenant.clock.now() };
    const [upload] = await finishedUploads(context, [id]);
    const { open } = openUpload(db, upload);
    return [await buffer(open()), await buffer(open())];
  });

test("a CI token's pieces read back as the file, and a repeated piece changes nothing", async () => {
  const tenant = await newTenant();
  const ci = await tenant.agent({ scopes: ["ci"] });
  const { id } = await ci.call("upload_file", first);
  await expect(readTwice(tenant, ci, id)).rejects.toThrow("Send the rest first");
  await ci.call("upload_file", { ...last, id });
  expect(await ci.call("upload_file", { ...last, id })).toMatchObject({ received: bytes.length });
  expect((await readTwice(tenant, ci, id)).map((read) => read.equals(bytes))).toEqual([true, true]);
});

test("an upload is its own token's, and is deleted once it has expired", async () => {
  const tenant = await newTenant();
  const ci = await tenant.agent({ scopes: ["ci"] });
  const { id } = await ci.call("upload_file", first);
  expect((await tenant.lead.refusal("upload_file", { ...last, id })).code).toBe("not_found");
  tenant.clock.advance(3_600_000);
  expect((await ci.refusal("upload_file", { ...last, id })).code).toBe("not_found");
  await ci.call("upload_file", { name: "empty", size: 0, data: "" });
  expect(await tenant.transaction((db) => db.select().from(uploads))).toMatchObject([
    { name: "empty" },
  ]);
});

test.each([
  [{ size: 2 ** 40 }, "too_large", "over 256 MB"],
  [{ data: "a*b=" }, "invalid_input", "must be base64"],
  [{ size: 5 }, "invalid_input", "must hold 5 bytes, not 3"],
  [{ offset: 2 ** 40 }, "invalid_input", "starts at 0"],
])("a piece with %o is refused", async (fault, code, message) => {
  const { lead } = await newTenant();
  expect(
    await lead.refusal("upload_file", { name: "a", size: 3, data: "YWJj", ...fault }),
  ).toMatchObject({ code, message: expect.stringContaining(message) });
});

test("a piece sent as bytes is the same call as one in base64, and is not in the audit log", async () => {
  const tenant = await newTenant();
  const { lead } = tenant;
  const named = { ...file, name: 'Prüfung 100% "✓".xml' };
  const key = { "idempotency-key": "first" };
  const start = { ...named, data: bytes.subarray(0, PIECE_BYTES) };
  const { id } = await lead.call("upload_file", start, key);
  expect(await lead.call("upload_file", { ...first, ...named }, key)).toMatchObject({
    id,
    replayed: true,
  });
  const other = await lead.refusal(
    "upload_file",
    { ...start, data: randomBytes(PIECE_BYTES) },
    key,
  );
  expect(other.message).toContain("used with other input");
  await lead.call("upload_file", { ...last, ...named, id, data: bytes.subarray(PIECE_BYTES) });
  expect((await readTwice(tenant, lead, id))[0].equals(bytes)).toBe(true);
  const { events } = await lead.call("search_audit", { tool: "upload_file" });
  expect(events.map((event) => event.arguments.name)).toEqual(Array(4).fill(named.name));
  expect(JSON.stringify(events).length).toBeLessThan(5_000);
});

test.each([
  ["upload_file", { "proctor-input": "%" }, "Proctor-Input: send the other fields"],
  ["upload_file", { "proctor-input": "7" }, "name: is required"],
  ["upload_file", {}, "must hold 3 bytes, not 4"],
  ["get_case", {}, 'has no field "name", "size", "data"'],
])("bytes for %s with %o are refused, and audited", async (tool, headers, message) => {
  const { lead } = await newTenant();
  const piece = { name: "a", size: 3, data: Buffer.from("abcd") };
  expect(await lead.refusal(tool, piece, headers)).toMatchObject({
    code: "invalid_input",
    message: expect.stringContaining(message),
  });
  await (await sharedGateway()).services.audit.flush();
  expect((await lead.call("search_audit", { tool })).events).toMatchObject([
    { outcome: "refused" },
  ]);
});

test("bytes never reach an upstream, since no check, approval or audit event would show them", async () => {
  const { agent, server } = await withUpstream({ post: { run: () => "done" } }, { post: "read" });
  await agent.post("up_post", { data: "as text" });
  const answer = await agent.post("up_post", { data: Buffer.from("unseen") });
  expect(server.calls.map((call) => call.arguments)).toEqual([{ data: "as text" }]);
  expect(await answer.json()).toMatchObject({ code: "invalid_input" });
});
