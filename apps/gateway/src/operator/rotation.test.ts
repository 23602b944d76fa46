import { WrongSecret } from "@proctor/guard";
import { createOrg } from "@proctor/identity";
import {
  Actor,
  newTenant,
  OAuthClient,
  registerClient,
  signedInVisitor,
  startTestGateway,
  throwawayStores,
  usesPostgres,
} from "@proctor/testkit";
import { withUpstream } from "@proctor/testkit/upstream";
import { decodeProtectedHeader } from "jose";
import { describe, expect, it, onTestFinished } from "vitest";

const [OLD, NEW, THIRD] = ["old", "new", "third"].map((name) => name.repeat(12));
const URL_OF_ALL = "http://127.0.0.1:4400";

async function start(env, secret, second = "") {
  const gateway = await startTestGateway({
    ...env,
    PROCTOR_SECRET: secret,
    PROCTOR_SECOND_SECRET: second,
  });
  let closing;
  const close = () => (closing ??= gateway.close());
  onTestFinished(close);
  return { ...gateway, close };
}

it("keeps credentials, tokens and the audit key through a change of secret, but no link", async () => {
  const first = await start(await throwawayStores(), OLD);
  const { lead, agent, server } = await withUpstream(
    { look: { inputSchema: { type: "object" }, run: () => "seen" } },
    { look: "read" },
    { on: first, headers: { authorization: "Bearer upstream-credential" } },
  );
  const env = { ...first.env, PROCTOR_OUTBOUND_ALLOW: new URL(server.url).host };
  const { publicKey } = await lead.call("get_audit_status", {});
  const links = [await lead.call("export_audit", {}), await lead.call("export_cases", {})];
  const download = async ({ url }) => {
    const response = await fetch(url);
    // An answer that is still under way would keep its gateway from closing.
    await response.arrayBuffer();
    return response.status;
  };
  const statuses = () => Promise.all(links.map(download));
  await lead.call("verify_audit", {});
  await first.close();

  const swapped = await start(env, NEW, OLD);
  expect(await statuses()).toEqual([200, 200]);
  await swapped.close();

  await start(env, NEW);
  expect((await agent.post("up_look")).status).toBe(200);
  expect(server.calls.at(-1).headers.authorization).toBe("Bearer upstream-credential");
  expect(await lead.call("get_audit_status", {})).toMatchObject({ publicKey });
  expect(await lead.call("verify_audit", {})).toMatchObject({ ok: true, endWitnessed: true });
  expect(await statuses()).toEqual([404, 404]);
  const { events } = await lead.call("search_audit", { person: "operator" });
  expect(events).toMatchObject([{ tool: "change_secret", face: "cli", outcome: "ok" }]);
});

it("shows an org its own making, and each change of the signing key", async () => {
  const { database, services, url } = await start(await throwawayStores(), OLD);
  const { token } = await createOrg(database, services, { org: "acme", email: "a@example.com" });
  await services.tokens.store.rotate({});
  const admin = new Actor({ url, org: "acme" }, token);
  expect((await admin.call("search_audit", { person: "operator" })).events).toMatchObject([
    { tool: "rotate_signing_key", arguments: { revokeOld: false } },
    { tool: "create_org", arguments: { admin: "a@example.com" }, grant: { label: "proctor init" } },
  ]);
  expect(await admin.call("verify_audit", {})).toMatchObject({ ok: true });
});

describe.skipIf(!usesPostgres)("with several processes", () => {
  it("each opens what its neighbour in the roll-out sealed, and the old secret ends", async () => {
    const env = await throwawayStores();
    await start(env, OLD).then(({ close }) => close());
    await expect(start(env, NEW)).rejects.toThrow(WrongSecret);

    const steps = [[OLD], [OLD, NEW], [NEW, OLD], [OLD, NEW], [NEW, THIRD], [THIRD, NEW], [THIRD]];
    const vaults = [];
    for (const [secret, second] of steps)
      vaults.push((await start(env, secret, second)).services.vault);
    const opens = async (reader, writer) =>
      expect(await vaults[reader].open("p", await vaults[writer].seal("p", "text"))).toBe("text");
    for (const [a, b] of [
      [0, 1],
      [1, 2],
      [2, 3],
      [2, 4],
      [4, 5],
      [5, 6],
    ]) {
      await opens(a, b);
      await opens(b, a);
    }
    await opens(6, 0);
    expect(new Set(vaults.map((vault) => vault.lastingKeyFor("p").toString("hex"))).size).toBe(1);
    await expect(start(env, OLD)).rejects.toThrow(WrongSecret);
    await expect(start(env, NEW, OLD)).rejects.toThrow(WrongSecret);
  });

  it("all know a new signing key before any signs with it", async () => {
    const env = { ...(await throwawayStores()), PROCTOR_URL: URL_OF_ALL };
    const [one, two] = [await start(env, OLD), await start(env, OLD)];
    const grant = { id: crypto.randomUUID(), orgId: crypto.randomUUID(), personId: "p" };
    const signed = () =>
      one.services.tokens.sign({ ...grant, expiresAt: new Date() }, "a", new Date());

    const { key } = await one.services.tokens.store.rotate({});
    await one.services.tokens.refresh();
    expect(await two.services.tokens.read(await signed())).toBeDefined();

    await two.services.tokens.refresh();
    one.clock.advance(120_000);
    await one.services.tokens.refresh();
    expect(await two.services.tokens.read(await signed())).toMatchObject({ keyId: key });
  });
});

it("moves OAuth to a new signing key, drops the old in time, and revokes at once if told", async () => {
  const gateway = await start(await throwawayStores(), OLD);
  const { tokens } = gateway.services;
  const tenant = await newTenant(gateway);
  const redirect_uri = "http://127.0.0.1:9/callback";
  const { client_id } = await registerClient(gateway.url, {
    redirect_uris: [redirect_uri],
    token_endpoint_auth_method: "none",
    grant_types: ["authorization_code", "refresh_token"],
  });
  const resource = tokens.audience(tenant.org.key, "web");
  const client = new OAuthClient(gateway.url, { client_id, redirect_uri, resource });
  const connected = await client.connect(await signedInVisitor(tenant));
  const after = (ms) => (gateway.clock.advance(ms), tokens.refresh());

  const { key } = await tokens.store.rotate({});
  await after(120_000);
  const refreshed = await client.refresh(connected);
  expect(decodeProtectedHeader(refreshed.access_token).kid).toBe(key);
  await after(90 * 86_400_000);
  expect((await tenant.lead.post("get_project")).status).toBe(200);
  await after(86_400_000);
  expect((await tenant.lead.post("get_project")).status).toBe(401);

  const { lead } = await newTenant(gateway);
  await tokens.store.rotate({ revokeOld: true });
  await tokens.refresh();
  expect((await lead.post("get_project")).status).toBe(401);
});
