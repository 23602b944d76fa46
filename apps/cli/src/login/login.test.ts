import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as TransportV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { packageRoot } from "@proctor/gateway";
import {
  answerConsent,
  newTenant,
  openConsent,
  runProctor,
  scratchFolder,
  serveLoopback,
  signedInVisitor,
  spawnProctor,
} from "@proctor/testkit";
import { describe, expect, it, onTestFinished } from "vitest";

const printedAddress = (stderr) =>
  new Promise((resolve) =>
    stderr.on("data", (chunk) => {
      const printed = /^http\S+$/m.exec(String(chunk));
      if (printed) resolve(printed[0]);
    }),
  );

async function setUp() {
  const tenant = await newTenant();
  const visitor = await signedInVisitor(tenant);
  const home = scratchFolder();

  /** Plays the person, at the address that the command prints. */
  async function consentAt(stderr, decision) {
    const address = await printedAddress(stderr);
    await fetch(await answerConsent(visitor, await openConsent(visitor, address), decision));
  }

  async function login(options, decision) {
    const child = spawnProctor(["login", "--no-browser", ...options], {}, home);
    const [[exitCode]] = await Promise.all([
      once(child, "close"),
      consentAt(child.stderr, decision),
    ]);
    return exitCode;
  }

  const folder = join(home, "proctor");
  const files = () =>
    readdirSync(folder)
      .filter((name) => name.endsWith(".json"))
      .map((name) => join(folder, name));
  const ageLogins = () => {
    for (const file of files()) {
      writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file)), expiresAt: 0 }));
    }
  };
  const run = (...args) => runProctor(args, {}, { cwd: home });
  return { tenant, home, consentAt, login, files, ageLogins, run };
}

describe("proctor login", () => {
  it("stores an agent grant that only its user can read, refreshes it, and revokes it", async () => {
    const { tenant, login, files, ageLogins, run } = await setUp();
    expect(await login([tenant.lead.connectorUrl])).toBe(0);
    expect(statSync(files()[0]).mode & 0o777).toBe(0o600);
    const { tokens } = await tenant.lead.call("list_tokens");
    expect(tokens).toMatchObject([{ kind: "agent", scopes: ["read", "draft", "report", "ci"] }]);

    tenant.clock.advance(3_600_000);
    ageLogins();
    expect((await run("search-cases")).json()).toMatchObject({ cases: [] });
    const refused = await run("create-suite", "--path", "Checkout");
    expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("--as-person") });

    expect((await run("logout")).exitCode).toBe(0);
    expect(files()).toEqual([]);
    expect((await tenant.lead.call("list_tokens")).tokens).toMatchObject([{ state: "revoked" }]);
  });

  it("acts as the person for an hour, and only where a command needs it", async () => {
    const { tenant, login, files, run } = await setUp();
    await login([tenant.lead.connectorUrl]);
    expect(await login(["--as-person"])).toBe(0);
    const refreshable = files().filter((file) => JSON.parse(readFileSync(file)).refreshToken);
    expect([files().length, refreshable.length]).toEqual([2, 1]);
    expect((await run("create-suite", "--path", "Checkout")).exitCode).toBe(0);
    await run("search-cases");
    const { events } = await tenant.lead.call("search_audit", { tool: "search_cases" });
    expect(events[0].session).toBeDefined();

    tenant.clock.advance(3_600_000);
    expect((await run("create-suite", "--path", "Cart")).stderr).toContain("expired");
  });

  it("stores nothing when the person says no", async () => {
    const { tenant, login, run } = await setUp();
    expect(await login([tenant.lead.connectorUrl], { verdict: "deny" })).toBe(1);
    expect((await run("search-cases")).stderr).toContain("proctor login");
  });
});

describe("proctor login, as a server sees it", () => {
  async function serveMetadata(metadata = { code_challenge_methods_supported: ["S256"] }) {
    const forms = [];
    const { url, close } = await serveLoopback(async (request, response) => {
      const answer = (body) =>
        response.setHeader("content-type", "application/json").end(JSON.stringify(body));
      if (request.url !== "/token") {
        const endpoints = { authorization_endpoint: `${url}/ask`, token_endpoint: `${url}/token` };
        return answer({ issuer: url, ...endpoints, ...metadata });
      }
      forms.push(Object.fromEntries(new URLSearchParams(await text(request))));
      answer({ access_token: "a", refresh_token: "r", token_type: "Bearer", expires_in: 0 });
    });
    onTestFinished(close);
    return { resource: `${url}/mcp/acme/web`, forms };
  }

  it("takes a code only at its redirect URI, and names the resource in each token request", async () => {
    const { resource, forms } = await serveMetadata();
    const home = scratchFolder();
    const child = spawnProctor(["login", "--no-browser", resource], {}, home);
    onTestFinished(() => child.kill());
    const closed = once(child, "close");
    const asked = new URL(await printedAddress(child.stderr)).searchParams;
    const back = new URL(`?code=c&state=${asked.get("state")}`, asked.get("redirect_uri"));
    expect.soft((await fetch(new URL(`/other${back.search}`, back))).status).toBe(404);
    await fetch(back).catch(() => {});
    await closed;
    await runProctor(["search-cases"], {}, { cwd: home });
    expect(forms.slice(0, 2)).toMatchObject([
      { grant_type: "authorization_code", resource },
      { grant_type: "refresh_token", resource },
    ]);
  });

  it("does not start where PKCE is not offered", async () => {
    const { resource } = await serveMetadata({});
    const child = spawnProctor(["login", "--no-browser", resource], {});
    onTestFinished(() => child.kill());
    expect(String(await once(child.stderr, "data"))).toContain("PKCE");
  });
});

describe("proctor stdio", () => {
  const info = { name: "local-only", version: "1.0.0" };
  const launch = (home, args, env) => ({
    command: process.execPath,
    args: [join(packageRoot, "dist/proctor.js"), "stdio", ...args],
    env: { XDG_CONFIG_HOME: home, ...env },
    stderr: "pipe",
  });
  const search = { name: "search_cases", arguments: {} };

  it("asks for consent when a 1.x client first starts it, and reports a revocation", async () => {
    const { tenant, home, consentAt } = await setUp();
    const transport = new TransportV1(launch(home, ["--no-browser", tenant.lead.connectorUrl]));
    const client = new ClientV1(info);
    onTestFinished(() => client.close());
    await Promise.all([client.connect(transport), consentAt(transport.stderr)]);
    expect((await client.callTool(search)).structuredContent).toMatchObject({ cases: [] });
    const { events } = await tenant.lead.call("search_audit", { tool: "search_cases" });
    expect(events[0]).toMatchObject({ face: "mcp", client: expect.stringContaining("local-only") });

    const { tokens } = await tenant.lead.call("list_tokens");
    await tenant.lead.call("revoke_token", { id: tokens[0].id });
    await expect(client.callTool(search)).rejects.toThrow("revoked");
  });

  it("carries the 2026 revision, with only PROCTOR_TOKEN", async () => {
    const { tenant, home } = await setUp();
    const { token } = await tenant.agent();
    const client = new Client(info, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
    onTestFinished(() => client.close());
    await client.connect(new StdioClientTransport(launch(home, [], { PROCTOR_TOKEN: token })));
    expect((await client.callTool(search)).structuredContent).toMatchObject({ cases: [] });
  });
});
