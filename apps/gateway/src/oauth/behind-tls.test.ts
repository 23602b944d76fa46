import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request as forward } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import {
  connectMcp,
  freePort,
  OAuthClient,
  openConsent,
  runProctor,
  scratchFolder,
  serveProcess,
  throwawayStores,
  Visitor,
} from "@proctor/testkit";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { beforeAll, describe, expect, it } from "vitest";

const folder = scratchFolder();
const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1";
const subject = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem";
const made = spawnSync("openssl", `${request} ${subject}`.split(" "), { cwd: folder });

// A process of its own, since Node reads the certificates that it trusts only as it starts.
describe.skipIf(made.error)("behind a TLS proxy", () => {
  const documents = new Map();
  let gateway, publicUrl, vendor, unlisted, visitor, signedIn, resource;

  async function serveTls(handler) {
    const [key, cert] = ["key.pem", "cert.pem"].map((name) => readFileSync(join(folder, name)));
    const server = createServer({ key, cert }, handler).listen(0, "127.0.0.1");
    await once(server, "listening");
    const served = { server, host: `127.0.0.1:${server.address().port}`, connections: 0 };
    server.on("connection", () => served.connections++);
    return served;
  }

  beforeAll(async () => {
    const port = await freePort();
    // Like a proxy left at its defaults, it replaces Host and says nothing of the scheme.
    const proxy = await serveTls((incoming, outgoing) => {
      const { url: path, method } = incoming;
      const headers = { ...incoming.headers, host: `127.0.0.1:${port}` };
      const relay = (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
      incoming.pipe(forward({ host: "127.0.0.1", port, path, method, headers }, relay));
    });
    const publish = ({ url }, response) => response.end(JSON.stringify(documents.get(url)));
    [vendor, unlisted] = [await serveTls(publish), await serveTls(publish)];
    publicUrl = `https://${proxy.host}`;
    resource = `${publicUrl}/mcp/acme/web`;
    const env = {
      ...(await throwawayStores()),
      PORT: String(port),
      PROCTOR_URL: publicUrl,
      PROCTOR_OUTBOUND_ALLOW: vendor.host,
      NODE_EXTRA_CA_CERTS: join(folder, "cert.pem"),
    };
    await runProctor(["init", "--org", "acme", "--email", "a@example.com"], env);
    const link = await runProctor(["sign-in-link", "--email", "a@example.com"], env);
    gateway = await serveProcess(env);
    const dispatcher = getGlobalDispatcher();
    setGlobalDispatcher(new Agent({ connect: { ca: readFileSync(env.NODE_EXTRA_CA_CERTS) } }));
    visitor = new Visitor(publicUrl);
    signedIn = await visitor.useLink(link.json().signInUrl);
    await visitor.post("/api/v1/acme/create_project", { key: "web", name: "Web" });
    return async () => {
      setGlobalDispatcher(dispatcher);
      for (const { server } of [proxy, vendor, unlisted]) server.close().closeAllConnections();
      await gateway.stop();
    };
  });

  function publishedClient(path, document, redirect_uri, { host } = vendor) {
    const client_id = `https://${host}${path}`;
    documents.set(path, {
      client_id,
      client_name: "App",
      redirect_uris: [redirect_uri],
      ...document,
    });
    return new OAuthClient(publicUrl, { client_id, redirect_uri, resource });
  }

  it("names the public address everywhere, and keeps cookies to HTTPS", async () => {
    const challenge = (await fetch(resource, { method: "POST" })).headers.get("www-authenticate");
    const described = await (await fetch(/resource_metadata="(.+)"/.exec(challenge)[1])).json();
    expect(described).toMatchObject({ resource, authorization_servers: [publicUrl] });
    const server = await fetch(`${publicUrl}/.well-known/oauth-authorization-server`);
    expect(await server.json()).toMatchObject({ issuer: publicUrl });
    expect(signedIn.headers.get("set-cookie")).toMatch(/^__Host-proctor_acme=.*Secure/);

    const client = publishedClient("/plain.json", {}, "https://app.example.com/cb");
    const { headers } = await visitor.fetch(client.authorizationUrl());
    expect(headers.getSetCookie().map((line) => /; secure/i.test(line))).not.toContain(false);
    const inside = client.authorizationUrl({ resource: `${gateway.url}/mcp/acme/web` });
    await expect(openConsent(visitor, inside)).rejects.toThrow("invalid_target");
  });

  it.each([
    [
      "ChatGPT",
      {
        token_endpoint_auth_method: "private_key_jwt",
        token_endpoint_auth_methods_supported: ["none", "private_key_jwt"],
        jwks_uri: "https://app.example.com/jwks.json",
      },
      "https://app.example.com/connector/oauth",
    ],
    [
      "claude.ai",
      { grant_types: ["authorization_code", "urn:ietf:params:oauth:grant-type:jwt-bearer"] },
      "https://app.example.com/api/mcp/auth_callback",
    ],
    [
      "Claude Code",
      { redirect_uris: ["http://localhost/callback"] },
      "http://localhost:5123/callback",
    ],
  ])("connects a client whose metadata document is like %s's", async (name, document, redirect) => {
    const path = `/${name.replace(" ", "-")}.json`;
    const client = publishedClient(path, { client_name: name, ...document }, redirect);
    const consent = await openConsent(visitor, client.authorizationUrl());
    const { body } = await visitor.post(`${consent}/describe`);
    expect(body.client).toEqual({ name, publisher: vendor.host });

    const { access_token } = await client.refresh(await client.connect(visitor));
    const claims = JSON.parse(Buffer.from(access_token.split(".")[1], "base64url"));
    expect(claims).toMatchObject({ iss: publicUrl, aud: resource });
    const mcp = await connectMcp(resource, access_token, "2026");
    expect(await mcp.call("search_cases")).toMatchObject({ cases: [] });
    expect(gateway.output()).not.toContain("oidc-provider");
  });

  it.each([
    ["client_name", undefined],
    ["client_secret", "known to all"],
    ["client_secret_expires_at", 0],
  ])("refuses a document whose %s is %s, and does not remember it", async (field, value) => {
    const publish = (document) =>
      publishedClient(`/${field}.json`, document, "https://a.example.com/cb").authorizationUrl();
    await expect(openConsent(visitor, publish({ [field]: value }))).rejects.toThrow(field);
    expect(await openConsent(visitor, publish({}))).toContain("/consent/");
  });

  it("refuses a document that names another client, and fetches none from a private port", async () => {
    const redirect = "https://app.example.com/cb";
    const borrowed = publishedClient("/a.json", { client_id: "https://example.com/a" }, redirect);
    await expect(openConsent(visitor, borrowed.authorizationUrl())).rejects.toThrow("not match");
    const hidden = publishedClient("/b.json", {}, redirect, unlisted);
    await expect(openConsent(visitor, hidden.authorizationUrl())).rejects.toThrow("fetch failed");
    expect(unlisted.connections).toBe(0);
  });
});
