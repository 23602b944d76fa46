import { oauthRecords } from "@proctor/db/oauth";
import {
  Actor,
  answerConsent,
  newTenant,
  OAuthClient,
  openConsent,
  postForm,
  registerClient,
  signedInVisitor,
  startTestGateway,
  usesPostgres,
  Visitor,
} from "@proctor/testkit";
import fc from "fast-check";
import { decodeJwt, decodeProtectedHeader } from "jose";
import { describe, expect, it } from "vitest";

const redirect_uri = "https://app.example.com/callback";
/** Errors in a request are sent straight back only to the person's own machine. */
const local = "http://127.0.0.1/callback";
const publicClient = { redirect_uris: [redirect_uri], token_endpoint_auth_method: "none" };

async function setUp(metadata = {}, fields = {}) {
  const tenant = await newTenant();
  const described = { client_name: "Test app", ...publicClient, ...metadata };
  const { client_id, client_secret } = await registerClient(tenant.url, described);
  const resource = tenant.lead.connectorUrl;
  const sent = { client_id, client_secret, redirect_uri, resource, ...fields };
  const client = new OAuthClient(tenant.url, sent);
  const holder = (tokens) => new Actor(tenant.lead.place, tokens.access_token);
  const status = async (tokens) => (await holder(tokens).post("search_cases")).status;
  return { tenant, client, holder, status, visitor: await signedInVisitor(tenant) };
}

const errorOf = (location) => new URL(location).searchParams.get("error");

describe("what real clients do", () => {
  it("Claude Code registers a portless loopback redirect, then listens on any port", async () => {
    const { client, visitor, status } = await setUp(
      { redirect_uris: ["http://localhost/callback"] },
      { redirect_uri: "http://localhost:51234/callback" },
    );
    expect(await status(await client.connect(visitor))).toBe(200);
    const elsewhere = client.authorizationUrl({ redirect_uri: "http://localhost:51234/other" });
    await expect(openConsent(visitor, elsewhere)).rejects.toThrow("redirect_uri");
  });

  it("Cursor comes back by its own scheme, at that exact address only", async () => {
    const cursor = "cursor://anysphere.cursor-mcp/oauth/callback";
    const { tenant, client, visitor, status } = await setUp(
      { redirect_uris: [cursor] },
      { redirect_uri: cursor },
    );
    expect(await status(await client.connect(visitor))).toBe(200);
    for (const other of [`${cursor}2`, "other://app/cb", "javascript:1", "http://example.com/"]) {
      const answer = await registerClient(tenant.url, { ...publicClient, redirect_uris: [other] });
      expect(answer.error).toBe("invalid_redirect_uri");
    }
  });

  it.each([
    ["VS Code", "urn:ietf:params:oauth:grant-type:device_code"],
    ["claude.ai", "urn:ietf:params:oauth:grant-type:jwt-bearer"],
  ])("%s lists a grant type that is not offered", async (_name, extra) => {
    const grant_types = ["authorization_code", "refresh_token", extra];
    const { client, visitor, status } = await setUp({ grant_types, scope: "claudeai" });
    expect(await status(await client.connect(visitor))).toBe(200);
  });

  it("ChatGPT is not offered private_key_jwt", async () => {
    const { url } = await newTenant();
    const metadata = await (await fetch(`${url}/.well-known/oauth-authorization-server`)).json();
    expect(metadata.token_endpoint_auth_methods_supported).toContain("none");
    expect(metadata.token_endpoint_auth_methods_supported).not.toContain("private_key_jwt");
  });

  it("a client sends no prompt and no scope, and refreshes with no resource", async () => {
    const { tenant, client, visitor, status } = await setUp();
    const first = await client.connect(visitor);
    expect(first.scope).toBe("read draft report");
    await visitor.post(`/auth/${tenant.org.key}/sign-out`);
    tenant.clock.advance(3_600_000);
    expect(await status(first)).toBe(401);
    const second = await client.refresh(first);
    expect(second.refresh_token).not.toBe(first.refresh_token);
    expect(await status(second)).toBe(200);
  });

  it("parallel processes refresh at once; a minute later, reuse ends the grant", async () => {
    const { tenant, client, visitor, status } = await setUp();
    const first = await client.connect(visitor);
    const parallel = await Promise.all([1, 2, 3].map(() => client.refresh(first)));
    expect(await Promise.all(parallel.map(status))).toEqual([200, 200, 200]);

    tenant.clock.advance(61_000);
    const latest = await client.refresh(parallel[1]);
    expect(await status(latest)).toBe(200);
    expect((await client.refresh(first)).error).toBe("invalid_grant");
    expect(await status(latest)).toBe(401);
    expect((await client.refresh(latest)).error).toBe("invalid_grant");
    const { events } = await tenant.lead.call("search_audit", { tool: "revoke_token" });
    expect(events).toMatchObject([{ arguments: { reason: "credential_reused" } }]);
    const { notifications } = await tenant.lead.call("list_notifications");
    expect(notifications).toMatchObject([{ message: expect.stringContaining("disconnected") }]);
  });

  it("a client adds OpenID Connect's parameters, and keeps the query of the URL", async () => {
    const { tenant, client, visitor, status } = await setUp(
      { token_endpoint_auth_method: "client_secret_post", client_uri: null },
      { scope: "openid offline_access read", nonce: "n", prompt: "consent" },
    );
    client.fields.resource = `${tenant.lead.connectorUrl}?toolsets=all`;
    const tokens = await client.connect(visitor);
    expect(tokens.scope).toBe("read");
    expect(await status(tokens)).toBe(200);
    expect((await client.refresh(tokens, { client_secret: "no" })).error).toBe("invalid_client");
  });
});

