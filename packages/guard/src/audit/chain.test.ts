import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import {
  cliSettings,
  newTenant,
  runProctor,
  startTestGateway,
  usesPostgres,
  wipeRedis,
} from "@proctor/testkit";
import { expect, onTestFinished, test } from "vitest";

const DAY = 86_400_000;

/** An org with twelve sealed events under three checkpoints, and a superuser's hands on them. */
async function sealedLog(on?) {
  const tenant = await newTenant(on);
  const { gateway, org, lead } = tenant;
  const seal = async () => {
    await gateway.services.audit.flush();
    await gateway.services.auditChain.sealWaiting();
  };
  for (let call = 2; call <= 12; call++) {
    await lead.call("create_suite", { path: `Suite ${call}` });
    if (call % 4 === 0) await seal();
  }
  const ours = `org_id = '${org.id}'`;
  const query = (text: string) => gateway.database.pool.query(text);
  const { rows } = await query(`select id from audit_events where ${ours} order by id`);
  const id = (sequence: number) => rows[sequence - 1].id;
  const tamper = (text: string) => query(`set local session_replication_role = replica; ${text}`);
  const problems = async (input = {}) => {
    const { ok, problems } = await lead.call("verify_audit", input);
    expect(ok).toBe(problems.length === 0);
    return problems.map(({ kind, first, last }) => [kind, first, last]);
  };
  const cutTail = () =>
    tamper(`delete from audit_events where ${ours} and id >= '${id(9)}';
      delete from audit_unsealed where ${ours}; delete from audit_checkpoints where ${ours} and last > 8`);
  return { ...tenant, seal, ours, query, id, tamper, problems, cutTail };
}

test("an untouched log verifies, for an auditor and for no mere member", async () => {
  const { member } = await sealedLog();
  const auditor = await member(undefined, "auditor");
  expect(await auditor.call("verify_audit")).toMatchObject({
    ok: true,
    events: 12,
    endWitnessed: true,
    checkpoint: { first: 9, last: 12 },
  });
  expect((await (await member("lead")).refusal("verify_audit")).code).toBe("forbidden");
});

test("a change to any column of a sealed event names that event", async () => {
  const { query, tamper, id, lead, gateway } = await sealedLog();
  const other: Record<string, string> = {
    text: "'other'",
    uuid: "gen_random_uuid()",
    json: "'[1]'",
    boolean: "true",
    real: "98765",
    ARRAY: "'{other}'",
    "timestamp with time zone": "time + interval '1 millisecond'",
  };
  const { rows } = await query(`select column_name as name, data_type as type
    from information_schema.columns where table_name = 'audit_events' and column_name not in ('org_id', 'id')`);
  const where = `where id = '${id(6)}'`;
  for (const { name, type } of rows) {
    const { before } = (await query(`select ${name}::text as before from audit_events ${where}`))
      .rows[0];
    await tamper(`update audit_events set ${name} = ${other[type]} ${where}`);
    expect((await lead.call("verify_audit")).problems, name).toMatchObject([
      { kind: "changed", first: 6, event: id(6) },
    ]);
    await tamper(
      `update audit_events set ${name} = ${before === null ? "null" : `$v$${before}$v$`} ${where}`,
    );
  }
  await gateway.services.audit.flush();
  expect((await lead.call("verify_audit")).ok).toBe(true);
});

test("deleted events are named, with or without their checkpoint", async () => {
  const { tamper, id, ours, problems } = await sealedLog();
  await tamper(`delete from audit_events where id = '${id(11)}'`);
  expect(await problems()).toEqual([["missing", 11, 11]]);
  await tamper(`delete from audit_events where ${ours} and id <= '${id(4)}';
    delete from audit_checkpoints where ${ours} and last = 4`);
  expect(await problems()).toEqual([
    ["missing", 1, 4],
    ["missing", 11, 11],
  ]);
});

test("two events that swap places are both named", async () => {
  const { tamper, id, ours, problems } = await sealedLog();
  await tamper(
    `update audit_checkpoints set event_ids = '{${[5, 7, 6, 8].map(id)}}' where ${ours} and last = 8`,
  );
  expect(await problems()).toEqual([["changed", 6, 7]]);
});

