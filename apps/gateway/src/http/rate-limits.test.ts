import { newTenant, startTestGateway } from "@proctor/testkit";
import { afterAll, beforeAll, expect, it } from "vitest";

let gateway, tenant;
beforeAll(async () => {
  gateway = await startTestGateway({ PROCTOR_TRUSTED_PROXIES: "127.0.0.1" });
  tenant = await newTenant(gateway);
});
afterAll(() => gateway.close());

async function failSignIn(address) {
  const headers = { authorization: "Bearer wrong", "x-forwarded-for": address };
  return (await tenant.lead.post("get_project", {}, headers)).status;
}

it.each([
  ["the addresses of an IPv6 network", (n) => `2001:db8:0:1:${n}::1`, "2001:db8:0:2::1"],
  ["the ports that a proxy adds", (n) => `192.0.2.1:${40_000 + n}`, "192.0.2.2:40000"],
  ["the same in IPv6", (n) => `[2001:db8:0:3::1]:${40_000 + n}`, "[2001:db8:0:4::1]:40000"],
  ["both spellings of IPv4", (n) => `${n % 2 ? "::ffff:" : ""}192.0.2.3`, "::ffff:192.0.2.4"],
])("counts %s as one client", async (_what, addressOf, neighbour) => {
  for (let n = 0; n < 60; n++) expect(await failSignIn(addressOf(n))).toBe(401);
  expect(await failSignIn(addressOf(60))).toBe(429);
  expect(await failSignIn(neighbour)).toBe(401);
});
