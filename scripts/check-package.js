// Installs the committed tree outside the checkout, from `npm pack` and from a git URL, and has each
// installed `proctor` serve the console and take a case from an agent's draft to a result.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { freePort } from "@proctor/testkit/free-port";

const scratch = mkdtempSync(join(tmpdir(), "proctor-package-"));
const run = (program, args, options) =>
  execFileSync(program, args, {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
    ...options,
  });
const npm = (cwd, ...args) =>
  run("npm", [...args, "--prefer-offline", "--loglevel=error"], { cwd });

async function welcomeOf(server) {
  let output = "";
  for await (const chunk of server.stdout.iterator({ destroyOnReturn: false })) {
    output += chunk;
    if (output.includes("Proctor is ready")) return output;
  }
  throw new Error("proctor serve ended early");
}

async function checkConsole(url) {
  const page = await (await fetch(`${url}/demo`, { headers: { accept: "text/html" } })).text();
  const script = await fetch(new URL(/src="([^"]+\.js)"/.exec(page)[1], url));
  assert.equal(script.status, 200);
  assert.match(script.headers.get("content-type"), /javascript/);
}

async function checkMainJob(url, welcome, asLead) {
  const headers = { authorization: /Bearer [^"]+/.exec(welcome)[0] };
  const agent = new Client({ name: "package check", version: "1" });
  const connector = new URL("/mcp/demo/shop", url);
  await agent.connect(new StreamableHTTPClientTransport(connector, { requestInit: { headers } }));
  async function asAgent(name, input) {
    const { isError, content } = await agent.callTool({ name, arguments: input });
    assert.ok(!isError, content[0].text);
    return JSON.parse(content[0].text);
  }
  asLead("create-suite", { path: "Gift cards" });
  const draft = await asAgent("draft_case", {
    suite: "Gift cards",
    title: "A spent gift card is refused",
    steps: [{ action: "Pay with a spent gift card", expected: 'The page shows "No balance"' }],
  });
  const review = asLead("review-drafts", { decisions: [{ draft: draft.key, verdict: "promote" }] });
  const promoted = review.decisions[0].case;
  const { key } = await asAgent("create_run", { title: "Gift cards", cases: [promoted] });
  await asAgent("report_result", { run: key, case: promoted, status: "passed" });
  assert.equal((await asAgent("finish_run", { key })).state, "awaiting_signoff");
  assert.equal(asLead("verify-audit", {}).ok, true);
  await agent.close();
}

async function checkInstall(name, source) {
  const cwd = join(scratch, name);
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), "{}");
  npm(cwd, "install", source, "--no-audit");

  const proctor = join(cwd, "node_modules/.bin/proctor");
  const env = { PATH: process.env.PATH, HOME: cwd, PORT: await freePort() };
  const url = `http://127.0.0.1:${env.PORT}`;
  const server = spawn(proctor, ["serve"], { cwd, env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(server, "exit");
  try {
    const welcome = await welcomeOf(server);
    const token = /PROCTOR_TOKEN=(\S+)/.exec(welcome)[1];
    const lead = { ...env, PROCTOR_URL: url, PROCTOR_PROJECT: "demo/shop", PROCTOR_TOKEN: token };
    await checkConsole(url);
    await checkMainJob(url, welcome, (command, input) =>
      JSON.parse(run(proctor, [command, "--json", JSON.stringify(input)], { cwd, env: lead })),
    );
  } finally {
    server.kill("SIGTERM");
    await exited;
  }
  assert.equal(server.exitCode, 0);
  console.log(
    `Installed from ${name}: it serves the console, runs the main job and stops cleanly.`,
  );
}

try {
  const clone = join(scratch, "clone");
  run("git", ["clone", "--quiet", ".", clone]);
  npm(clone, "pack", "--pack-destination", scratch);
  const tarball = readdirSync(scratch).find((name) => name.endsWith(".tgz"));
  await checkInstall("npm-pack", join(scratch, tarball));
  await checkInstall("git", `git+${pathToFileURL(clone)}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
