import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  newTenant,
  OAuthClient,
  registerClient,
  scratchFolder,
  serveProcess,
  signedInVisitor,
  throwawayStores,
} from "@proctor/testkit";
import { gate } from "@proctor/testkit/upstream";
import { Provider } from "oidc-provider/lib/provider.js";
import { expect, onTestFinished, test, vi } from "vitest";

const redirect_uri = "https://app.example.com/callback";
const described = { redirect_uris: [redirect_uri], token_endpoint_auth_method: "none" };

test("a request keeps the library's context while another begins and ends", async () => {
  const tenant = await newTenant();
  const { client_id } = await registerClient(tenant.url, described);
  const resource = tenant.lead.connectorUrl;
  const client = new OAuthClient(tenant.url, { client_id, redirect_uri, resource });
  const tokens = await client.connect(await signedInVisitor(tenant));

  const { vault } = tenant.gateway.services;
  const [open, held, released] = [vault.open.bind(vault), gate(), gate()];
  let route;
  const spy = vi.spyOn(vault, "open").mockImplementationOnce(async (...sealed) => {
    held.open();
    await released.opened;
    route = Provider.ctx?.oidc.route;
    return open(...sealed);
  });
  onTestFinished(() => spy.mockRestore());
  const refreshing = client.refresh(tokens);
  await held.opened;
  expect(await registerClient(tenant.url, described)).toHaveProperty("client_id");
  released.open();
  expect(await refreshing).toHaveProperty("access_token");
  expect(route).toBe("token");
});

/** Node gives a promise an async id only while async hooks are on. */
const PROBE = `
  import { executionAsyncId } from "node:async_hooks";
  process.on("SIGUSR2", async () => {
    await null;
    const before = executionAsyncId();
    await null;
    console.log("hooks:", executionAsyncId() === before ? "off" : "on");
  });`;

// A process of its own, so that it is the built bundle, and no test runner's hooks are on.
test("async hooks are off again after OAuth requests, failed ones too", async () => {
  const probe = join(scratchFolder(), "probe.mjs");
  writeFileSync(probe, PROBE);
  const gateway = await serveProcess(await throwawayStores(), ["--import", probe]);
  onTestFinished(() => gateway.stop());
  const [registered, refused] = await Promise.all([
    registerClient(gateway.url, described),
    fetch(`${gateway.url}/oauth/authorize`),
  ]);
  expect([typeof registered.client_id, refused.status]).toEqual(["string", 400]);
  process.kill(gateway.pid, "SIGUSR2");
  await expect.poll(gateway.output, { timeout: 10_000 }).toContain("hooks:");
  expect(gateway.output()).toContain("hooks: off");
});
