import { isWrite, type InputOf } from "@proctor/contract";
import { operations } from "@proctor/gateway";
import { inputSchema } from "@proctor/guard";
import type { Actor } from "@proctor/testkit";
import { adminWrites } from "./admin-writes.ts";
import type { Furnished } from "./build.ts";
import { caseWrites } from "./case-writes.ts";
import { findingWrites } from "./finding-writes.ts";
import { reads } from "./reads.ts";
import { runWrites } from "./run-writes.ts";
import { stockOf } from "./stock.ts";

type Known = (typeof operations)[number];

export interface Turn {
  /** Who is about to make the timed call. */
  caller: Actor;
  /** Never the same twice, so that a write is no replay. */
  id: number;
}

/** A function first makes what the call needs, which is not timed. */
type Prepared<Input> = Input | ((turn: Turn) => Input | Promise<Input>);

/** By operation, and then by a label for the input. */
export type Calls = {
  [Name in Known["name"]]?: Record<string, Prepared<InputOf<Extract<Known, { name: Name }>>>>;
};

const WAITS = "it waits on another system";
const NEEDS_TESTRAIL = "it needs a connected TestRail, and the scenario starts none";

/** What is not timed, and why. Being slow is no reason. */
export const UNTIMED: Partial<Record<Known["name"], string>> = {
  get_suite_health: "a batch job: it checks every case, and reports its progress",
  import_cases: "a batch job: it matches whole files against every case; see the import scenario",
  export_cases: "a batch job: it takes a snapshot of every case; see the import scenario",
  suggest_lint_words: "a batch job: it compares the last 1,000 promoted drafts with their cases",
  verify_audit: "a batch job: it reads the whole log; see the audit-chain scenario",
  scan_duplicates: "a batch job: it takes a turn of the scheduled scan, 100 cases at once",
  set_password: "its time is that of a password hash, which is costly on purpose",
  check_upstream: WAITS,
  add_upstream: WAITS,
  remove_upstream: WAITS,
  connect_upstream: "it needs an upstream with OAuth, and the scenario starts none",
  finish_upstream_consent: WAITS,
  get_ci_status: WAITS,
  trigger_ci: WAITS,
  connect_testrail: WAITS,
  update_testrail: NEEDS_TESTRAIL,
  sync_testrail: NEEDS_TESTRAIL,
  resolve_testrail_conflict: NEEDS_TESTRAIL,
  disconnect_testrail: NEEDS_TESTRAIL,
};

/** Reads first, so that they see the project as it was built. Throws if an operation is missing. */
export function everyCall(project: Furnished) {
  const stock = stockOf(project);
  const calls: Record<string, Record<string, Prepared<object>> | undefined> = {
    ...reads(project),
    ...caseWrites(project, stock),
    ...runWrites(project, stock),
    ...findingWrites(project, stock),
    ...adminWrites(project, stock),
  };
  const timed = operations.filter(({ name }) => !(name in UNTIMED));
  return [...timed.filter((one) => !isWrite(one)), ...timed.filter(isWrite)].flatMap(
    (operation) => {
      const { name } = operation;
      if (!calls[name] && (isWrite(operation) || inputSchema(operation).required?.length)) {
        throw new Error(`${name} is neither timed nor in UNTIMED, in large-project/calls.ts`);
      }
      return Object.entries(calls[name] ?? { "": {} }).map(([label, input]) => ({
        operation,
        label: label ? `${name}, ${label}` : name,
        prepare: async (turn: Turn) =>
          (typeof input === "function"
            ? await (input as (turn: Turn) => unknown)(turn)
            : input) as Record<string, unknown>,
      }));
    },
  );
}

export type Call = ReturnType<typeof everyCall>[number];
