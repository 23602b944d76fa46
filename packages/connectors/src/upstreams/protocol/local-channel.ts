import { spawn, type ChildProcessByStdio } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { setTimeout as pause } from "node:timers/promises";
import { UnderWay } from "@proctor/contract";
import { LineSplitter } from "@proctor/contract/lines";
import { UpstreamFault, type FaultKind } from "./faults.ts";
import {
  announcesNewTools,
  cancellationOf,
  MAX_ANSWER_BYTES,
  parseMessage,
  progressIn,
  replyTo,
  type Asking,
  type Channel,
  type Message,
  type Request,
} from "./messages.ts";

/** A command that leaves this much input unread has stopped listening. */
const MAX_UNREAD_BYTES = 64 * 1024 * 1024;
const HAS_GROUPS = process.platform !== "win32";
const END_OF_INPUT_GRACE_MS = 1_000;
const SIGTERM_GRACE_MS = 2_000;
const PATH = [dirname(process.execPath), "/usr/local/bin", "/usr/bin", "/bin"].join(delimiter);

export interface Command {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd?: string;
}

interface Waiting {
  asking: Asking;
  end(outcome: Message | UpstreamFault): void;
}

/** A command's standard input and output. It sees neither the gateway's environment nor its folder. */
export class LocalChannel implements Channel {
  version: string | undefined;
  readonly exited: Promise<void>;
  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  readonly #waiting = new UnderWay<unknown, Waiting>();
  #isRunning = true;
  #killing: NodeJS.Timeout | undefined;
  #unsent = "";

  constructor(
    { command, args, env, cwd }: Command,
    private readonly onNewTools: () => void = () => {},
  ) {
    const scratch = mkdtempSync(join(tmpdir(), "proctor-upstream-"));
    this.#child = spawn(command, args, {
      cwd: cwd ?? scratch,
      env: { PATH, ...env },
      stdio: ["pipe", "pipe", "ignore"],
      // A group of its own, so that stopping it reaches what it started, as through npx.
      detached: HAS_GROUPS,
    });
    this.exited = new Promise<void>((resolve) => {
      this.#child.on("error", ({ code }: NodeJS.ErrnoException) => {
        this.#failAll("unreachable", `Its command could not be started (${code}).`, false);
        resolve();
      });
      this.#child.on("exit", () => {
        // What it started must not outlive it, nor hide its end by holding its output open.
        this.#endGroup();
        resolve();
      });
    }).then(() => rm(scratch, { recursive: true, force: true }).catch(() => {}));
    this.#child.on("close", (code, signal) => {
      this.#failAll("broken", `Its command ended (${signal ?? `exit code ${code}`}).`, true);
    });
    // A write to a process that has ended is reported by the end itself.
    this.#child.stdin.on("error", () => {});
    this.#read(this.#child.stdout);
  }

  ask(request: Request, asking: Asking): Promise<Message> {
    const { timeoutMs, signal } = asking;
    return new Promise((resolve, reject) => {
      if (!this.#isRunning) throw new UpstreamFault("session_lost", "Its command has ended.");
      if (signal?.aborted) throw new UpstreamFault("cancelled", "The call was cancelled.");
      const cancel = () => end(new UpstreamFault("cancelled", "The call was cancelled.", true));
      const timer = setTimeout(() => {
        end(new UpstreamFault("timeout", `It gave no answer in ${timeoutMs / 1000} s.`, true));
        // With nothing else to do, it cannot even list its tools: only a restart will mend that.
        if (request.method === "tools/list" && this.#waiting.size === 0) void this.stop();
      }, timeoutMs);
      const end = (outcome: Message | UpstreamFault) => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", cancel);
        forget();
        if (outcome instanceof UpstreamFault) reject(outcome);
        else resolve(outcome);
      };
      signal?.addEventListener("abort", cancel);
      const forget = this.#waiting.add(request.id, { asking, end });
      this.#write(request);
    });
  }

  async tell(message: Message): Promise<void> {
    this.#write(message);
  }

  cancel(requestId: string): void {
    this.#write(cancellationOf(requestId));
  }

  async stop(): Promise<void> {
    this.#failAll("broken", "Its command was stopped.", true);
    this.#send();
    this.#child.stdin.end();
    await Promise.race([this.exited, pause(END_OF_INPUT_GRACE_MS, undefined, { ref: false })]);
    this.#endGroup();
    await this.exited;
    this.#child.stdout.destroy();
  }

  #endGroup(): void {
    if (this.#killing) return;
    this.#signal("SIGTERM");
    this.#killing = setTimeout(() => {
      this.#signal("SIGKILL");
      this.#child.stdout.destroy();
    }, SIGTERM_GRACE_MS).unref();
  }

  #signal(signal: NodeJS.Signals): void {
    const { pid } = this.#child;
    try {
      if (HAS_GROUPS && pid) process.kill(-pid, signal);
      else this.#child.kill(signal);
    } catch {
      // The whole group has ended.
    }
  }

  #write(message: Message): void {
    if (this.#child.stdin.writableLength > MAX_UNREAD_BYTES) return void this.stop();
    // Messages from one turn of the event loop wake the command once.
    if (this.#unsent === "") process.nextTick(() => this.#send());
    this.#unsent += `${JSON.stringify(message)}\n`;
  }

  #send(): void {
    if (this.#unsent !== "") this.#child.stdin.write(this.#unsent);
    this.#unsent = "";
  }

  #read(output: Readable): void {
    const lines = new LineSplitter();
    let bytesInLine = 0;
    output.setEncoding("utf8").on("data", (text: string) => {
      if ((bytesInLine += Buffer.byteLength(text)) > MAX_ANSWER_BYTES) {
        this.#failAll("too_large", `It sent an answer of over ${MAX_ANSWER_BYTES} bytes.`, true);
        output.destroy();
        return void this.stop();
      }
      for (const line of lines.add(text)) {
        bytesInLine = 0;
        const message = parseMessage(line);
        if (message) this.#hear(message);
      }
    });
  }

  #hear(message: Message): void {
    if (message.method === undefined) return this.#waiting.get(message.id)?.end(message);
    if (message.id !== undefined) return this.#write(replyTo(message));
    if (announcesNewTools(message)) return this.onNewTools();
    const progress = progressIn(message);
    if (progress) this.#waiting.get(message.params?.progressToken)?.asking.progress?.(progress);
  }

  #failAll(kind: FaultKind, message: string, mayHaveRun: boolean): void {
    this.#isRunning = false;
    for (const { end } of this.#waiting.values()) end(new UpstreamFault(kind, message, mayHaveRun));
  }
}
