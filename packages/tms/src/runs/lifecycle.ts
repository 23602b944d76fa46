import {
  defineChange,
  defineOperation,
  hasProjectRole,
  Refusal,
  text,
  type WriteContext,
} from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import type { RunState } from "@proctor/db/runs";
import { z } from "zod";
import { assertMayFinish } from "./agent-limits.ts";
import { hasResults } from "./items.ts";
import { runKeys, runReference } from "./keys.ts";
import {
  actorOf,
  assertChangeable,
  editRun,
  lockRun,
  resolveRun,
  setRunFields,
  type Run,
  type RunFields,
} from "./lookup.ts";
import { describeRun, runOutput } from "./summary.ts";

interface StateChange {
  by: string;
  to: RunState;
  before: Pick<Run, "state" | "stateSetBy" | "summary">;
}

const stateChanged = defineChange<StateChange>({
  kind: "run_state_changed",
  async undo({ db }, key, { by, to, before }) {
    const run = await lockRun(db, key);
    if (run.state === before.state || run.state === "discarded") return undefined;
    if (run.state !== to || run.stateSetBy !== by) {
      return { kept: `A person or another session has since made the run ${run.state}.` };
    }
    const finishedAt = before.state === "open" ? null : run.finishedAt;
    await setRunFields(db, run, { ...before, finishedAt, closedAt: null, closedBy: null });
    return undefined;
  },
});

async function moveRun(context: WriteContext, run: Run, to: RunState, fields: RunFields = {}) {
  const key = runKeys.format(run.number);
  if (run.state !== to) {
    const by = actorOf(context.author);
    const { state, stateSetBy, summary } = run;
    await editRun(context, run, { ...fields, state: to, stateSetBy: by });
    context.changed(stateChanged.of(key, { by, to, before: { state, stateSetBy, summary } }));
  }
  return describeRun(context.db, key);
}

const keyInput = z.strictObject({ key: runReference });

export const finishRun = defineOperation({
  name: "finish_run",
  description: "Hand a run to a person for sign-off; it then takes no reports. Cannot close it.",
  tier: "contained",
  scope: "report",
  toolset: "runs",
  listed: true,
  input: keyInput.extend({ summary: text(5_000).optional() }),
  output: runOutput,
  undo: [stateChanged],
  stands: async ({ db }, { key }) => (await resolveRun(db, key)).state === "awaiting_signoff",
  async run(context, { key, summary }) {
    const run = await lockRun(context.db, key);
    if (run.state !== "awaiting_signoff") {
      assertChangeable(run, context.author);
      assertMayFinish(context, run);
    } else if (summary !== undefined && summary !== run.summary) {
      throw new Refusal(
        "forbidden",
        `${key} is already finished, with another summary. A person can open it again with reopen_run.`,
      );
    }
    return moveRun(context, run, "awaiting_signoff", { summary, finishedAt: context.now });
  },
});

async function lockForClosing({ db, author }: WriteContext, key: string): Promise<Run> {
  const run = await lockRun(db, key);
  if (run.state === "discarded") assertChangeable(run, author);
  return run;
}

// It rises with every result, so an approval lapses even if the counts stay. A retraction lowers
// its item's `result` by less than its own sequence.
const resultsVersion = statement<{ version: number }, [run: number]>(`
  select (select coalesce(sum(result), 0)::int from run_items where run = $1)
    + (select coalesce(sum(sequence), 0)::int from results where run = $1 and retracts is not null)
    as version`);

export const closeRun = defineOperation({
  name: "close_run",
  description:
    "Sign a run off, which freezes its results. An agent cannot do so without a person's " +
    "approval; finish_run needs none.",
  tier: "critical",
  scope: "critical",
  toolset: "runs",
  input: keyInput,
  output: runOutput,
  undo: [stateChanged],
  stands: async ({ db }, { key }) => (await resolveRun(db, key)).state === "closed",
  async preview(context, { key }) {
    const run = await lockForClosing(context, key);
    const { title, state, progress } = await describeRun(context.db, key);
    const { version } = onlyRow(await resultsVersion(context.db, run.number));
    const { total, passed, failed, blocked, untested, inProgress } = progress;
    return {
      summary:
        `Close ${key}: of ${total}, ${passed} passed, ${failed} failed, ${blocked} blocked and ` +
        `${untested + inProgress} not finished.`,
      changes: [{ key, title, version, before: { state }, after: { state: "closed" } }],
    };
  },
  async run(context, { key }) {
    const { now, author } = context;
    const run = await lockForClosing(context, key);
    const finishedAt = run.finishedAt ?? now;
    return moveRun(context, run, "closed", {
      finishedAt,
      closedAt: now,
      closedBy: author.personId,
    });
  },
});

export const reopenRun = defineOperation({
  name: "reopen_run",
  description: "Open a finished or discarded run again. Reopening a closed run takes a lead.",
  tier: "contained",
  toolset: "runs",
  input: keyInput,
  output: runOutput,
  async run(context, { key }) {
    const run = await lockRun(context.db, key);
    if (run.state === "closed" && !hasProjectRole(context.caller.projectRole, "lead")) {
      throw new Refusal("forbidden", `${key} is signed off, so only a lead can reopen it.`);
    }
    // Another run may have taken over the build while this one was discarded.
    const build = run.state === "discarded" ? null : run.build;
    return moveRun(context, run, "open", {
      build,
      finishedAt: null,
      closedAt: null,
      closedBy: null,
    });
  },
});

export const discardRun = defineOperation({
  name: "discard_run",
  description: "Put away a run that was made by mistake and has no results.",
  tier: "contained",
  toolset: "runs",
  input: keyInput,
  output: runOutput,
  async run(context, { key }) {
    const run = await lockRun(context.db, key);
    if (run.state !== "discarded") assertChangeable(run, context.author);
    if (await hasResults(context.db, run)) {
      throw new Refusal("invalid_input", `${key} has results. Close it with close_run instead.`);
    }
    return moveRun(context, run, "discarded");
  },
});
