import { createHmac } from "node:crypto";
import { text } from "node:stream/consumers";
import { webhooks } from "@proctor/db/webhooks";
import { notify } from "@proctor/guard";
import {
  newTenant,
  serveLoopback,
  startTestGateway,
  tenantWithCases,
  type TestTenant,
} from "@proctor/testkit";
import { eq } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";

async function receiverFor({ gateway }: TestTenant) {
  const receiver = {
    url: "",
    status: 200,
    headers: {},
    answer: "",
    requests: [] as { headers: Record<string, unknown>; body: string }[],
  };
  const server = await serveLoopback(async (request, response) => {
    receiver.requests.push({ headers: request.headers, body: await text(request) });
    response.writeHead(receiver.status, receiver.headers).end(receiver.answer);
  }, gateway);
  onTestFinished(server.close);
  return Object.assign(receiver, { url: `${server.url}/hook/T0PSECRET` });
}

test("a stop is posted with a signature, and again under the same id until it is taken", async () => {
  const tenant = await newTenant();
  const { lead, gateway } = tenant;
  const [down, up] = [await receiverFor(tenant), await receiverFor(tenant)];
  const { secret } = await lead.call("add_webhook", { name: "Ops", url: down.url });
  await lead.call("add_webhook", { name: "Up", url: up.url });
  await lead.call("add_webhook", { name: "Other kind", url: up.url, kinds: ["drafts_waiting"] });
  await tenant.sibling();
  await lead.call("add_webhook", { name: "Other project", url: up.url, projects: ["other"] });
  await lead.call("set_policy", { budgets: { reads: 0 } });
  await (await tenant.agent()).refusal("list_suites", {});

  down.status = 503;
  await gateway.jobs.runWaiting();
  expect((await lead.call("list_webhooks")).webhooks[0].lastError).toContain("HTTP 503");
  down.status = 200;
  await gateway.jobs.runWaiting();
  await gateway.jobs.runWaiting();

  expect([down.requests.length, up.requests.length]).toEqual([2, 1]);
  const [first, { headers, body }] = down.requests;
  expect(first.headers["webhook-id"]).toBe(headers["webhook-id"]);
  const signature = createHmac("sha256", Buffer.from(secret.replace("whsec_", ""), "base64"))
    .update(`${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`)
    .digest("base64");
  expect(headers["webhook-signature"]).toBe(`v1,${signature}`);
  expect(JSON.parse(body)).toMatchObject({
    kind: "session_stopped",
    project: "web",
    to: [lead.person.email],
  });
  const shown = JSON.stringify([await lead.call("list_webhooks"), await lead.call("search_audit")]);
  expect(shown).not.toMatch(/T0PSECRET|whsec_/);
});

test("in Slack's form, a token's label cannot mention the channel", async () => {
  const tenant = await newTenant();
  const receiver = await receiverFor(tenant);
  await tenant.lead.call("add_webhook", { name: "Slack", url: receiver.url, format: "slack" });
  await tenant.lead.call("set_policy", { tools: { list_suites: "approve" } });
  const { url } = await (await tenant.agent({ label: "<!channel>" })).refusal("list_suites", {});
  await tenant.gateway.jobs.runWaiting();
  const [{ body }] = receiver.requests;
  expect(JSON.parse(body).text).toContain("&lt;!channel&gt;");
  expect(body).toContain(`<${url}|Open in Proctor>`);
  expect(body).not.toContain("<!channel>");
});

test.each([
  ["json", 410, /HTTP 410\.$/, 1],
  ["json", 404, /HTTP 404\.$/, 2],
  ["slack", 404, /HTTP 404: channel_not_found/, 1],
  ["slack", 429, /HTTP 429/, 2],
])(
  "a %s post that gets %i is tried again only if that can help",
  async (format, status, ...want) => {
    const tenant = await newTenant();
    const { lead, gateway } = tenant;
    const receiver = Object.assign(await receiverFor(tenant), {
      status,
      answer: "channel_not_found",
    });
    const { id } = await lead.call("add_webhook", { name: "Team", url: receiver.url, format });
    await lead.call("test_webhook", { id });
    await gateway.jobs.runWaiting();
    const [{ lastError }] = (await lead.call("list_webhooks")).webhooks;
    receiver.status = 200;
    await gateway.jobs.runWaiting();
    expect([lastError, receiver.requests.length]).toEqual([
      expect.stringMatching(want[0]),
      want[1],
    ]);
  },
);

const NOON = "Fri, 01 Jan 2027 12:00:00 GMT";

