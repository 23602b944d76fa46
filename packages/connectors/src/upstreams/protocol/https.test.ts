import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request as forward } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import {
  Actor,
  allowOutbound,
  newTenant,
  scratchFolder,
  serveProcess,
  startTestGateway,
} from "@proctor/testkit";
import { serveUpstream } from "@proctor/testkit/upstream";
import { expect, onTestFinished, test } from "vitest";

const hasOpenssl = spawnSync("openssl", ["version"]).status === 0;

/** An upstream behind a certificate that names `localhost`, and that nobody trusts yet. */
async function serveOverTls() {
  const cwd = scratchFolder();
  const request =
    "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost -keyout key.pem -out cert.pem";
  execFileSync("openssl", request.split(" "), { cwd, stdio: "ignore" });
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => readFileSync(join(cwd, name)));
  const plain = await serveUpstream({ who: { run: ({ request }) => request.headers["x-team"] } });
  const server = createServer({ key, cert }, (incoming, response) => {
    const { method, headers } = incoming;
    const passed = forward(plain.url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(passed.on("error", () => response.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => (server.close().closeAllConnections(), plain.close()));
  return { plain, port: server.address().port, certificate: join(cwd, "cert.pem") };
}

test.skipIf(!hasOpenssl)(
  "an upstream over HTTPS gets requests only with a trusted certificate for its own name",
  async () => {
    const { plain, port, certificate } = await serveOverTls();
    const at = (host) => ({
      name: "up",
      url: `https://${host}:${port}`,
      headers: { "x-team": "qa" },
    });
    const gateway = await startTestGateway();
    const { lead: wary } = await newTenant(gateway);
    allowOutbound(gateway, at("localhost").url);
    const untrusted = await wary.refusal("add_upstream", at("localhost"));
    await gateway.close();
    expect(untrusted.message).toContain("SELF_SIGNED_CERT");

    const trusting = await serveProcess({
      ...gateway.env,
      NODE_EXTRA_CA_CERTS: certificate,
      PROCTOR_OUTBOUND_ALLOW: `localhost:${port},127.0.0.1:${port}`,
    });
    onTestFinished(() => trusting.stop());
    const lead = wary.at({ url: trusting.url });
    expect((await lead.refusal("add_upstream", at("127.0.0.1"))).message).toContain("ALTNAME");
    expect(plain.connections()).toBe(0);

    await lead.call("add_upstream", at("localhost"));
    const tools = [{ name: "who", tier: "read" }];
    await lead.call("approve_upstream_tools", { upstream: "up", tools });
    const { id, token } = await lead.call("create_token", { label: "a", scopes: ["upstream:up"] });
    const agent = new Actor(lead.place, token, id, lead.person);
    expect((await agent.call("up_who")).content[0].text).toBe("qa");
  },
  60_000,
);
