import { upstreams } from "@proctor/db/upstreams";
import { newTenant } from "@proctor/testkit";
import { serveUpstream } from "@proctor/testkit/upstream";
import { expect, onTestFinished, test } from "vitest";
import { sealPlainAddresses, shownAddress } from "./address.ts";

const KEYS = /Zq81xw0Lp|qWeRtYuIoP|7731(?:%2B|\+)aab/;
const PATH = "/s/Zq81xw0Lp/qWeRtYuIoP/mcp?k=7731%2Baab";

async function setUp() {
  const tenant = await newTenant();
  const { lead } = tenant;
  const seen = [];
  const run = ({ request: { url } }) => (seen.push(url), `${url} ${decodeURIComponent(url)}`);
  const server = await serveUpstream({ where: { run } }, tenant.gateway);
  onTestFinished(server.close);
  const added = await lead.call("add_upstream", { name: "up", url: server.url + PATH });

  async function expectKeysOnlyAtServer() {
    const tools = [{ name: "where", tier: "read" }];
    const approved = await lead.call("approve_upstream_tools", { upstream: "up", tools });
    const answer = await (await tenant.agent({ scopes: ["upstream:up"] })).call("up_where");
    expect(seen).toEqual([PATH]);
    expect(approved.url).toBe(`${server.url}/…?…`);
    const rows = await tenant.transaction((db) => db.select().from(upstreams));
    const shown = [
      added,
      answer,
      await lead.call("list_upstreams"),
      await lead.call("search_audit"),
    ];
    expect(JSON.stringify([rows, shown])).not.toMatch(KEYS);
  }
  return { ...tenant, server, expectKeysOnlyAtServer };
}

test("a key in an address is sealed and never shown, and the audit log keeps the host", async () => {
  const { lead, server, expectKeysOnlyAtServer } = await setUp();
  await expectKeysOnlyAtServer();
  const { events } = await lead.call("search_audit", { tool: "add_upstream" });
  expect(events[0].changed).toContain(`127.0.0.1:${server.port}`);
});

test("an address that an earlier version stored whole is sealed, and still leads to its server", async () => {
  const { transaction, gateway, server, expectKeysOnlyAtServer } = await setUp();
  await transaction((db) => db.update(upstreams).set({ url: server.url + PATH, sealedUrl: null }));
  const seal = () => sealPlainAddresses(gateway.database.system, gateway.services.vault);
  await Promise.all([seal(), seal()]);
  await seal();
  await expectKeysOnlyAtServer();
});

test.each([
  ["/mcp", "/mcp"],
  ["/mcp?read_only=true", "/…?…"],
  ["/?project=shop", "/…?…"],
])("%s is shown as %s, which leads to the same place or to none", (path, shown) => {
  expect(shownAddress(`https://example.com${path}`)).toBe(`https://example.com${shown}`);
});
