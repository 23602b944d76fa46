import type { Services, TenantDb, WriteContext } from "@proctor/contract";

/** All of a handler's context that can be had in the bulk process. */
export type TaskContext = Omit<WriteContext, "services" | "caller">;

/** As much of that as one task needs. */
export type Lent = Partial<Omit<TaskContext, "db">> & { db: TenantDb };

type Needs = Lent & { services?: never; caller?: never };

type WithServices = { services: Services };

/** A task as the bulk process holds it, with its own types erased. */
export interface Task {
  name: string;
  run(context: Lent, input: unknown): Promise<unknown>;
}

interface Declaration<Context, Input, Output> {
  name: string;
  /** Work of a few milliseconds is done on the spot, and waits neither for that process nor in it. */
  isSmall(input: Input): boolean;
  /** Its input and output are copied between processes, so they hold no functions or classes. */
  run(context: Context, input: Input): Promise<Output>;
}

/** Work that would hold up other tenants' calls. The gateway's `bulk-process.ts` has the list. */
export function defineTask<Context extends Needs, Input, Output>(
  task: Declaration<Context, Input, Output>,
) {
  return {
    ...task,
    perform(context: Context & WithServices, input: Input): Promise<Output> {
      if (task.isSmall(input)) return task.run(context, input);
      const { services }: WithServices = context;
      return services.bulk.run(task.name, context, input) as Promise<Output>;
    },
  };
}