test("hashes that are worked out again to fit an edit fail at the signature", async () => {
  const { tamper, id, ours, problems, lead } = await sealedLog();
  await tamper(`update audit_events set person = 'other@example.com' where id = '${id(12)}'`);
  const text = await (await fetch((await lead.call("export_audit")).url)).text();
  const line = (sequence: number) =>
    text.split("\n").find((it) => it.startsWith(`{"sequence":${sequence},`)) ?? "";
  const sha256 = (it: string) => createHash("sha256").update(it).digest("hex");
  const hash = sha256(
    JSON.parse(line(11)).hash + sha256(line(12).slice(line(12).indexOf('"event":') + 8, -1)),
  );
  const where = `where ${ours} and last = 12`;
  await tamper(
    `update audit_checkpoints set hashes = substring(hashes for 96) || '\\x${hash}'::bytea ${where}`,
  );
  expect(await problems()).toContainEqual(["rewritten", 9, 12]);
  await tamper(
    `update audit_checkpoints set checkpoint = (checkpoint::jsonb || '{"hash":"${hash}"}')::json ${where}`,
  );
  expect((await problems())[0]).toEqual(["forged", 9, 12]);
});

test("a tail cut off with its checkpoints is missed, also once the log has grown again", async () => {
  const { cutTail, problems } = await sealedLog();
  await cutTail();
  expect(await problems()).toEqual([["cut_off", 9, 12]]);
  expect(await problems()).toEqual([["missing", 9, 12]]);
});

test("if the witness is wiped too, a checkpoint that an auditor saved still shows the cut", async () => {
  const { cutTail, problems, lead, gateway, org } = await sealedLog();
  const { checkpoint } = await lead.call("verify_audit");
  await gateway.services.audit.flush();
  await cutTail();
  if (usesPostgres) await wipeRedis(`${gateway.env.PROCTOR_REDIS_PREFIX}audit:${org.id}`);
  else rmSync(join(gateway.settings.dataDir, "checkpoints", org.id));
  expect(await lead.call("verify_audit")).toMatchObject({ ok: true, endWitnessed: false });
  expect(await problems({ checkpoint })).toEqual([["cut_off", 10, 12]]);
  for (const path of ["A", "B", "C"]) await lead.call("create_suite", { path });
  expect(await problems({ checkpoint })).toEqual([["rewritten", 12, 12]]);
});

test("an event that commits late is sealed, and one slipped past the sealer is reported", async () => {
  const { query, tamper, id, lead } = await sealedLog();
  const copy = (
    as: string,
  ) => `insert into audit_events select (jsonb_populate_record(e, '{"id":"${as}"}')).*
    from audit_events e where id = '${id(2)}'`;
  await query(copy("00000000-0000-7000-8000-000000000001"));
  expect(await lead.call("verify_audit")).toMatchObject({ ok: true, events: 13 });
  const event = "00000000-0000-7000-8000-000000000002";
  await tamper(copy(event));
  expect((await lead.call("verify_audit")).problems).toMatchObject([{ kind: "unsealed", event }]);
});

test("sealers that race with each other and with calls make one chain", async () => {
  const { lead, seal, query, ours } = await sealedLog();
  await query(`insert into audit_events
    select (jsonb_populate_record(e, jsonb_build_object('id', gen_random_uuid()))).*
    from audit_events e, generate_series(1, 200) where ${ours}`);
  await Promise.all(
    Array.from({ length: 10 }, (_, n) => lead.call("create_suite", { path: `R${n}` }).then(seal)),
  );
  expect(await lead.call("verify_audit")).toMatchObject({ ok: true, events: 2_422 });
});

