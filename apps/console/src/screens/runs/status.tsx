import type { ReactNode } from "react";
import type { Output } from "../../api/types.ts";
import { Badge, type Tone } from "../../components/badge.tsx";
import { Legend, Meter } from "../../components/chart.tsx";
import { words } from "../../components/format.ts";

export type Run = Output<"list_runs">["runs"][number];
export type Row = Output<"list_run_items">["items"][number];
type Outcome = Row["outcome"];

/** Failures first. */
export const outcomeTones = {
  failed: "bad",
  blocked: "warn",
  in_progress: "info",
  untested: "neutral",
  passed: "good",
  skipped: "neutral",
} satisfies Record<Outcome, Tone>;

/** The project's own word, in the colour of what it counts as. */
export function Status({ of }: { of: { status: string; outcome: Outcome } }) {
  return <Badge tone={outcomeTones[of.outcome]}>{words(of.status)}</Badge>;
}

export function Marks({ of }: { of?: { unverified?: boolean; flaky?: boolean } }) {
  return (
    <>
      {of?.unverified && <Badge tone="warn">Unverified</Badge>}
      {of?.flaky && <Badge tone="warn">Flaky</Badge>}
    </>
  );
}

const states = {
  open: ["info", "Open"],
  awaiting_signoff: ["warn", "Awaiting sign-off"],
  closed: ["neutral", "Closed"],
  discarded: ["neutral", "Discarded"],
} as const;

export function RunState({ run }: { run: Pick<Run, "state"> }) {
  const [tone, label] = states[run.state];
  return <Badge tone={tone}>{label}</Badge>;
}

function partsOf({ passed, failed, blocked, inProgress, skipped }: Run["progress"]) {
  const counts = { passed, failed, blocked, in_progress: inProgress, skipped };
  return Object.entries(counts).map(([outcome, value]) => ({
    name: words(outcome),
    tone: outcomeTones[outcome as Outcome],
    value,
  }));
}

export function Progress({ of }: { of: Run["progress"] }) {
  return <Meter total={of.total} parts={partsOf(of)} />;
}

/** The bar with its legend, and beside that the caller's own summary. */
export function ProgressInFull({ of, children }: { of: Run["progress"]; children: ReactNode }) {
  return (
    <>
      <Progress of={of} />
      <div className="row spread">
        <Legend parts={partsOf(of).filter(({ value }) => value > 0)} />
        <span className="muted small" aria-live="polite">
          {children}
        </span>
      </div>
    </>
  );
}

export const takesResults = ({ state }: Run) => state === "open" || state === "awaiting_signoff";

export function itemPage(
  run: string,
  item: { case: string; configuration?: string },
  filters = {},
) {
  const { configuration } = item;
  const search = new URLSearchParams({ ...filters, ...(configuration && { configuration }) });
  return `runs/${run}/${item.case}${search.size > 0 ? `?${search}` : ""}`;
}
