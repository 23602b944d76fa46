import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { newTenant } from "@proctor/testkit";
import { beforeAll, expect, test } from "vitest";
import { authInfoFor, serverInfo, serverOptions, withHandlers } from "./server.ts";

const VERSION = "io.modelcontextprotocol/protocolVersion";
const envelope = {
  [VERSION]: "2026-07-28",
  "io.modelcontextprotocol/clientInfo": { name: "probe", version: "1" },
  "io.modelcontextprotocol/clientCapabilities": {},
};
const call = (params, id = 7) => ({ jsonrpc: "2.0", id, method: "tools/call", params });
const legacy = (body, headers) => [{ "mcp-protocol-version": "2025-11-25", ...headers }, body];
const modern = (params, headers, _meta = envelope) => [
  {
    "mcp-protocol-version": "2026-07-28",
    "mcp-method": "tools/call",
    "mcp-name": params.name,
    ...headers,
  },
  call({ ...params, _meta }),
];
const list = { name: "list_runs", arguments: {} };

const requests = {
  "2025 call": legacy(call(list)),
  "2025 call with a text id": legacy(call(list, "a")),
  "2025 call with no version header": legacy(call(list), { "mcp-protocol-version": undefined }),
  "2025 call with no arguments": legacy(call({ name: "list_runs" })),
  "2025 refusal": legacy(call({ name: "get_case", arguments: { key: 1 } })),
  "2025 arguments of the wrong type": legacy(call({ name: "get_case", arguments: "TC-1" })),
  "2025 call with no name": legacy(call({})),
  "2025 unknown version": legacy(call(list), { "mcp-protocol-version": "2020-01-01" }),
  "2026 header on a 2025 call": legacy(call(list), { "mcp-protocol-version": "2026-07-28" }),
  "2025 narrow accept": legacy(call(list), { accept: "application/json" }),
  "2025 notification": legacy({ ...call(list), id: undefined }),
  "2025 arguments that are null": legacy(call({ name: "list_runs", arguments: null })),
  "2025 call with a malformed _meta": legacy(call({ ...list, _meta: "x" })),
  "2025 call with a malformed task": legacy(call({ ...list, task: 1 })),
  "2025 call with a null id": legacy(call(list, null)),
  "2025 call with a fractional id": legacy(call(list, 1.5)),
  "2025 call with an id past the safe integers": legacy(call(list, 2 ** 60)),
  "2025 call with a member too many": legacy({ ...call(list), result: {} }),
  "2025 call with a _meta that is null": legacy(call({ ...list, _meta: null })),
  "2025 call with a _meta of its own": legacy(call({ ...list, _meta: { threadId: [] } })),
  "2025 call with a malformed progress token": legacy(
    call({ ...list, _meta: { progressToken: {} } }),
  ),
  "2025 call with a malformed related task": legacy(
    call({ ...list, _meta: { "io.modelcontextprotocol/related-task": 1 } }),
  ),
  "2025 header on a 2026 envelope": legacy(call({ ...list, _meta: envelope })),
  "not JSON-RPC": legacy({ ...call(list), jsonrpc: "1.0" }),
  "2026 call": modern(list),
  "2026 refusal": modern({ name: "no_such_tool" }),
  "2026 arguments of the wrong type": modern({ name: "get_case", arguments: [] }),
  "2026 wrong name header": modern(list, { "mcp-name": "get_case" }),
  "2026 encoded name header": modern(list, { "mcp-name": `=?base64?${btoa("list_runs")}?=` }),
  "2026 wrong method header": modern(list, { "mcp-method": "tools/list" }),
  "2026 no method header": modern(list, { "mcp-method": undefined }),
  "2026 no version header": modern(list, { "mcp-protocol-version": undefined }),
  "2026 no envelope": modern(list, {}, {}),
  "2026 partial envelope": modern(list, {}, { [VERSION]: "2026-07-28" }),
  "2026 malformed capabilities": modern(
    list,
    {},
    { ...envelope, "io.modelcontextprotocol/clientCapabilities": 1 },
  ),
  "2026 malformed client": modern(
    list,
    {},
    { ...envelope, "io.modelcontextprotocol/clientInfo": { name: 1 } },
  ),
  "2026 call with a trace of the wrong type": modern(list, {}, { ...envelope, traceparent: 1 }),
  "2026 call with a request state": modern({ ...list, requestState: "x" }),
  "a later revision": modern(
    list,
    { "mcp-protocol-version": "2031-01-01" },
    { ...envelope, [VERSION]: "2031-01-01" },
  ),
};