describe("consent", () => {
  it("names the client, its redirect, the project and the scopes", async () => {
    const { client, visitor } = await setUp({ client_name: "Test\u202e\napp" });
    const consent = await openConsent(visitor, client.authorizationUrl());
    const { body } = await visitor.post(`${consent}/describe`);
    expect(body).toMatchObject({
      client: { name: "Test app" },
      redirect: { host: "app.example.com", isLocal: false },
      project: "Project web",
    });
    expect(body.scopes).toContainEqual({ name: "critical", suggested: false });
  });

  it("narrows the scopes for good, and is audited", async () => {
    const { tenant, client, visitor, holder } = await setUp({}, { scope: "read draft" });
    const wider = { verdict: "allow", scopes: ["read", "report"] };
    await expect(client.connect(visitor, wider)).rejects.toThrow("not on offer");

    const first = await client.connect(visitor, { verdict: "allow", scopes: ["read"] });
    const second = await client.refresh(first, { scope: "read draft" });
    expect(second.scope).toBe("read");
    expect((await holder(second).refusal("draft_case")).message).toContain("the draft scope");
    const { events } = await tenant.lead.call("search_audit", { tool: "consent" });
    expect(events).toMatchObject([{ client: "Test app", arguments: { scopes: ["read"] } }]);
  });

  it("can be refused", async () => {
    const { tenant, client, visitor } = await setUp();
    const consent = await openConsent(visitor, client.authorizationUrl());
    const back = await answerConsent(visitor, consent, { verdict: "deny" });
    expect(Object.fromEntries(back.searchParams)).toMatchObject({
      error: "access_denied",
      state: "the state",
      iss: tenant.url,
    });
    expect((await tenant.lead.call("list_tokens")).tokens).toEqual([]);
  });

  it("gives no more than the person's role, and nothing to an outsider", async () => {
    const { tenant, client } = await setUp();
    const viewer = await signedInVisitor(tenant, await tenant.member("viewer"));
    expect((await client.connect(viewer)).scope).toBe("read");
    const outsider = await signedInVisitor(tenant, await tenant.member());
    await expect(client.connect(outsider)).rejects.toThrow("no project");
  });

  it("is given only in the browser that began it, by a person who signed in there", async () => {
    const { tenant, client, visitor } = await setUp();
    const other = new Visitor(tenant.url);
    const consent = await openConsent(other, client.authorizationUrl());
    await expect(answerConsent(visitor, consent)).rejects.toThrow("another browser");
    await expect(answerConsent(other, consent)).rejects.toThrow("Sign in");
    other.cookies.set(`proctor_${tenant.org.key}`, tenant.lead.token);
    await expect(answerConsent(other, consent)).rejects.toThrow("Sign in");
  });
});

