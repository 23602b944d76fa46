import {
  Refusal,
  type Org,
  type Project,
  type Services,
  type TenantDb,
  type Transaction,
} from "@proctor/contract";
import type { Database } from "@proctor/db";
import { entryFor, insertOnCommit, type EnqueueOptions } from "./queue.ts";

const DEFAULT_RETRIES = 5;

/** A failure that says how long to wait. The job's next try, if it has one, comes no sooner. */
export class TryLater extends Refusal {
  constructor(
    message: string,
    readonly waitMs: number,
  ) {
    super("unavailable", message);
  }
}

interface SharedContext {
  now: Date;
  services: Services;
  /** Fires when the process stops, or the job's time or lease is up. A job that then throws is tried again. */
  signal: AbortSignal;
}

interface SystemJobContext extends SharedContext {
  database: Database;
}

/** Like an outside operation, a job holds no connection: `db` reads, and it writes in short turns. */
export interface OrgJobContext extends SharedContext {
  org: Org;
  /** Set when the job was enqueued in a project. */
  project?: Project;
  db: TenantDb;
  transaction<T>(work: (db: Transaction) => Promise<T>): Promise<T>;
}

export interface ProjectJobContext extends OrgJobContext {
  project: Project;
}

interface Declaration<Context, Payload> {
  name: string;
  /** Further tries after a throw, each about twice as late as the last, from 5 seconds. */
  retries?: number;
  /** Also runs this often, with no payload, for every project or every org. */
  everySeconds?: number;
  /** Narrows the schedule to the projects or orgs whose settings call for it. */
  scheduledFor?(owner: { settings: Record<string, unknown> }): boolean;
  /** May run more than once for one enqueueing, so it has to be safe to repeat. */
  run(context: Context, payload: Payload): Promise<void>;
}

/** A job as the runner holds it, with its own types erased. */
export interface Job extends Declaration<SharedContext, unknown> {
  level: "project" | "org" | "system";
  retries: number;
}

function tenantJob<Context, Payload>(
  level: "project" | "org",
  declaration: Declaration<Context, Payload>,
) {
  const { name, retries = DEFAULT_RETRIES } = declaration;
  return {
    ...declaration,
    level,
    retries,
    /** The job exists exactly if `db` commits, and runs as the same tenant. The payload is JSON. */
    enqueue(db: Transaction, payload: Payload, options: EnqueueOptions = {}): void {
      insertOnCommit(db, entryFor({ job: name, tenant: db.tenant, payload }, retries, options));
    },
  };
}

export function defineJob<Payload = undefined>(job: Declaration<ProjectJobContext, Payload>) {
  return tenantJob("project", job);
}

export function defineOrgJob<Payload = undefined>(job: Declaration<OrgJobContext, Payload>) {
  return tenantJob("org", job);
}

/** Upkeep that belongs to no tenant. A failed turn is not repeated: the next one makes up for it. */
export function defineSystemJob(
  job: Pick<Declaration<SystemJobContext, undefined>, "name" | "run"> & { everySeconds: number },
) {
  return { ...job, level: "system" as const, retries: 0 };
}
