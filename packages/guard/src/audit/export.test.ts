import { createPublicKey, generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { cliSettings, newTenant, runProctor, scratchFolder } from "@proctor/testkit";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { accessEvent } from "./access-event.ts";
import { checkExport } from "./check-export.ts";

async function setUp() {
  const tenant = await newTenant();
  const { lead } = tenant;
  const agent = await tenant.agent({ label: '=cmd|"x"' });
  await agent.call("search_cases", { query: "naïve\u2028line\nbreak 😀" });
  await lead.call("verify_audit");
  await agent.refusal("get_case", { key: "TC-9" });
  const exported = async (input = {}) =>
    (await fetch((await lead.call("export_audit", input)).url)).text();
  const { publicKey } = await lead.call("get_audit_status");
  return { ...tenant, exported, publicKey };
}

test("an export verifies with only the public key, and no line can be changed, dropped or moved", async () => {
  const { exported, publicKey } = await setUp();
  const key = createPublicKey({
    key: Buffer.from(publicKey, "base64"),
    format: "der",
    type: "spki",
  });
  const lines = (await exported()).trimEnd().split("\n");
  const check = (edited: string[], by = key) =>
    checkExport(Readable.from(edited.join("\n").match(/.{1,97}/gsu) ?? []), by);
  expect(await check(lines)).toMatchObject({ ok: true, events: 6, extent: { first: 1, last: 6 } });
  expect((await check(lines.map((line, at) => `${at === 0 ? "\uFEFF" : ""}${line}\r`))).ok).toBe(
    true,
  );
  expect((await check(lines, generateKeyPairSync("ed25519").publicKey)).ok).toBe(false);
  for (const [at, line] of lines.entries()) {
    const edits = [
      lines.toSpliced(at, 1),
      lines.slice(0, at),
      lines.toSpliced(at, 0, line),
      lines.with(at, line.replace('"time":"2', '"time":"1')),
    ];
    if (at > 0) edits.push(lines.toSpliced(at - 1, 2, line, lines[at - 1]));
    for (const edited of edits) expect((await check(edited)).ok, `line ${at + 1}`).toBe(false);
  }
  expect((await check(lines.slice(0, 5))).problems).toMatchObject([
    { kind: "cut_off", first: 4, last: 6 },
  ]);
});

test("the command line downloads the log, and checks it with no server", async () => {
  const { lead, publicKey } = await setUp();
  const { stdout } = await runProctor(["download-audit"], cliSettings(lead));
  const file = join(scratchFolder(), "audit.jsonl");
  const check = (text: string) => {
    writeFileSync(file, text);
    return runProctor(["check-audit", file, "--public-key", publicKey]);
  };
  expect(await check(stdout)).toMatchObject({ exitCode: 0 });
  expect(await check(stdout.replace('"refused"', '"ok"'))).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("Event 5 is changed"),
  });
});

test("every form holds what search_audit shows, and CSV holds no formula", async () => {
  const { exported, lead } = await setUp();
  const filter = { tool: "get_case" };
  const [event] = (await lead.call("search_audit", filter)).events;
  expect(JSON.parse(await exported(filter))).toMatchObject({ sequence: 5, event });
  expect(
    parse(await exported({ ...filter, format: "csv" }), { columns: true, bom: true }),
  ).toMatchObject([
    {
      id: event.id,
      outcome: "refused",
      replayed: "false",
      grantLabel: `'=cmd|"x"`,
      arguments: '{"key":"TC-9"}',
    },
  ]);
  expect(JSON.parse(await exported({ ...filter, format: "ocsf" }))).toMatchObject({
    class_uid: 6003,
    type_uid: 600302,
    time: Date.parse(event.time),
    status_id: 2,
    status_code: "not_found",
    actor: { user: { email_addr: event.person }, session: { uid: event.session } },
    api: { operation: "get_case" },
    src_endpoint: { ip: "127.0.0.1" },
    metadata: { uid: event.id, sequence: 5 },
  });
  expect(await exported({ until: "2001-01-01" })).toBe("");
});

test("in OCSF, the operator is a user with no e-mail address", async () => {
  const { exported, gateway, org, clock } = await setUp();
  const act = { tool: "backup", orgId: org.id, email: "operator", origin: { face: "cli", ip: "" } };
  await gateway.services.audit.store(accessEvent(act, clock.now()));
  const { actor } = JSON.parse(await exported({ tool: "backup", format: "ocsf" }));
  expect(actor).toEqual({ user: { name: "operator" } });
});

test("an export's link lapses", async () => {
  const { lead, clock } = await newTenant();
  const { url } = await lead.call("export_audit");
  expect((await fetch(`${url.slice(0, -4)}AAAA`)).status).toBe(404);
  clock.advance(16 * 60_000);
  expect((await fetch(url)).status).toBe(404);
});