test("neither the tenant's role nor the gateway's own can change or delete an event", async () => {
  const { transaction, query, ours } = await sealedLog();
  for (const text of [
    `update audit_events set tool = 'x' where ${ours}`,
    `delete from audit_events where ${ours}`,
  ]) {
    await expect(query(text)).rejects.toThrow("permission denied");
    await expect(transaction((db) => db.$client.query({ text }))).rejects.toThrow(
      "permission denied",
    );
  }
  for (const table of ["audit_checkpoints", "audit_unsealed", "audit_anchors"]) {
    const text = `delete from ${table}`;
    await expect(transaction((db) => db.$client.query({ text }))).rejects.toThrow(
      "permission denied",
    );
  }
});

test("the database keeps recent events even from retention, when the gateway's clock runs ahead", async () => {
  const { lead, clock, gateway, org } = await sealedLog();
  clock.advance(31 * DAY);
  const limits = { sealedBefore: clock.now(), through: Infinity };
  await expect(gateway.services.auditChain.removeOldest(org.id, limits)).rejects.toThrow(
    "recent audit events stay",
  );
  expect(await lead.call("verify_audit")).toMatchObject({ ok: true, events: 12 });
});

test("retention removes old events, and what is left still verifies and still shows tampering", async () => {
  const gateway = await startTestGateway();
  onTestFinished(gateway.close);
  // The events must be old by the database's clock too.
  gateway.clock.advance(-31 * DAY);
  const { lead, clock, org, tamper, ours, problems } = await sealedLog(gateway);
  expect((await lead.refusal("set_audit_retention", { days: 1 })).code).toBe("invalid_input");
  clock.advance(31 * DAY);
  await lead.call("set_audit_retention", { days: 30 });
  await lead.call("verify_audit");
  await gateway.jobs.run("apply_audit_retention", { orgId: org.id });
  expect(await lead.call("verify_audit")).toMatchObject({
    ok: true,
    removedByRetention: 12,
    events: 3,
  });
  expect((await lead.call("search_audit", { tool: "create_suite" })).events).toEqual([]);
  await tamper(
    `update audit_anchors set checkpoint = (checkpoint::jsonb || '{"last":14}')::json where ${ours}`,
  );
  expect(await problems()).toEqual([["missing", 1, 12]]);
});

test("a log is checked in parts, and is called sound only by the last", async () => {
  const { lead } = await sealedLog();
  const answers = [await lead.call("verify_audit", { limit: 1 })];
  while (answers.at(-1).cursor)
    answers.push(await lead.call("verify_audit", { limit: 4, cursor: answers.at(-1).cursor }));
  expect(answers.map(({ ok, events, checkpoint }) => [ok, events, checkpoint?.last])).toEqual([
    [false, 4, undefined],
    [false, 8, undefined],
    [true, 12, 12],
  ]);
  const saved = JSON.stringify({ checkpoint: answers[2].checkpoint, limit: 1 });
  const printed = (await runProctor(["verify-audit", "--json", saved], cliSettings(lead))).json();
  expect(printed).toMatchObject({ ok: true, events: 15 });
});

test("the last part's verdict holds earlier problems, and an end that was cut meanwhile", async () => {
  const { lead, tamper, id, cutTail, problems, gateway } = await sealedLog();
  await tamper(`delete from audit_events where id = '${id(2)}'`);
  const { cursor } = await lead.call("verify_audit", { limit: 1 });
  expect(await problems({ cursor })).toEqual([["missing", 2, 2]]);
  await gateway.services.audit.flush();
  await cutTail();
  expect(await problems({ cursor })).toEqual([
    ["missing", 2, 2],
    ["cut_off", 9, 12],
  ]);
});

test("a cursor counts only unchanged, in its own org and for a day", async () => {
  const { lead, clock } = await sealedLog();
  const { cursor } = await lead.call("verify_audit", { limit: 1 });
  const refusal = async (who, cursor) => (await who.refusal("verify_audit", { cursor })).message;
  expect(await refusal(lead, `${cursor.slice(0, -4)}AAAA`)).toContain("Start again");
  expect(await refusal((await newTenant()).lead, cursor)).toContain("Start again");
  clock.advance(DAY);
  expect(await refusal(lead, cursor)).toContain("Start again");
});
