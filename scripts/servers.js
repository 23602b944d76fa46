// Throwaway servers on loopback, started from this machine's own programs.
import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { freePort } from "@proctor/testkit/free-port";

const DEBIAN_POSTGRES = "/usr/lib/postgresql";
const UNPRIVILEGED = "nobody";

/** Debian keeps the server's programs off the PATH. */
function postgresProgram(name) {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  const paths = versions
    .sort((a, b) => b - a)
    .map((version) => join(DEBIAN_POSTGRES, version, "bin", name));
  return paths.find((path) => existsSync(path)) ?? name;
}

/** Postgres and PgBouncer refuse to run as root. */
function unprivilegedUser() {
  if (process.getuid?.() !== 0) return {};
  const id = (flag) => Number(execFileSync("id", [flag, UNPRIVILEGED]));
  return { uid: id("-u"), gid: id("-g") };
}

/** What the program says of its version, or nothing if it is not installed. */
export function versionOf(program) {
  return spawnSync(program, ["--version"], { encoding: "utf8" }).stdout?.split("\n")[0];
}

export class Servers {
  #folder = mkdtempSync(join(tmpdir(), "proctor-stores-"));
  #user = unprivilegedUser();
  #started = [];

  constructor() {
    if (this.#user.uid) chownSync(this.#folder, this.#user.uid, this.#user.gid);
  }

  async postgres() {
    const port = await freePort();
    const run = (name, ...args) =>
      promisify(execFile)(postgresProgram(name), ["-D", join(this.#folder, "data"), ...args], {
        ...this.#user,
        cwd: this.#folder,
      });
    const cluster = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C"];
    await run("initdb", ...cluster, "--no-sync").catch((cause) => {
      throw new Error("Postgres could not be set up. Is it installed?", { cause });
    });
    const options = `-p ${port} -k ${this.#folder} -c listen_addresses=127.0.0.1 -c max_connections=300`;
    return this.#start({
      url: `postgres://postgres@127.0.0.1:${port}/postgres`,
      start: () => run("pg_ctl", "start", "--wait", "--log", "log", "-o", options),
      stop: () => run("pg_ctl", "stop", "--mode=immediate"),
    });
  }

  async redis(program = "redis-server") {
    const port = await freePort();
    const args = ["--port", port, "--bind", "127.0.0.1", "--save", ""];
    const server = this.#program(program, args, /Ready to accept/i);
    return this.#start({ url: `redis://127.0.0.1:${port}`, ...server });
  }

  /** In transaction mode, with fewer connections than its clients will open. */
  async pgbouncer(databaseUrl) {
    const { port: target, username } = new URL(databaseUrl);
    const port = await freePort();
    const settings = [
      "[databases]",
      `* = host=127.0.0.1 port=${target}`,
      "[pgbouncer]",
      "listen_addr = 127.0.0.1",
      `listen_port = ${port}`,
      "unix_socket_dir =",
      "auth_type = trust",
      "auth_file = users",
      "pool_mode = transaction",
      "default_pool_size = 12",
      "max_client_conn = 500",
      "max_prepared_statements = 500",
    ];
    writeFileSync(join(this.#folder, "users"), `"${username}" ""\n`);
    writeFileSync(join(this.#folder, "pgbouncer.ini"), `${settings.join("\n")}\n`);
    // It changes user by itself, so it may lie in a folder that only root can read.
    const user = this.#user.uid ? ["--user", UNPRIVILEGED] : [];
    const server = this.#program("pgbouncer", [...user, "pgbouncer.ini"], /process up/);
    return this.#start({ url: Object.assign(new URL(databaseUrl), { port }).href, ...server });
  }

  async close() {
    await Promise.allSettled(this.#started.map((server) => server.stop()));
    rmSync(this.#folder, { recursive: true, force: true });
  }

  async #start(server) {
    this.#started.push(server);
    await server.start();
    return server;
  }

  #program(name, args, ready) {
    let child, closed;
    return {
      start: () =>
        new Promise((resolve, reject) => {
          child = spawn(name, args, { cwd: this.#folder });
          closed = once(child, "close").catch(() => {});
          for (const output of [child.stdout, child.stderr]) {
            output.on("data", (line) => ready.test(line) && resolve());
          }
          void closed.then(() => reject(new Error(`${name} did not start. Is it installed?`)));
        }),
      async stop() {
        child.kill("SIGKILL");
        await closed;
      },
    };
  }
}

/** Runs a command beside the servers that `start` opens, with the variables that it gives. */
export async function runBeside(start, [command, ...args]) {
  const servers = new Servers();
  try {
    const env = { ...process.env, ...(await start(servers)) };
    const child = spawn(command, args, { stdio: "inherit", env });
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
    const [exitCode] = await once(child, "exit");
    process.exitCode = exitCode ?? 1;
  } finally {
    await servers.close();
  }
}
