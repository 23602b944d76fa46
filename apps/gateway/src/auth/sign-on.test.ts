import { orgs } from "@proctor/db/identity";
import { newTenant, serveLoopback, signInLinkFor, Visitor } from "@proctor/testkit";
import { exportJWK, generateKeyPair } from "jose";
import { Provider } from "oidc-provider/lib/provider.js";
import { describe, expect, it, onTestFinished, vi } from "vitest";

const client = { clientId: "proctor", clientSecret: "the client's secret" };
const { privateKey } = await generateKeyPair("RS256", { extractable: true });
const signingKey = await exportJWK(privateKey);

/** A real OpenID provider, at which whoever `signOn` names is signed in at once. */
async function withProvider(settings = {}) {
  const tenant = await newTenant();
  let account;
  const replaced = new Map();
  const server = await serveLoopback(async (request, response) => {
    if (replaced.has(request.url)) {
      response.setHeader("content-type", "application/json");
      return response.end(JSON.stringify(replaced.get(request.url)));
    }
    if (!request.url.startsWith("/interaction/")) return provider.callback()(request, response);
    const grant = new provider.Grant({ accountId: account.sub, clientId: client.clientId });
    grant.addOIDCScope("openid email profile");
    const result = { login: { accountId: account.sub }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  }, tenant.gateway);
  onTestFinished(server.close);

  const configured = { issuer: server.url, ...client, ...settings };
  const { redirectUri } = await tenant.lead.call("set_sign_on", configured);
  // It warns, each time, that it keeps its state in memory.
  const warning = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warning.mockRestore());
  const provider = new Provider(server.url, {
    clients: [
      { client_id: "proctor", client_secret: client.clientSecret, redirect_uris: [redirectUri] },
    ],
    claims: { email: ["email", "email_verified"], profile: ["name"] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_context, accountId) => ({ accountId, claims: () => account }),
    jwks: { keys: [signingKey] },
    ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 },
  });

  async function follow(visitor, start, until) {
    let address = new URL(start, tenant.url);
    while (!until.test(address.pathname)) {
      address = new URL((await visitor.fetch(address.href)).headers.get("location"), address);
    }
    return address;
  }

  const toCallback = (visitor, claims, next = "") => {
    account = { sub: claims.email, email_verified: true, ...claims };
    return follow(visitor, `/auth/${tenant.org.key}/sign-on?next=${next}`, /callback$|sign-in$/);
  };

  async function signOn(claims, next) {
    const visitor = new Visitor(tenant.url);
    const page = await follow(visitor, await toCallback(visitor, claims, next), /^\/org-/);
    const call = (name, input) => visitor.post(`/api/v1/${tenant.org.key}/${name}`, input);
    const problem = page.searchParams.get("problem");
    return { visitor, page, problem, call, me: (await call("get_me")).body };
  }
  return { tenant, server, configured, replaced, signOn, toCallback };
}

const admin = { email: "admin@example.com" };

