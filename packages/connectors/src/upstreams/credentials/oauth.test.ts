import { createHash } from "node:crypto";
import { text } from "node:stream/consumers";
import { upstreamAccounts } from "@proctor/db/upstreams";
import { newTenant, randomName } from "@proctor/testkit";
import { serveUpstream } from "@proctor/testkit/upstream";
import { expect, onTestFinished, test } from "vitest";

/** An upstream with an authorization server that demands PKCE, and takes each refresh token once. */
async function setUp() {
  const tenant = await newTenant();
  const [codes, access, refresh] = [new Map(), new Map(), new Map()];
  const accountOf = ({ headers }) => access.get(headers.authorization?.replace("Bearer ", ""));
  const server = await serveUpstream(
    { who: { run: ({ request }) => accountOf(request) } },
    tenant.gateway,
  );
  onTestFinished(server.close);
  const { url } = server;

  function grantFor(form) {
    const challenge = createHash("sha256")
      .update(form.get("code_verifier") ?? "")
      .digest("base64url");
    const account =
      refresh.get(form.get("refresh_token")) ?? codes.get(`${form.get("code")} ${challenge}`);
    refresh.delete(form.get("refresh_token"));
    if (!account || form.get("resource") !== `${url}/mcp`) return { error: "invalid_grant" };
    const tokens = { access_token: `at-${randomName()}`, refresh_token: `rt-${randomName()}` };
    access.set(tokens.access_token, account);
    refresh.set(tokens.refresh_token, account);
    return { ...tokens, token_type: "Bearer", expires_in: 600 };
  }

  const registered = {};
  const routes = {
    "/.well-known/oauth-protected-resource/mcp": () => ({
      resource: `${url}/mcp`,
      authorization_servers: [url],
    }),
    "/.well-known/oauth-authorization-server": () => ({
      issuer: url,
      authorization_endpoint: `${url}/authorize`,
      token_endpoint: `${url}/token`,
      registration_endpoint: `${url}/register`,
      response_types_supported: ["code"],
      code_challenge_methods_supported: ["S256"],
    }),
    "/register": (body) => ({ ...Object.assign(registered, JSON.parse(body)), client_id: "new" }),
    "/token": (body) => grantFor(new URLSearchParams(body)),
  };
  server.hooks.intercept = async (request, response) => {
    const answer = routes[request.url]?.(await text(request), request.headers);
    if (!answer) return !accountOf(request) && response.writeHead(401).end();
    return response
      .writeHead(answer.error ? 400 : 200, { "content-type": "application/json" })
      .end(JSON.stringify(answer));
  };

  async function consent(person, account) {
    const query = new URL((await person.call("connect_upstream", { upstream: "up" })).url)
      .searchParams;
    const code = randomName();
    codes.set(`${code} ${query.get("code_challenge")}`, account);
    return { code, state: query.get("state") };
  }
  const connect = async (person, account) =>
    person.call("finish_upstream_consent", await consent(person, account));

  const { lead } = tenant;
  const plain = await lead.refusal("add_upstream", { name: "up", url: `${url}/mcp` });
  expect(plain.message).toContain("set oauth");
  await lead.call("add_upstream", { name: "up", url: `${url}/mcp`, oauth: {} });
  expect(await connect(lead, "the lead")).toMatchObject({
    connected: true,
    tools: [{ name: "who" }],
  });
  await lead.call("approve_upstream_tools", {
    upstream: "up",
    tools: [{ name: "who", tier: "read" }],
  });
  const agentOf = (owner) => tenant.agent({ owner, scopes: ["upstream:up"] });
  return { ...tenant, server, routes, registered, access, refresh, consent, connect, agentOf };
}

const who = async (agent) => (await agent.call("up_who")).content[0].text;

test("each person's agents use that person's own grant, which is never shown", async () => {
  const { lead, member, agentOf, connect, transaction } = await setUp();
  const tester = await member("tester");
  const [leads, testers] = [await agentOf(lead), await agentOf(tester)];
  expect((await testers.refusal("up_who")).message).toMatch(/connect it at http.*\/upstreams\/up$/);
  await connect(tester, "the tester");
  expect([await who(leads), await who(testers)]).toEqual(["the lead", "the tester"]);
  const rows = await transaction((db) => db.select().from(upstreamAccounts));
  expect(JSON.stringify([rows, await lead.call("search_audit")])).not.toMatch(/[ar]t-[0-9a-f]{10}/);

  await tester.call("disconnect_upstream", { upstream: "up" });
  expect((await testers.refusal("up_who")).code).toBe("forbidden");
});

test("a consent is finished once, and only by the person who started it", async () => {
  const { lead, member, consent } = await setUp();
  const started = await consent(lead, "the lead");
  const tester = await member("tester");
  expect((await tester.refusal("finish_upstream_consent", started)).code).toBe("invalid_input");
  await lead.call("finish_upstream_consent", started);
  expect((await lead.refusal("finish_upstream_consent", started)).code).toBe("invalid_input");
});

