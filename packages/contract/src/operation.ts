import type { z } from "zod";
import type { OrgRole, Project, ProjectRole, Scope } from "./caller.ts";
import type { ChangeKind } from "./change.ts";
import type { OrgContext, OutsideContext, ProjectContext, WriteContext } from "./context.ts";
import type { TenantDb, Transaction } from "./handles.ts";
import type { Proxied } from "./proxied.ts";

export const tiers = ["read", "minimal", "contained", "critical"] as const;
export type Tier = (typeof tiers)[number];

export const budgets = ["reads", "writes", "results"] as const;
export type Budget = (typeof budgets)[number];

export interface Cost {
  budget: Exclude<Budget, "reads">;
  amount: number;
}

/** Exactly what a call would change. An approval holds only while this stays the same. */
export interface Preview {
  summary: string;
  changes: { key: string; version?: number; title?: string; before?: unknown; after?: unknown }[];
}

type Schema = z.ZodType;

interface Declaration<Name, Input, Output extends Schema, T extends Tier, Context> {
  name: Name;
  /** What it does and, for an agent tool, what it cannot do. */
  description: string;
  /** `read` and `minimal` get a handle that cannot write; the others, one transaction. */
  tier: T;
  /** The subject it belongs to: a heading in the docs, and a `?toolsets=` name. */
  toolset: string;
  output: Output;
  /** The answer holds a credential, so it is never stored for replay. */
  showsSecret?: boolean;
  /** Input fields that are kept out of the audit log, such as a file's bytes. */
  unaudited?: string[];
  run(context: Context, input: z.output<Input>): Promise<NoInfer<z.output<Output>>>;
}

interface ProjectDeclaration<
  Name,
  Input,
  Output extends Schema,
  T extends Tier,
  Context,
> extends Declaration<Name, Input, Output, T, Context> {
  /** A function when the project's own vocabulary shapes the input. */
  input: Input | ((project: Project) => Input);
  /** Without one, only a person may call it. */
  scope?: Scope;
  /** By default `viewer` to read, `lead` for a critical call, and `tester` otherwise. */
  role?: ProjectRole;
  /** Needs a lead's approval until the project's policy says otherwise. */
  defaultRule?: "approve";
  /** In the default tool list. Other tools are found in the catalogue. */
  listed?: boolean;
  /** Answers even when the session has no reads left, so that an agent can find out why. */
  answersWhenStopped?: boolean;
  /** What a write spends, when it is not one of `writes`. Once it has run, its answer may tell. */
  spends?(input: z.output<Input>, answer?: NoInfer<z.output<Output>>): Cost | Cost[];
  /**
   * Names all that a write locks and changes, for one that an agent sends many of. Writes with
   * different subjects may share a transaction, in which no lock keeps them apart.
   */
  subject?(input: z.output<Input>): string | undefined;
  /** Whether the effect of an identical earlier call still stands, so that this is a replay. */
  stands?(
    context: ProjectContext,
    first: z.output<Output>,
    input: z.output<Input>,
  ): Promise<boolean>;
  /** For the person who approves. It should lock the rows that it describes. */
  preview?(context: WriteContext, input: z.output<Input>): Promise<Preview>;
  /** An agent write names the kinds of change that it makes, or why it cannot be undone. */
  undo?: ChangeKind[] | { impossible: string };
  /** For an outside operation that only needs transactions of its own, and calls no other system. */
  closedWorld?: boolean;
  /** Set on a tool that an upstream server runs. */
  proxied?: Proxied;
}

interface OrgDeclaration<
  Name,
  Input,
  Output extends Schema,
  T extends Tier,
  Context,
> extends Declaration<Name, Input, Output, T, Context> {
  input: Input;
  /** `admin` by default. `auditor` lets admins in too, and `member` everyone in the org. */
  role?: OrgRole;
}

type HandleFor<T extends Tier> = T extends "read" | "minimal" ? TenantDb : Transaction;

export type ProjectOperation = ProjectDeclaration<string, Schema, Schema, Tier, OrgContext> & {
  level: "project";
  outside: boolean;
};
export type OrgOperation = OrgDeclaration<string, Schema, Schema, Tier, OrgContext> & {
  level: "org";
};

/** An operation as the registry holds it, with its own types erased. */
export type Operation = ProjectOperation | OrgOperation;

export function defineOperation<
  const Name extends string,
  Input extends Schema,
  Output extends Schema,
  T extends Tier,
>(declaration: ProjectDeclaration<Name, Input, Output, T, ProjectContext<HandleFor<T>>>) {
  return { ...declaration, level: "project" as const, outside: false };
}

/** An operation that calls another system, and so holds no transaction while it runs. */
export function defineOutsideOperation<
  const Name extends string,
  Input extends Schema,
  Output extends Schema,
  T extends Tier,
>(declaration: ProjectDeclaration<Name, Input, Output, T, OutsideContext>) {
  return { ...declaration, level: "project" as const, outside: true };
}

/** An operation on the org as a whole. Only people call these. */
export function defineOrgOperation<
  const Name extends string,
  Input extends Schema,
  Output extends Schema,
  T extends Tier,
>(declaration: OrgDeclaration<Name, Input, Output, T, OrgContext<HandleFor<T>>>) {
  return { ...declaration, level: "org" as const };
}

export function isWrite({ tier }: { tier: Tier }): boolean {
  return tier === "contained" || tier === "critical";
}

export function proxiedOf(operation: Operation | undefined): Proxied | undefined {
  return operation?.level === "project" ? operation.proxied : undefined;
}

export type InputOf<O> = O extends { input: infer Input } ? z.input<Extract<Input, Schema>> : never;
export type OutputOf<O> = O extends { output: infer Output } ? z.output<Output> : never;
