import { randomUUID } from "node:crypto";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { newTenant, serveLoopback } from "@proctor/testkit";
import { gate, withUpstream } from "@proctor/testkit/upstream";
import { expect, onTestFinished, test } from "vitest";

function eventStore() {
  const events = [];
  return {
    storeEvent: async (stream, message) => String(events.push({ stream, message })),
    async replayEventsAfter(id, { send }) {
      const { stream } = events[id - 1];
      for (const [index, event] of events.entries())
        if (index >= id && event.stream === stream) await send(String(index + 1), event.message);
      return stream;
    },
  };
}

test("a write whose stream the official server closes runs once, and its answer is collected", async () => {
  const { lead, agent, gateway } = await newTenant();
  const transports = new Map();
  const [resumed, released] = [gate(), gate()];
  let runs = 0;
  const server = await serveLoopback(async (request, response) => {
    let transport = transports.get(request.headers["mcp-session-id"]);
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => transports.set(id, transport),
        eventStore: eventStore(),
        retryInterval: 10,
      });
      const mcp = new McpServer({ name: "polling", version: "1" });
      mcp.registerTool("build", {}, async ({ closeSSEStream }) => {
        runs += 1;
        closeSSEStream();
        await resumed.opened;
        return { content: [{ type: "text", text: "built" }] };
      });
      await mcp.connect(transport);
    }
    if (request.headers["last-event-id"]) resumed.open(response.on("close", released.open));
    await transport.handleRequest(request, response);
  }, gateway);
  onTestFinished(server.close);
  await lead.call("add_upstream", { name: "up", url: server.url });
  const tools = [{ name: "build", tier: "contained" }];
  await lead.call("approve_upstream_tools", { upstream: "up", tools });
  const { content } = await (await agent({ scopes: ["upstream:up"] })).call("up_build");
  expect([content[0].text, runs]).toEqual(["built", 1]);
  await released.opened;
});

/** A tool whose connection drops after one event. `onResume` answers the request for the rest. */
async function dropping(tier, onResume) {
  const cancellation = gate();
  function run({ response, cancelled }) {
    response.write("id: e1\ndata:\n\n", () => response.destroy());
    return cancelled.then(cancellation.open);
  }
  const tenant = await withUpstream({ work: { run } }, { work: tier });
  tenant.server.hooks.intercept = ({ headers }, response) =>
    headers["last-event-id"] === "e1" && (onResume(response, tenant.server), true);
  return { ...tenant, cancellation };
}

const startStream = (response) => response.writeHead(200, { "content-type": "text/event-stream" });

test("an answer is collected after its connection drops", async () => {
  const { agent, server } = await dropping("contained", (response, { calls }) => {
    const reply = { id: calls[0].id, result: { content: [{ type: "text", text: "done" }] } };
    startStream(response).end(`data: ${JSON.stringify(reply)}\n\n`);
  });
  expect((await agent.call("up_work")).content[0].text).toBe("done");
  expect(server.calls).toHaveLength(1);
});

test("a write whose answer cannot be collected is unknown, even if the session is gone", async () => {
  const { agent, server } = await dropping("contained", (response) =>
    response.writeHead(404).end(),
  );
  expect((await agent.refusal("up_work")).outcome).toBe("unknown");
  expect(server.calls).toHaveLength(1);
});

test("a call that is cancelled on a resumed stream is cancelled at the upstream", async () => {
  const cancel = new AbortController();
  const { mcp, cancellation } = await dropping("read", (response) => {
    startStream(response).flushHeaders();
    cancel.abort();
  });
  await expect(
    mcp.client.callTool({ name: "up_work" }, { signal: cancel.signal }),
  ).rejects.toThrow();
  await cancellation.opened;
});

test("a change is heard after the server has closed the listening stream", async () => {
  const tools = { look: { run: () => "seen" } };
  const { agent, lead, server } = await withUpstream(tools, { look: "read" });
  await agent.call("up_look");
  const [[session, first]] = server.sessions;
  first.end();
  await expect.poll(() => server.sessions.get(session) !== first, { timeout: 5_000 }).toBe(true);
  tools.look.description = "Changed";
  server.announceNewTools();
  const changed = async () => (await lead.call("list_upstreams")).upstreams[0].tools.changed;
  await expect.poll(changed, { timeout: 5_000 }).toBe(1);
});
