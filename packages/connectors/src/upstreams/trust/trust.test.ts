import { importRecords } from "@proctor/testkit";
import { textFields, withUpstream } from "@proctor/testkit/upstream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isOnHosts, plainUrl } from "./hosts.ts";

const tool = (...fields) => ({ inputSchema: textFields(...fields), run: () => "done" });
const tools = { read: tool("id"), post: tool("text"), open: tool("url"), type: tool("text") };
const approvals = {
  read: "read",
  post: { tier: "contained", sendsOut: true },
  open: { tier: "minimal", sendsOut: { visits: "url" } },
  type: { tier: "minimal", sendsOut: "on_other_hosts" },
};

test("after an untrusted read, sending out needs approval for the rest of the session", async () => {
  const { agent, newAgent, lead, server, clock } = await withUpstream(tools, approvals);
  await agent.call("up_read", { id: "1" });
  const { approval, message } = await agent.refusal("up_post", { text: "the cases" });
  expect(message).toContain("untrusted content (up)");
  expect(server.calls).toHaveLength(1);
  expect((await lead.call("list_sessions")).sessions[0].untrusted).toEqual(["up"]);

  await lead.call("decide_approval", { id: approval, verdict: "approve" });
  await agent.call("up_post", { text: "the cases" });
  expect((await agent.refusal("up_post", { text: "more" })).code).toBe("approval_required");
  await (await newAgent()).call("up_post", { text: "more" });
  clock.advance(31 * 60_000);
  await agent.call("up_post", { text: "in a new session" });
});

// The scripted upstream only notes these addresses. Nothing visits them.
test("visiting a test host is not sending out, and typing on another host is", async () => {
  const { agent, lead } = await withUpstream(tools, approvals);
  await lead.call("set_trust", { testHosts: ["*.shop.test"] });
  for (const url of ["https://a.shop.test/", "about:blank", "http://b.shop.test:8080/?q=1"])
    await agent.call("up_open", { url });
  await agent.call("up_type", { text: "mug" });
  for (const url of ["javascript:void(0)", "other.test", "https://a.shop.test.other.test/"])
    expect((await agent.refusal("up_open", { url })).code).toBe("approval_required");

  const elsewhere = { url: "https://other.test/" };
  const { approval } = await agent.refusal("up_open", elsewhere);
  await lead.call("decide_approval", { id: approval, verdict: "approve" });
  await agent.call("up_open", elsewhere);
  expect((await agent.refusal("up_type", { text: "mug" })).message).toContain("up at other.test");
});

test("a trusted upstream marks nothing, and imported cases do unless a lead trusts them", async () => {
  const { agent, lead } = await withUpstream(tools, approvals, { untrusted: false });
  const steps = [{ action: "Open the cart", expected: 'The page shows "Cart"' }];
  await importRecords(lead, [{ title: "From a vendor", suite: "Cart", steps }]);
  await lead.call("create_case", { suite: "Cart", title: "Our own", steps });
  await lead.call("set_trust", { untrustedImports: false });
  await agent.call("get_case", { key: "TC-1" });
  await lead.call("set_trust", { untrustedImports: true });
  await agent.call("get_case", { key: "TC-2" });
  await agent.call("up_read", { id: "1" });
  await agent.call("up_post", { text: "one" });
  await agent.call("search_cases", { query: "vendor" });
  expect((await agent.refusal("up_post", { text: "two" })).message).toContain("imported text");
});

test("no spelling of an address passes as a listed host and leads to another", () => {
  const piece = fc.constantFrom("shop.test", "other.test", ..."@\\/.:#?\t%", "80", "%2e", "。");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const address = `https://${pieces.join("")}`;
      if (!isOnHosts(plainUrl(address), ["shop.test"])) return;
      expect(address).toMatch(/^https:\/\/shop\.test(?::\d*)?(?:[/?#]|$)/);
    }),
    { seed: 6, numRuns: 3_000 },
  );
});

test("a write that nobody marked sends out what was read from any other source", async () => {
  const unmarked = { read: "read", post: "contained" };
  const { agent, lead, server, approve, newAgent } = await withUpstream(tools, unmarked);
  await agent.call("up_read", { id: "1" });
  for (const text of ["one", "two"]) await agent.call("up_post", { text });

  await lead.call("add_upstream", { name: "web", url: server.url });
  const approval = { upstream: "web", tools: [{ name: "read", tier: "read" }] };
  await lead.call("approve_upstream_tools", approval);
  const reader = await newAgent(["upstream:up", "upstream:web"]);
  await reader.call("web_read", { id: "1" });
  await reader.call("up_read", { id: "2" });
  expect((await reader.refusal("up_post", { text: "three" })).message).toContain("content (web)");

  await approve({ read: "contained", post: { tier: "contained", sendsOut: false } });
  expect((await reader.refusal("up_read", { id: "3" })).code).toBe("approval_required");
  await reader.call("up_post", { text: "three" });
});

test("by default an imported case marks a session, even in a refusal, and testing goes on", async () => {
  const { agent, newAgent, lead } = await withUpstream(tools, approvals, { untrusted: false });
  const steps = [{ action: "Open the cart", expected: 'The page shows "Cart"' }];
  const imported = { title: "The cart of a vendor opens", suite: "Cart", steps };
  await importRecords(lead, [imported]);
  const drafter = await newAgent(["draft", "upstream:up"]);
  await agent.call("get_case", { key: "TC-1" });
  expect((await drafter.refusal("draft_case", imported)).message).toContain("TC-1");
  for (const reader of [agent, drafter]) {
    await reader.call("up_open", { url: "http://localhost/cart" });
    await reader.call("up_type", { text: "mug" });
    expect((await reader.refusal("up_post", { text: "a" })).message).toContain("imported text");
  }
});

test.each([
  ["at once", {}, 0],
  ["with its idempotency key", { "idempotency-key": "k" }, 61_000],
])("a write sent again %s in a new session marks that session too", async (_, headers, laterMs) => {
  const withFile = { ...approvals, file: "contained" };
  const { agent, lead, clock } = await withUpstream({ ...tools, file: tool("text") }, withFile);
  await agent.call("up_file", { text: "Bug" }, headers);
  const [{ id }] = (await lead.call("list_sessions")).sessions;
  await lead.call("release_session", { id });
  clock.advance(laterMs);
  expect((await agent.call("up_file", { text: "Bug" }, headers)).replayed).toBe(true);
  expect((await agent.refusal("up_post", { text: "a" })).code).toBe("approval_required");
});
