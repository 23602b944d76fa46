import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "@proctor/testkit";
import { expect, test } from "vitest";
import { LocalChannel } from "./local-channel.ts";

/** Runs a command until it has answered once, stops it, and gives what it saved on its way out. */
async function lastWords(script) {
  const cwd = scratchFolder();
  const source = `
    const save = (text) => { require("node:fs").writeFileSync("saved", text); process.exit(); };
    process.stdin.on("data", () => console.log('{"id":"1","result":{}}'));
    process.on("SIGTERM", () => save("signalled"));
    ${script}`;
  const channel = new LocalChannel({
    command: process.execPath,
    args: ["-e", source],
    env: {},
    cwd,
  });
  await channel.ask({ jsonrpc: "2.0", id: "1", method: "ping" }, { timeoutMs: 10_000 });
  await channel.stop();
  return readFileSync(join(cwd, "saved"), "utf8");
}

test("a command may finish after its input ends, and is signalled only if it stays", async () => {
  const tidy = `process.stdin.on("end", () => setTimeout(save, 20, "tidied"))`;
  const words = await Promise.all([tidy, "setInterval(() => {}, 1000)"].map(lastWords));
  expect(words).toEqual(["tidied", "signalled"]);
});

test("an answer may hold the line separators of Unicode", async () => {
  const args = [
    "-e",
    `process.stdin.on("data", () => console.log('{"id":"1","result":"a\\u2028b"}'))`,
  ];
  const channel = new LocalChannel({ command: process.execPath, args, env: {} });
  const reply = await channel.ask(
    { jsonrpc: "2.0", id: "1", method: "ping" },
    { timeoutMs: 10_000 },
  );
  await channel.stop();
  expect(reply.result).toBe("a\u2028b");
});
