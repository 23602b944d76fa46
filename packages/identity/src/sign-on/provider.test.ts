import { expect, test } from "vitest";
import { connectProvider } from "./provider.ts";

const ENTRA = "https://login.microsoftonline.com";

/** The client library treats this one address specially, so its answer is made up and none is dialled. */
function connectTo(configured: string, announced: string) {
  const services = {
    publicUrl: "https://proctor.example.com",
    vault: { open: async () => "secret" },
    outbound: { fetch: async () => Response.json({ issuer: `${ENTRA}/${announced}/v2.0` }) },
  };
  const provider = { issuer: `${ENTRA}/${configured}/v2.0`, clientId: "client" };
  return connectProvider(services, { id: "1", key: "acme" }, provider);
}

test("an issuer that stands for every tenant of a provider is refused", async () => {
  await expect(connectTo("common", "{tenantid}")).rejects.toThrow("every tenant");
  await expect(connectTo("1234", "1234")).resolves.toHaveProperty("begin");
});