let tenant, agent;
beforeAll(async () => {
  tenant = await newTenant();
  agent = await tenant.agent();
});

function requestFor(actor, [headers, body]) {
  const all = {
    authorization: `Bearer ${actor.token}`,
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    ...headers,
  };
  return new Request(actor.connectorUrl, {
    method: "POST",
    headers: Object.entries(all).filter(([, value]) => value !== undefined),
    body: JSON.stringify(body),
  });
}

/** A 2025 answer may come as JSON or as one event. */
async function answerOf(response) {
  const text = await response.text();
  return {
    status: response.status,
    body: text && JSON.parse(/^data: (.*)$/m.exec(text)?.[1] ?? text),
  };
}

test.each(Object.entries(requests))(
  "%s is answered as the SDK's own handler answers it",
  async (_name, request) => {
    const { gateway, org } = tenant;
    const principal = await gateway.authenticator.authenticate(agent.token, {
      org: org.key,
      project: "web",
      isConnector: true,
    });
    const exchange = {
      caller: { ...principal, face: "mcp", ip: "127.0.0.1" },
      guarded: 0,
    };
    const sdk = createMcpHandler(() =>
      withHandlers(new Server(serverInfo, serverOptions), gateway),
    );

    const expected = await answerOf(
      await sdk.fetch(requestFor(agent, request), { authInfo: authInfoFor(exchange) }),
    );

    expect(await answerOf(await fetch(requestFor(agent, request)))).toEqual(expected);
  },
);

test("callers that use the same request id get their own answers, and cannot cancel each other", async () => {
  const tenants = [await newTenant(), await newTenant()];
  const agents = await Promise.all(tenants.map((one) => one.agent()));
  const sessions = await Promise.all(
    agents.map(async (one) => (await one.call("get_project")).session.id),
  );
  const cancel = legacy({
    jsonrpc: "2.0",
    method: "notifications/cancelled",
    params: { requestId: 1 },
  });

  const answers = await Promise.all(
    Array.from({ length: 20 }, async (_, index) => {
      const asked = fetch(requestFor(agents[index % 2], legacy(call({ name: "get_project" }, 1))));
      await fetch(requestFor(agent, cancel));
      return (await answerOf(await asked)).body;
    }),
  );

  expect(answers.map(({ id, result }) => [id, result.structuredContent.session.id])).toEqual(
    answers.map((_, index) => [1, sessions[index % 2]]),
  );
});

test("a call that breaks the protocol is audited too", async () => {
  const own = await tenant.agent();
  await answerOf(await fetch(requestFor(own, requests["2026 wrong name header"])));
  const unreadable = new Request(requestFor(own, legacy({})), { method: "POST", body: "{" });
  expect(await answerOf(await fetch(unreadable))).toMatchObject({
    status: 400,
    body: { error: { code: -32700 } },
  });

  const { events } = await tenant.lead.call("search_audit", { grant: own.id });
  expect(events.map(({ tool, code }) => [tool, code])).toEqual([
    ["unreadable", "invalid_input"],
    ["list_runs", "invalid_input"],
  ]);
});

test.each([
  ["its envelope", call({ ...list, _meta: { "io.modelcontextprotocol/later": "DEEP" } }), 200],
  ["its id", call(list, "DEEP"), 400],
])("a call with deep nesting in %s is answered and audited", async (_name, message, status) => {
  const own = await tenant.agent();
  const body = JSON.stringify(message).replace('"DEEP"', "[".repeat(1e5) + "]".repeat(1e5));
  const request = new Request(requestFor(own, legacy({})), { method: "POST", body });

  expect(await answerOf(await fetch(request))).toMatchObject({ status });
  const { events } = await tenant.lead.call("search_audit", { grant: own.id });
  expect(events).toMatchObject([{ tool: "list_runs" }]);
});
