import type { ChildProcess } from "node:child_process";
import type { Change, Progress, Refusal, Tenant } from "@proctor/contract";
import type { Relay } from "@proctor/db";
import { createBirpc } from "birpc";
import type { Lent } from "./task.ts";

export interface Order {
  name: string;
  input: unknown;
  tenant: Tenant;
  facts: Pick<Lent, "project" | "author" | "now">;
}

export type Outcome =
  | { value: unknown; changes: Change[] }
  | { isStream: true }
  // An error would lose its class and its own fields on the way.
  | { refusal: Pick<Refusal, "code" | "message" | "details"> };

/** What the bulk process does. Each task under way has a number. */
export interface Performer {
  run(task: number, order: Order): Promise<Outcome>;
  /** The next piece of a task's stream, or null at its end. */
  read(task: number): Promise<Uint8Array | null>;
  cancel(task: number): void;
  forget(task: number): void;
}

/** What the gateway does for it. */
export interface Lender {
  query(task: number, ...statement: Parameters<Relay>): ReturnType<Relay>;
  progress(task: number, progress: Progress): void;
}

export function connect<Remote extends object, Local extends object>(
  peer: ChildProcess | NodeJS.Process,
  local: Local,
) {
  return createBirpc<Remote, Local>(local, {
    // A message that is lost means that the peer has ended, which both sides hear of anyway.
    post: (message: object) => void peer.send?.(message, undefined, {}, () => {}),
    on: (listener) => void peer.on("message", listener),
    timeout: -1,
    // An answer that cannot be copied then fails its call, not the process.
    onGeneralError: (_error, answering) => answering !== undefined,
  });
}
