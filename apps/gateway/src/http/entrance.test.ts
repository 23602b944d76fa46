import { request } from "node:http";
import { newTenant, startTestGateway } from "@proctor/testkit";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { MAX_BODY_BYTES } from "./bodies.ts";
import { Turns } from "./turns.ts";

let strict;
beforeAll(async () => {
  const settings = { PROCTOR_RATE_LIMIT: "10", PROCTOR_URL: "https://proctor.example.com" };
  strict = await startTestGateway(settings);
});
afterAll(() => strict.close());

/** `fetch` does not let a caller choose the Host header. */
const statusWith = (url, headers) =>
  new Promise((resolve, reject) =>
    request(url, { method: url.endsWith("z") ? "GET" : "POST", headers }, (response) =>
      resolve(response.resume().statusCode),
    )
      .on("error", reject)
      .end(),
  );

test("a request with no token is told where the resource metadata is", async () => {
  const { connectorUrl } = (await newTenant()).lead;
  const response = await fetch(connectorUrl, { method: "POST" });

  expect(response.status).toBe(401);
  const [, metadataUrl] = /resource_metadata="([^"]+)"/.exec(
    response.headers.get("www-authenticate"),
  );
  expect(await (await fetch(metadataUrl)).json()).toMatchObject({ resource: connectorUrl });
});

test("another host name or origin is refused, but probes answer under any name", async () => {
  const { url, lead } = await newTenant();

  expect(await statusWith(lead.connectorUrl, { origin: url })).toBe(401);
  expect(await statusWith(lead.connectorUrl, { host: "rebound.example.com" })).toBe(403);
  expect(await statusWith(lead.connectorUrl, { origin: "https://other.example.com" })).toBe(403);
  expect(await statusWith(lead.connectorUrl, { origin: "null" })).toBe(403);
  expect(await statusWith(`${url}/readyz`, { host: "pod-7" })).toBe(200);
});

test.each([
  ["broken JSON", "application/json", "{", "invalid_input"],
  [
    "bytes that are not UTF-8",
    "application/json",
    Buffer.from('{"query":"caf\xe9"}', "latin1"),
    "invalid_input",
  ],
  ["a form", "application/x-www-form-urlencoded", "query=a", "invalid_input"],
  ["a list", "application/json", "[]", "invalid_input"],
  ["too many bytes", "application/json", " ".repeat(MAX_BODY_BYTES + 1), "too_large"],
])("a body of %s gets problem JSON and an audit event", async (_name, type, body, code) => {
  const { url, org, lead } = await newTenant();
  const headers = { authorization: `Bearer ${lead.token}`, "content-type": type };

  const response = await fetch(`${url}/api/v1/${org.key}/web/search_cases`, {
    method: "POST",
    headers,
    body,
  });

  expect(response.headers.get("content-type")).toContain("application/problem+json");
  expect(await response.json()).toMatchObject({ code, status: response.status });
  expect((await lead.call("search_audit", { tool: "search_cases" })).events).toMatchObject([
    { code },
  ]);
});

test("a flood is limited for its own grant only", async () => {
  const tenant = await newTenant(strict);
  const agent = await tenant.agent();

  const responses = await Promise.all(Array.from({ length: 15 }, () => agent.post("list_runs")));

  const limited = responses.filter(({ status }) => status === 429);
  expect(limited).toHaveLength(5);
  expect(Number(limited[0].headers.get("retry-after"))).toBeGreaterThan(0);
  const { events } = await tenant.lead.call("search_audit", { outcome: "refused" });
  expect(events.map(({ code }) => code)).toEqual(Array(5).fill("rate_limited"));
});

test("each call of a batch counts against the rate limit, and is audited when it is turned away", async () => {
  const tenant = await newTenant(strict);
  const [busy, revoked] = [await tenant.agent({ scopes: ["ci"] }), await tenant.agent()];
  await tenant.lead.call("revoke_token", { id: revoked.id });
  const sendBatch = async ({ connectorUrl, token }, length) => {
    const batch = Array.from({ length }, (_, id) => {
      return { jsonrpc: "2.0", id, method: "tools/call", params: { name: "report_ci_run" } };
    });
    const headers = {
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    };
    const body = JSON.stringify(batch);
    const response = await fetch(connectorUrl, { method: "POST", headers, body });
    await response.text();
    return response.status;
  };

  expect([await sendBatch(busy, 10), await sendBatch(busy, 1)]).toEqual([200, 429]);
  expect(await sendBatch(revoked, 3)).toBe(401);
  expect((await tenant.lead.call("search_audit", { grant: revoked.id })).events).toHaveLength(3);
});

test("behind TLS, a page served under the same name without it is another site", async () => {
  const url = `${strict.url}/api/v1/acme/remove_sign_on`;
  const host = "proctor.example.com";

  expect(await statusWith(url, { host, origin: `https://${host}` })).toBe(401);
  expect(await statusWith(url, { host, origin: `http://${host}` })).toBe(403);
});

test("a call costs one read however it comes, and none when the rate limit turns it away", async () => {
  const tenant = await newTenant(strict);
  const agent = await tenant.agent();
  const { session } = await agent.call("get_project");
  const message = (id) => ({
    jsonrpc: "2.0",
    id,
    method: "tools/call",
    params: { name: "list_runs" },
  });
  const batch = await fetch(`${tenant.url}${new URL(agent.connectorUrl).pathname}`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${agent.token}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: JSON.stringify([message(1), message(2)]),
  });
  await batch.text();
  await agent.call("use_tool", { name: "list_runs" });
  await agent.refusal("get_case", { key: 1 });

  const flood = await Promise.all(Array.from({ length: 20 }, () => agent.post("list_runs")));

  expect(flood.filter(({ ok }) => ok)).toHaveLength(5);
  const { sessions } = await tenant.lead.call("list_sessions");
  expect(sessions).toMatchObject([{ id: session.id, spent: { reads: 10 } }]);
});

test("beside another org, a batch waits for one turn and not for one a message", async () => {
  const [tenant, neighbour] = [await newTenant(), await newTenant()];
  const agent = await tenant.agent();
  for (const actor of [agent, neighbour.lead, neighbour.lead]) await actor.call("list_runs");
  const take = vi.spyOn(Turns.prototype, "take");
  onTestFinished(() => take.mockRestore());

  const response = await fetch(agent.connectorUrl, {
    method: "POST",
    headers: {
      authorization: `Bearer ${agent.token}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: JSON.stringify(
      Array.from({ length: 50 }, (_, id) => ({ jsonrpc: "2.0", id, method: "ping" })),
    ),
  });

  expect((await response.text()).match(/"result"/g)).toHaveLength(50);
  expect(take).toHaveBeenCalledOnce();
});

test("the API names a missing scope in its challenge, and no other refusal has one", async () => {
  const reader = await (await newTenant()).agent({ scopes: ["read"] });
  const challengeTo = async (tool) => (await reader.post(tool)).headers.get("www-authenticate");
  expect(await challengeTo("draft_case")).toBe('Bearer error="insufficient_scope", scope="draft"');
  expect(await challengeTo("set_policy")).toBeNull();
});
