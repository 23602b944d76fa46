import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { importRecords, newTenant, storeCases } from "@proctor/testkit";
import { gate } from "@proctor/testkit/upstream";
import { afterEach, expect, test, vi } from "vitest";

afterEach(() => void vi.restoreAllMocks());

const casesOf = (count, description = () => undefined) =>
  Array.from({ length: count }, (_, index) => ({
    suite: "Cart",
    content: { title: `Case ${index}`, description: description(), steps: [] },
  }));

async function sizeOf(download) {
  const response = await download;
  const bytes = Buffer.from(await response.arrayBuffer());
  return (response.headers.get("content-type") === "application/gzip" ? gunzipSync(bytes) : bytes)
    .length;
}

test.each(["markdown", "jsonl"])(
  "a reader who leaves a %s export ends no other",
  async (format) => {
    const tenant = await newTenant();
    await storeCases(
      tenant,
      casesOf(600, () => randomBytes(3_000).toString("base64")),
    );
    const { url } = await tenant.lead.call("export_cases", { format });
    const whole = await sizeOf(fetch(url));
    const { bulk } = tenant.gateway.services;
    const run = bulk.run.bind(bulk);
    const streams = [];
    const held = gate();
    vi.spyOn(bulk, "run").mockImplementation(async (...task) => {
      const stream = await run(...task);
      streams.push(stream);
      await held.opened;
      return stream;
    });
    const leaving = new AbortController();
    const staying = fetch(url);
    await vi.waitFor(() => expect(streams).toHaveLength(1), { timeout: 30_000 });
    void fetch(url, { signal: leaving.signal }).catch(() => {});
    await vi.waitFor(() => expect(streams).toHaveLength(2), { timeout: 30_000 });
    leaving.abort();
    // Meanwhile the writer fills its buffers, and stops in the middle of a case.
    await pause(500);
    const closed = once(streams[1], "close");
    held.open();
    await closed;
    expect(await sizeOf(staying)).toBe(whole);
    expect((await fetch(url, { method: "HEAD" })).status).toBe(200);
    await vi.waitFor(() => expect(streams[2].closed).toBe(true), { timeout: 30_000 });
  },
);

test("the few changes in a large project are not looked for in the gateway", async () => {
  const tenant = await newTenant();
  const { lead, gateway } = tenant;
  await storeCases(tenant, casesOf(5_001));
  const { snapshot } = await lead.call("export_cases", {});
  await importRecords(lead, [{ title: "New", suite: "Cart", steps: [] }]);
  const { url } = await lead.call("export_cases", { since: snapshot });
  const tasks = vi.spyOn(gateway.services.bulk, "run");
  expect(await (await fetch(url)).json()).toMatchObject({ title: "New" });
  expect(tasks).toHaveBeenCalledOnce();
});