test.each([
  [429, { "retry-after": "1200" }, 20],
  [503, { "retry-after": NOON.replace("12:00", "12:30"), date: NOON }, 30],
  [429, { "retry-after": "99999999999" }, 24 * 60],
  [429, { "retry-after": "soon" }, 0],
  [500, { "retry-after": "1200" }, 0],
])("after %i with %j, a post and a stream wait %i minutes", async (status, headers, minutes) => {
  const tenant = await newTenant();
  const { lead, gateway, org, clock } = tenant;
  const [chat, siem] = [await receiverFor(tenant), await receiverFor(tenant)];
  for (const receiver of [chat, siem]) Object.assign(receiver, { status, headers });
  const { id } = await lead.call("add_webhook", { name: "Team", url: chat.url });
  await lead.call("test_webhook", { id });
  await gateway.jobs.runWaiting();
  const { rows } = await gateway.database.pool.query(
    `delete from pgboss.job where data -> 'payload' ->> 'webhook' = $1
     returning state, round(extract(epoch from start_after - now()) / 60)::int as minutes`,
    [id],
  );
  expect(rows).toEqual([{ state: "retry", minutes }]);

  await lead.call("add_audit_stream", { name: "SIEM", url: siem.url, format: "splunk" });
  await gateway.services.auditChain.sealWaiting();
  await gateway.jobs.run("stream_audit", { orgId: org.id });
  const [{ heldUntil }] = await tenant.transaction((db) =>
    db.select().from(webhooks).where(eq(webhooks.carries, "audit")),
  );
  expect(Math.round((heldUntil - clock.now()) / 60_000)).toBe(minutes);
});

test("a notice for one person is not posted to a channel", async () => {
  const tenant = await newTenant();
  const receiver = await receiverFor(tenant);
  await tenant.lead.call("add_webhook", { name: "Team", url: receiver.url });
  for (const kind of ["sign_in_reset", "upstream_changed"]) {
    const notice = { kind, message: kind, path: "/", createdAt: tenant.clock.now() };
    await tenant.transaction((db) => notify(db, [tenant.lead.person.id], notice));
  }
  await tenant.gateway.jobs.runWaiting();
  expect(receiver.requests.map(({ body }) => JSON.parse(body).kind)).toEqual(["upstream_changed"]);
});

test("an address that is not allowed is refused when it is saved", async () => {
  const { lead } = await newTenant();
  const server = await serveLoopback((_request, response) => response.end());
  onTestFinished(server.close);
  for (const name of ["add_webhook", "add_audit_stream"]) {
    expect((await lead.refusal(name, { name: "Inside", url: server.url })).code).toBe(
      "invalid_input",
    );
  }
  expect(server.connections()).toBe(0);
});

test("many drafts make one notification, and no other until there is a new one", async () => {
  const { lead, agent, gateway, org, project } = await tenantWithCases([{}]);
  const drafter = await agent();
  const draft = (title: string) =>
    drafter.call("draft_case", {
      suite: "Checkout",
      title,
      steps: [{ action: title, expected: `The banner reads "${title}"` }],
    });
  const announced = async () => {
    await gateway.jobs.run("announce_waiting_drafts", { orgId: org.id, projectId: project.id });
    return (await lead.call("list_notifications")).notifications.map(
      ({ message }) => message.split(" for")[0],
    );
  };
  expect(await announced()).toEqual([]);
  for (const title of ["Pay by card", "Remove a voucher"]) await draft(title);
  expect([await announced(), await announced()]).toEqual([["2 drafts wait"], ["2 drafts wait"]]);
  await draft("Ship abroad");
  expect(await announced()).toEqual(["3 drafts wait", "2 drafts wait"]);
});

test("a stream resumes after an outage with no gap, and retention waits for it", async () => {
  const gateway = await startTestGateway();
  onTestFinished(gateway.close);
  // The events must be old by the database's clock too.
  gateway.clock.advance(-40 * 86_400_000);
  const tenant = await newTenant(gateway);
  const { lead, org, clock } = tenant;
  const siem = await receiverFor(tenant);
  const headers = { Authorization: "Splunk 1234" };
  await lead.call("add_audit_stream", { name: "SIEM", url: siem.url, format: "splunk", headers });
  const turn = async (job = "stream_audit") => {
    await gateway.services.audit.flush();
    await gateway.services.auditChain.sealWaiting();
    await Promise.all([1, 2].map(() => gateway.jobs.run(job, { orgId: org.id })));
  };
  const received = () =>
    siem.requests.map(({ body }) =>
      body
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).event.metadata.sequence),
    );
  await turn();
  siem.status = 500;
  await lead.call("set_audit_retention", { days: 30 });
  await turn();
  await lead.call("create_suite", { path: "Cart" });
  await turn();
  expect(received()).toEqual([[1, 2], [3]]);

  clock.advance(40 * 86_400_000);
  await turn("apply_audit_retention");
  siem.status = 200;
  await turn();
  expect(received()).toEqual([[1, 2], [3], [3, 4]]);
  expect(siem.requests[0].headers.authorization).toBe("Splunk 1234");
  expect((await lead.call("list_webhooks")).webhooks).toMatchObject([
    { behind: 0, lastError: null },
  ]);
  expect(await lead.call("verify_audit")).toMatchObject({ ok: true, removedByRetention: 2 });
});
