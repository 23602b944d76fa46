import type { Author, Caller, Project } from "./caller.ts";
import type { StopSignal } from "./cancellation.ts";
import type { Change } from "./change.ts";
import type { TenantDb, Transaction } from "./handles.ts";

export type Clock = () => Date;

/** What the gateway lends to handlers. Each package adds its own by declaration merging. */
export interface Services {
  clock: Clock;
  /** `PROCTOR_URL`, with no trailing slash. */
  publicUrl: string;
}

export interface Progress {
  done: number;
  total?: number;
  message?: string;
}

export interface OrgContext<Handle extends TenantDb = TenantDb> {
  db: Handle;
  caller: Caller;
  author: Author;
  now: Date;
  services: Services;
  /** Fires when the caller cancels or goes away. */
  signal(): AbortSignal;
  progress(progress: Progress): void;
  /** Reports a change, for the audit event and, in an agent's session, the journal. */
  changed(change: Change): void;
}

export interface ProjectContext<Handle extends TenantDb = TenantDb> extends OrgContext<Handle> {
  project: Project;
}

/** For a handler that waits on the network: `db` only reads, and it writes in short turns. */
export interface OutsideContext extends ProjectContext {
  transaction<T>(work: (db: Transaction) => Promise<T>): Promise<T>;
  /** Fires when `signal()` does, and costs less. */
  cancellation: StopSignal;
  /** Whether anyone listens to `progress`. */
  wantsProgress: boolean;
  /** Tells the audit log whether the input may have reached the other system. */
  sent(wasSent: boolean): void;
  /** Tells the audit log of a secret that was removed from the other system's answer. */
  redacted(kind: string): void;
}

export type WriteContext = ProjectContext<Transaction>;
