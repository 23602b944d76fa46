import {
  Cancellation,
  type Author,
  type Caller,
  type Change,
  type Operation,
  type OrgContext,
  type Progress,
  type ProjectContext,
  type Services,
  type Tenant,
  type TenantDb,
} from "@proctor/contract";
import type { Database } from "@proctor/db";
import type { Attempt } from "../audit/event.ts";
import type { Allowance } from "../budgets/allowance.ts";

/** What a face hands to the guard. Nothing in it is trusted yet. */
export interface CallRequest {
  name: string;
  input: unknown;
  idempotencyKey?: string;
  cancellation?: Cancellation;
  progress?(progress: Progress): void;
}

export function tenantOf({ org, project }: Caller): Tenant {
  return { orgId: org.id, projectId: project?.id };
}

const readers = new WeakMap<object, TenantDb>();

/** A reading handle holds no state, so the calls on one snapshot of a tenant share it. */
export function readerFor(database: Database, caller: Caller): TenantDb {
  const snapshot = caller.project ?? caller.org;
  let reader = readers.get(snapshot);
  if (!reader) readers.set(snapshot, (reader = database.reader(tenantOf(caller))));
  return reader;
}

/** A call that has passed policy and validation. */
export class Call {
  readonly caller: Caller;
  readonly now: Date;
  readonly idempotencyKey: string | undefined;
  /** A sentence that says why a lead has to approve this one call, whatever the policy says. */
  approvalDemand: string | undefined;
  /** Fires when the handler should stop. */
  cancellation: Cancellation;

  constructor(
    readonly attempt: Attempt,
    readonly operation: Operation,
    readonly input: unknown,
    /** Only an agent's call has one. */
    readonly allowance: Allowance | undefined,
    private readonly request: CallRequest,
    private readonly services: Services,
  ) {
    this.caller = attempt.caller;
    this.now = attempt.now;
    this.idempotencyKey = request.idempotencyKey;
    this.cancellation = request.cancellation ?? new Cancellation();
  }

  get wantsProgress(): boolean {
    return this.request.progress !== undefined;
  }

  context<Handle extends TenantDb>(db: Handle): OrgContext<Handle> {
    const { caller, request } = this;
    const author: Author = {
      personId: caller.person.id,
      via: caller.grant.kind,
      sessionId: caller.sessionId ?? null,
      client: caller.client ?? null,
    };
    const context = {
      db,
      caller,
      project: caller.project,
      author,
      now: this.now,
      services: this.services,
      signal: () => this.cancellation.signal,
      progress: (progress: Progress) => request.progress?.(progress),
      changed: (change: Change) => void this.attempt.changes.push(change),
    };
    return context;
  }

  /** Policy has made sure that a project's operation is called in a project. */
  projectContext<Handle extends TenantDb>(db: Handle): ProjectContext<Handle> {
    return this.context(db) as ProjectContext<Handle>;
  }

  run(context: OrgContext): Promise<object> {
    return Promise.resolve(this.operation.run(context, this.input) as object);
  }
}
