import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { freePort } from "@proctor/testkit/free-port";

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

export async function post(url, input, headers) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(input),
  });
  if (!response.ok) throw new Error(`${url} answered ${await response.text()}`);
  return response;
}

/** The suite cannot send a token, so this adds one and changes nothing else. */
function tokenProxy(port, token) {
  return createServer((incoming, outgoing) => {
    const headers = [...incoming.rawHeaders, "Authorization", `Bearer ${token}`];
    const options = {
      host: "127.0.0.1",
      port,
      path: incoming.url,
      method: incoming.method,
      headers,
    };
    const forwarded = request(options, (answer) => {
      outgoing.writeHead(answer.statusCode, answer.rawHeaders).flushHeaders();
      answer.pipe(outgoing);
    });
    forwarded.on("error", () => outgoing.destroy());
    outgoing.on("close", () => forwarded.destroy());
    incoming.pipe(forwarded);
  });
}

/** The built gateway, on an embedded database of its own, with one project. */
export async function startSubject(dataDir) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const env = { PORT: String(port), PROCTOR_DATA_DIR: dataDir };
  const init = ["dist/proctor.js", "init", "--org", "acme", "--email", "admin@example.com"];
  const admin = JSON.parse(execFileSync(process.execPath, init, { env }));
  const stdio = ["ignore", "pipe", "inherit"];
  const gateway = spawn(process.execPath, ["dist/proctor.js", "serve"], { env, stdio });
  const closed = once(gateway, "close");
  process.on("exit", () => gateway.kill());
  await Promise.race([once(gateway.stdout, "data"), closed]);

  const asAdmin = { authorization: `Bearer ${admin.token}` };
  await post(`${url}/api/v1/acme/create_project`, { key: "web", name: "Web" }, asAdmin);
  const terms = { label: "Conformance", scopes: ["read", "draft", "report"] };
  const agent = await (await post(`${url}/api/v1/acme/web/create_token`, terms, asAdmin)).json();
  const proxy = tokenProxy(port, agent.token);
  return {
    url,
    signInUrl: admin.signInUrl,
    connectorUrl: agent.url,
    proxiedUrl: `http://127.0.0.1:${await listen(proxy)}/mcp/acme/web`,
    async stop() {
      proxy.close().closeAllConnections();
      gateway.kill();
      await closed;
    },
  };
}