describe("the authorization server", () => {
  it("requires PKCE, and one resource that is a connector URL here", async () => {
    const { tenant, client, visitor } = await setUp(
      { redirect_uris: [local] },
      { redirect_uri: local },
    );
    const refused = async (overrides) =>
      errorOf(await openConsent(visitor, client.authorizationUrl(overrides)));
    const noPkce = { code_challenge: undefined, code_challenge_method: undefined };
    expect(await refused(noPkce)).toBe("invalid_request");
    expect(await refused({ code_challenge_method: "plain" })).toBe("invalid_request");
    const personGrant = `${tenant.url}/api/v1/${tenant.org.key}`;
    for (const resource of [undefined, "https://example.com/mcp/a/b", personGrant]) {
      expect(await refused({ resource })).toBe("invalid_target");
    }
    const two = `${client.authorizationUrl()}&resource=${tenant.url}/mcp/a/b`;
    expect(errorOf(await openConsent(visitor, two))).toBe("invalid_target");
  });

  it("sends nobody to a client's site before they have signed in and been asked", async () => {
    const { tenant, client } = await setUp();
    const stranger = new Visitor(tenant.url);
    for (const [wrong, error] of [
      [{ resource: undefined }, "invalid_target"],
      [{ response_type: "token" }, "unsupported_response_type"],
      [{ code_challenge_method: "plain", redirect_uri: undefined }, "invalid_request"],
    ]) {
      const response = await stranger.fetch(client.authorizationUrl(wrong));
      expect([response.status, response.headers.get("location")]).toEqual([400, null]);
      expect(await response.text()).toContain(`(${error})`);
    }
  });

  it("gives every access token the claims that its type requires", async () => {
    const { tenant, client, visitor } = await setUp();
    const issued = [(await client.connect(visitor)).access_token, (await tenant.agent()).token];
    for (const token of issued) {
      expect(decodeProtectedHeader(token).typ).toBe("at+jwt");
      expect(Object.keys(decodeJwt(token))).toEqual(
        expect.arrayContaining(["iss", "exp", "aud", "sub", "client_id", "iat", "jti"]),
      );
    }
  });

  it("forbids storing a token answer, and challenges a wrong Basic secret", async () => {
    const { tenant, client, visitor } = await setUp({
      token_endpoint_auth_method: "client_secret_basic",
    });
    const { refresh_token } = await client.connect(visitor);
    const refresh = (secret) =>
      fetch(`${tenant.url}/oauth/token`, {
        method: "POST",
        headers: { authorization: `Basic ${btoa(`${client.fields.client_id}:${secret}`)}` },
        body: new URLSearchParams({ grant_type: "refresh_token", refresh_token, resource: "" }),
      });
    const [wrong, right] = [await refresh("no"), await refresh(client.fields.client_secret)];
    expect([wrong.status, right.status]).toEqual([401, 200]);
    expect(wrong.headers.get("www-authenticate")).toMatch(/^Basic /);
    expect(right.headers.get("cache-control")).toBe("no-store");
  });

  it("lets no client choose its own id", async () => {
    const { client } = await setUp({ client_id: "proctor" });
    expect(client.fields.client_id).toMatch(/^[\w-]{20,}$/);
  });

  it("takes a code once, with its verifier, and ends the grant if it comes again", async () => {
    const { client, visitor, status } = await setUp();
    const back = await answerConsent(
      visitor,
      await openConsent(visitor, client.authorizationUrl()),
    );
    const guessed = await client.exchange(back, { code_verifier: "x".repeat(43) });
    expect(guessed.error).toBe("invalid_grant");
    const tokens = await client.exchange(back);
    expect(await status(tokens)).toBe(200);
    expect((await client.exchange(back)).error).toBe("invalid_grant");
    expect(await status(tokens)).toBe(401);
  });

  it("keeps a token, and its refresh token, to one project", async () => {
    const { tenant, client, visitor, holder } = await setUp();
    const { lead } = await tenant.sibling();
    const tokens = await client.connect(visitor);
    expect((await holder(tokens).at(lead.place).post("search_cases")).status).toBe(401);
    const moved = await client.refresh(tokens, { resource: lead.connectorUrl });
    expect(moved.error).toBe("invalid_target");
  });

  it.each(["access_token", "refresh_token"])("ends a grant by its %s", async (kind) => {
    const { tenant, client, visitor, status } = await setUp();
    const tokens = await client.connect(visitor);
    const { client_id } = client.fields;
    await postForm(`${tenant.url}/oauth/revoke`, { token: tokens[kind], client_id });
    expect(await status(tokens)).toBe(401);
    expect((await client.refresh(tokens)).error).toBe("invalid_grant");
  });

  it.each(["access_token", "refresh_token"])(
    "lets only its own client revoke a %s",
    async (kind) => {
      const { tenant, client, visitor, status } = await setUp({
        token_endpoint_auth_method: "client_secret_post",
      });
      const tokens = await client.connect(visitor);
      const revoke = (fields) =>
        postForm(`${tenant.url}/oauth/revoke`, { token: tokens[kind], ...fields });
      const { client_id, client_secret } = client.fields;
      expect((await revoke({})).error).toBe("invalid_request");
      expect((await revoke({ client_id, client_secret: "no" })).error).toBe("invalid_client");
      const other = await registerClient(tenant.url, publicClient);
      expect((await revoke({ client_id: other.client_id })).error).toBe("invalid_grant");
      expect(await revoke({ client_id, client_secret, token: "a.b.c" })).toEqual({});
      expect(await status(tokens)).toBe(200);
      expect(await revoke({ client_id, client_secret })).toEqual({});
      expect(await status(tokens)).toBe(401);
    },
  );

  it("refuses a scope that is given twice", async () => {
    const { client, visitor } = await setUp(
      { redirect_uris: [local] },
      { redirect_uri: local, scope: "read" },
    );
    const twice = `${client.authorizationUrl()}&scope=draft`;
    expect(errorOf(await openConsent(visitor, twice))).toBe("invalid_request");
  });

  it.each(
    [
      ["register", "application/json", "{", "invalid_client_metadata", "JSON"],
      [
        "register",
        "application/json",
        " ".repeat(50_001),
        "invalid_client_metadata",
        "50000 bytes",
      ],
      ["token", "text/plain", "x", "invalid_request", "x-www-form-urlencoded"],
      ["revoke", "text/plain", "x", "invalid_request", "x-www-form-urlencoded"],
    ].map(([path, type, body, error, remedy]) => ({ path, type, body, error, remedy })),
  )(
    "answers an unreadable body at $path with an OAuth error",
    async ({ path, type, body, error, remedy }) => {
      const request = { method: "POST", headers: { "content-type": type }, body };
      const response = await fetch(`${(await newTenant()).url}/oauth/${path}`, request);
      expect(response.status).toBe(400);
      expect(await response.json()).toEqual({
        error,
        error_description: expect.stringContaining(remedy),
      });
    },
  );

  it("refreshes for as long as the person chose, and no longer", async () => {
    const { tenant, client, visitor } = await setUp();
    const decision = { verdict: "allow", scopes: ["read"], expiresInDays: 1 };
    const first = await client.connect(visitor, decision);
    tenant.clock.advance(23 * 3_600_000);
    const second = await client.refresh(first);
    expect(second.error).toBeUndefined();
    tenant.clock.advance(3_600_000);
    expect((await client.refresh(second)).error).toBe("invalid_grant");
  });

  it("answers any malformed field with a refusal, never a failure", async () => {
    const { tenant, client, visitor } = await setUp();
    const fields = ["client_id", "redirect_uri", "resource", "scope", "state", "code", "token"];
    const odd = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.constantFrom("\0", "%", "__proto__", "a.b.c", "http://", `${tenant.url}/mcp/%00/x`),
    );
    const grantType = fc.constantFrom("authorization_code", "refresh_token");
    const property = fc.asyncProperty(
      fc.constantFrom(...fields, "refresh_token", "code_challenge"),
      odd,
      grantType,
      async (name, value, grant_type) => {
        const body = new URLSearchParams({ client_id: client.fields.client_id, grant_type });
        body.set(name, value);
        const described = {
          ...publicClient,
          client_name: value,
          redirect_uris: [redirect_uri, value],
        };
        const answers = await Promise.all([
          visitor.fetch(client.authorizationUrl({ [name]: value })),
          visitor.fetch("/oauth/token", { method: "POST", body }),
          visitor.fetch("/oauth/revoke", { method: "POST", body }),
          visitor.post("/oauth/register", described),
          visitor.post(`/auth/${tenant.org.key}/link`, { code: value }),
        ]);
        for (const { status, headers } of answers) {
          expect(status).toBeLessThan(500);
          expect(headers.get("location") ?? "").not.toContain("server_error");
        }
        const { error_description: why } = await answers[1].json();
        expect(why).toMatch(/^[ !#-[\]-~]+$/);
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 40 });
  });

  it("stores no token or client secret that could be read back", async () => {
    const { tenant, client, visitor } = await setUp({
      token_endpoint_auth_method: "client_secret_post",
    });
    const { refresh_token } = await client.connect(visitor);
    const stored = JSON.stringify(await tenant.gateway.database.system.select().from(oauthRecords));
    expect(stored).toContain("RefreshToken");
    expect(stored).not.toContain(refresh_token);
    expect(stored).not.toContain(client.fields.client_secret);
  });

  it.skipIf(!usesPostgres)("lets another process take any step", async () => {
    const { tenant, client, visitor, status } = await setUp();
    const { PORT: _port, ...stores } = tenant.gateway.env;
    const replica = await startTestGateway({ ...stores, PROCTOR_URL: tenant.url });
    replica.clock.advance(tenant.clock.now().getTime() - Date.now());
    try {
      const there = new Visitor(replica.url);
      const consent = await openConsent(visitor, client.authorizationUrl());
      for (const [name, value] of visitor.cookies) there.cookies.set(name, value);
      const first = await client.exchange(await answerConsent(there, consent));
      const second = await new OAuthClient(replica.url, client.fields).refresh(first);
      expect(await status(second)).toBe(200);
    } finally {
      await replica.close();
    }
  });
});