test("a grant is renewed once when it expires or is rejected, and asked for again when revoked", async () => {
  const { lead, agentOf, clock, access, refresh } = await setUp();
  const agent = await agentOf(lead);
  await who(agent);
  clock.advance(11 * 60_000);
  expect(await Promise.all([agent, agent, agent].map(who))).toEqual(Array(3).fill("the lead"));
  expect(access.size).toBe(2);
  access.clear();
  expect(await who(agent)).toBe("the lead");
  access.clear();
  refresh.clear();
  expect((await agent.refusal("up_who")).message).toContain("connect it");
  expect((await lead.call("get_upstream", { upstream: "up" })).connected).toBe(false);
});

test("a grant that cannot be renewed is not called missing when it lacks a right or is rejected", async () => {
  const { lead, agentOf, connect, server, routes, access } = await setUp();
  const grant = routes["/token"];
  routes["/token"] = (body) => ({ ...grant(body), refresh_token: undefined });
  await connect(lead, "the lead");
  const agent = await agentOf(lead);
  const { intercept } = server.hooks;
  server.hooks.intercept = (_request, response) => response.writeHead(403).end();
  expect((await agent.refusal("up_who")).message).toContain("HTTP 403");
  server.hooks.intercept = intercept;
  expect(await who(agent)).toBe("the lead");
  access.clear();
  expect((await agent.refusal("up_who")).message).toMatch(/no longer accepted.* connect it/);
});

test("Proctor registers as the kind of client that it is, and only where PKCE is offered", async () => {
  const { lead, server, routes, registered } = await setUp();
  expect(registered).toMatchObject({
    application_type: "native",
    grant_types: ["authorization_code", "refresh_token"],
  });
  const path = "/.well-known/oauth-authorization-server";
  const metadata = routes[path]();
  routes[path] = () => ({ ...metadata, code_challenge_methods_supported: undefined });
  const input = { name: "other", url: `${server.url}/mcp`, oauth: {} };
  expect((await lead.refusal("add_upstream", input)).message).toContain("PKCE");
});

test("OAuth is not set up where any step would go over plain HTTP", async () => {
  const { lead, server, routes } = await setUp();
  // The same server, by a name that the operator has not listed.
  const unlisted = `http://localhost:${server.port}`;
  const refusal = async (url = server.url) =>
    (await lead.refusal("add_upstream", { name: "other", url: `${url}/mcp`, oauth: {} })).message;
  const path = "/.well-known/oauth-authorization-server";
  const metadata = routes[path]();
  for (const endpoint of ["authorization_endpoint", "token_endpoint", "registration_endpoint"]) {
    routes[path] = () => ({ ...metadata, [endpoint]: `${unlisted}/step` });
    expect(await refusal(), endpoint).toContain("https");
  }
  routes["/.well-known/oauth-protected-resource/mcp"] = () => ({
    resource: `${server.url}/mcp`,
    authorization_servers: [unlisted],
  });
  expect(await refusal()).toContain("https");
  expect(await refusal(unlisted)).toContain("https");
});

test.each([["client_secret_basic"], ["client_secret_post"]])(
  "a client's id and secret arrive whole by %s",
  async (method) => {
    const { lead, server, routes, connect, access, agentOf } = await setUp();
    const path = "/.well-known/oauth-authorization-server";
    const metadata = routes[path]();
    routes[path] = () => ({ ...metadata, token_endpoint_auth_methods_supported: [method] });
    const oauth = { clientId: "urn:proctor", clientSecret: "a+b%20c/€=" };
    await lead.call("remove_upstream", { upstream: "up" });
    await lead.call("add_upstream", { name: "up", url: `${server.url}/mcp`, oauth });
    const { url } = await lead.call("connect_upstream", { upstream: "up" });
    expect(new URL(url).searchParams.get("client_id")).toBe(oauth.clientId);

    const grant = routes["/token"];
    const received = [];
    routes["/token"] = (body, { authorization }) => {
      const basic = authorization && atob(authorization.slice("Basic ".length));
      const form = new URLSearchParams(
        basic ? `client_id=${basic.replace(":", "&client_secret=")}` : body,
      );
      received.push({ clientId: form.get("client_id"), clientSecret: form.get("client_secret") });
      return grant(body);
    };
    await connect(lead, "the lead");
    await lead.call("approve_upstream_tools", {
      upstream: "up",
      tools: [{ name: "who", tier: "read" }],
    });
    access.clear();
    await who(await agentOf(lead));
    expect(received).toEqual([oauth, oauth]);
  },
);

test("a code is not exchanged when it comes from another issuer, or from none that was due", async () => {
  const { lead, server, routes, consent } = await setUp();
  const path = "/.well-known/oauth-authorization-server";
  const metadata = routes[path]();
  routes[path] = () => ({ ...metadata, authorization_response_iss_parameter_supported: true });
  await lead.call("remove_upstream", { upstream: "up" });
  await lead.call("add_upstream", { name: "up", url: `${server.url}/mcp`, oauth: {} });
  const finish = async (iss) =>
    (await lead.post("finish_upstream_consent", { ...(await consent(lead, "the lead")), iss })).ok;
  expect([await finish(`${server.url}/`), await finish(undefined)]).toEqual([false, false]);
  expect(await finish(server.url)).toBe(true);
});