describe("single sign-on", () => {
  it("signs a member in, and returns them only to a page of the org", async () => {
    const { tenant, signOn } = await withProvider();
    const home = `/${tenant.org.key}`;
    const { me, page } = await signOn(
      { email: "Admin@Example.com", name: "Lead" },
      `${home}/audit`,
    );
    expect(me).toMatchObject({ ...admin, name: "Lead", role: "admin" });
    expect(page.href).toBe(`${tenant.url}${home}/audit`);
    const away = await signOn({ email: "Admin@Example.com" }, `//example.com${home}/audit`);
    expect(away.page.href).toBe(`${tenant.url}${home}`);
  });

  it("refuses strangers and unverified addresses, and audits why", async () => {
    const { tenant, signOn, configured } = await withProvider();
    expect((await signOn({ email: "other@example.com" })).problem).toBe("not_member");
    expect((await signOn({ ...admin, email_verified: undefined })).problem).toBe("unverified");
    const { events } = await tenant.lead.call("search_audit", { tool: "sign_in" });
    expect(events.map((event) => event.arguments.problem)).toEqual(["unverified", "not_member"]);

    await tenant.lead.call("set_sign_on", { ...configured, trustAddresses: true });
    expect((await signOn({ ...admin, email_verified: false })).problem).toBe("unverified");
    expect((await signOn({ ...admin, email_verified: undefined })).me).toMatchObject(admin);
  });

  it("checks the ID token's signature where no TLS vouches for it", async () => {
    const { signOn, replaced } = await withProvider();
    replaced.set("/jwks", { keys: [await exportJWK((await generateKeyPair("RS256")).publicKey)] });
    expect((await signOn(admin)).problem).toBe("provider");
  });

  it("follows the person, not the address, after the first time", async () => {
    const { signOn } = await withProvider();
    await signOn({ ...admin, sub: "1" });
    expect((await signOn({ ...admin, sub: "2" })).problem).toBe("taken");
    expect((await signOn({ email: "renamed@example.com", sub: "1" })).me).toMatchObject(admin);
  });

  it("lets a domain's people join, but not one who was removed", async () => {
    const { tenant, signOn } = await withProvider({ joinDomains: ["example.org"] });
    const newcomer = { email: "tester@example.org" };
    expect((await signOn(newcomer)).me).toMatchObject({ ...newcomer, role: "member" });
    expect((await signOn({ email: "a@not-example.org" })).problem).toBe("not_member");
    await tenant.lead.call("remove_member", newcomer);
    expect((await signOn(newcomer)).problem).toBe("not_member");
  });

  it("voids the invitation link, which the admin has seen", async () => {
    const { tenant, signOn } = await withProvider();
    const invitee = { email: "tester@example.com" };
    const { members } = await tenant.lead.call("invite_members", { members: [invitee] });
    expect((await signOn(invitee)).me).toMatchObject(invitee);
    expect((await new Visitor(tenant.url).useLink(members[0].signInUrl)).status).toBe(403);
  });

  it("gives nothing in another org that has the same address", async () => {
    const [{ tenant, signOn }, other] = [await withProvider(), await newTenant()];
    const { visitor, me } = await signOn(admin);
    expect(me.id).toBe(tenant.lead.person.id);
    const token = visitor.cookies.get(`proctor_${tenant.org.key}`);
    visitor.cookies.set(`proctor_${other.org.key}`, token);
    expect((await visitor.post(`/api/v1/${other.org.key}/get_me`)).status).toBe(401);
  });

  it("takes the provider's answer only in the browser that asked", async () => {
    const { tenant, toCallback } = await withProvider();
    const [asker, other] = [new Visitor(tenant.url), new Visitor(tenant.url)];
    const callback = await toCallback(asker, admin);
    const arrive = async () => (await other.fetch(callback.href)).headers.get("location");
    expect(await arrive()).toContain("problem=expired");
    await toCallback(other, admin);
    expect(await arrive()).toContain("problem=provider");
    expect(other.cookies.has(`proctor_${tenant.org.key}`)).toBe(false);
  });

  it("can be required once it is tried, which leaves only an admin's link", async () => {
    const { tenant, signOn, configured } = await withProvider();
    const required = { ...configured, required: true };
    expect((await tenant.lead.refusal("set_sign_on", required)).message).toContain("untried");
    expect((await (await signOn(admin)).call("set_sign_on", required)).status).toBe(200);

    const visitor = new Visitor(tenant.url);
    const base = `/auth/${tenant.org.key}`;
    expect((await visitor.post(`${base}/methods`)).body).toEqual({ password: false, signOn: true });
    const typed = await visitor.post(`${base}/password`, { ...admin, password: "any" });
    expect(typed.body.detail).toContain("requires single sign-on");
    const memberLink = await signInLinkFor(tenant, await tenant.member("lead"));
    expect((await visitor.useLink(memberLink)).status).toBe(403);
    expect((await visitor.useLink(await signInLinkFor(tenant))).status).toBe(200);
  });

  it("keeps its secret from readers and from a new issuer, and reaches no private port", async () => {
    const { tenant, signOn } = await withProvider();
    const unlisted = await serveLoopback((_request, response) => response.end());
    onTestFinished(unlisted.close);
    const shown = JSON.stringify([
      await tenant.lead.call("get_sign_on"),
      await tenant.lead.call("search_audit"),
      await tenant.gateway.database.system.select().from(orgs),
    ]);
    expect(shown).not.toContain(client.clientSecret);

    const moved = { issuer: "https://sso.example.com", clientId: client.clientId };
    expect((await tenant.lead.refusal("set_sign_on", moved)).message).toContain("clientSecret");
    const inside = await tenant.lead.refusal("set_sign_on", { ...client, issuer: unlisted.url });
    expect(inside.code).toBe("invalid_input");
    expect(unlisted.connections()).toBe(0);

    await tenant.lead.call("remove_sign_on");
    expect((await signOn(admin)).problem).toBe("off");
  });
});
