import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { packageRoot } from "@proctor/gateway";
import type { Actor } from "./actor.ts";
import { freePort } from "./free-port.js";
import { scratchFolder } from "./stores.ts";

type Env = Record<string, string>;

/** The folder of real data beside the checkout, where there is one. */
export const sharedData = [join(packageRoot, "../shared/data")].find((folder) =>
  existsSync(folder),
);

/** The built command, with none of this machine's settings or stored logins. */
export function spawnProctor(
  args: string[],
  env: Env,
  cwd = scratchFolder(),
  nodeFlags: string[] = [],
) {
  const isolated = { PATH: process.env.PATH, HOME: cwd, XDG_CONFIG_HOME: cwd, ...env };
  return spawn(process.execPath, [...nodeFlags, join(packageRoot, "dist/proctor.js"), ...args], {
    env: isolated,
    cwd,
  });
}

export function cliSettings({ place, token }: Actor): Env {
  return {
    PROCTOR_URL: place.url,
    PROCTOR_TOKEN: token,
    PROCTOR_PROJECT: `${place.org}/${place.project}`,
  };
}

export async function runProctor(
  args: string[],
  env: Env = {},
  options: { cwd?: string; stdin?: string } = {},
) {
  const child = spawnProctor(args, env, options.cwd);
  child.stdin.end(options.stdin);
  const [stdout, stderr] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { exitCode: child.exitCode, stdout, stderr, json: (): unknown => JSON.parse(stdout) };
}

/** `proctor serve` as a process of its own, once it says that it is ready. */
export async function serveProcess(settings: Env, nodeFlags: string[] = []) {
  const env = { PORT: String(await freePort()), ...settings };
  const child = spawnProctor(["serve"], env, undefined, nodeFlags);
  const closed = once(child, "close");
  let output = "";
  await new Promise<void>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk: Buffer) => {
        output += chunk.toString();
        if (output.includes("Proctor is ready")) resolve();
      });
    }
    child.on("close", () => reject(new Error(`proctor serve ended early:\n${output}`)));
  });
  return {
    url: `http://127.0.0.1:${env.PORT}`,
    env,
    pid: child.pid,
    output: () => output,
    async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
      child.kill(signal);
      await closed;
    },
  };
}
