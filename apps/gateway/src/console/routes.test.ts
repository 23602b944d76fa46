import { sharedGateway } from "@proctor/testkit";
import { expect, test } from "vitest";

const asBrowser = { headers: { accept: "text/html" } };

test("every console address gets the page, under a policy that allows nothing inline or remote", async () => {
  const { url } = await sharedGateway();
  for (const path of ["/", "/acme/audit", "/acme/web/cases/TC-1?q=a"]) {
    const response = await fetch(url + path, asBrowser);
    expect(await response.text()).toContain('<div id="root">');
    const policy = response.headers.get("content-security-policy");
    expect(policy).toContain("default-src 'none'");
    expect(policy).toContain("frame-ancestors 'none'");
    expect(policy).not.toMatch(/unsafe|https?:|\*/);
    expect(response.headers.get("cache-control")).toBe("no-cache");
  }
});

test("a program that asks for a wrong address gets a problem, not the page", async () => {
  const { url } = await sharedGateway();
  for (const response of await Promise.all([
    fetch(`${url}/api/nothing`, asBrowser),
    fetch(`${url}/.well-known/nothing`, asBrowser),
    fetch(`${url}/_assets/gone.js`),
    fetch(`${url}/acme/web`),
  ])) {
    expect(await response.json()).toMatchObject({ status: 404, code: "not_found" });
  }
});

test("an address that cannot be read gets a problem that says so", async () => {
  const { url } = await sharedGateway();
  for (const path of ["/api/v1/%zz/x", `/api/v1/a/b/${"x".repeat(200)}`, "/_assets/%00"]) {
    const response = await fetch(url + path, { method: path.startsWith("/api") ? "POST" : "GET" });
    expect(response.headers.get("x-request-id")).toBeTruthy();
    expect(await response.json()).toMatchObject({
      status: 400,
      code: "invalid_input",
      detail: expect.stringContaining("address"),
    });
  }
});

test("scripts are sent compressed and are cached for good", async () => {
  const { url } = await sharedGateway();
  const [script] = /\/_assets\/[^"]+\.js/.exec(await (await fetch(url)).text());
  for (const encoding of ["br", "gzip"]) {
    const response = await fetch(url + script, { headers: { "accept-encoding": encoding } });
    expect(response.headers.get("content-encoding")).toBe(encoding);
    expect(response.headers.get("content-type")).toContain("javascript");
    expect(response.headers.get("cache-control")).toContain("immutable");
    expect(response.headers.get("vary")).toMatch(/accept-encoding/i);
    expect(response.headers.get("x-content-type-options")).toBe("nosniff");
    expect(await response.text()).toContain("Proctor");
  }
});
