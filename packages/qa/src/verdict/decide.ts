import { z } from "zod";
import type { severity } from "../diagnosis/classes.ts";

export const verdictOutput = z.object({
  decision: z.enum(["go", "conditional", "no_go"]),
  /** The weightiest first. */
  reasons: z.array(z.object({ effect: z.enum(["go", "conditional", "no_go"]), text: z.string() })),
});
type Verdict = z.output<typeof verdictOutput>;

export const tallyOutput = z.object({
  total: z.number(),
  passed: z.number(),
  failed: z.number(),
  blocked: z.number(),
  skipped: z.number(),
  /** With those that were begun and not finished. */
  untested: z.number(),
});

interface Result {
  outcome: "passed" | "failed" | "blocked" | "skipped" | "untested" | "in_progress";
  flaky?: boolean;
  unverified?: boolean;
  /** Every failure behind it belongs to a defect that a lead deferred. */
  accepted?: boolean;
}

interface Evidence {
  results: Result[];
  defects: {
    key: string;
    severity: z.output<typeof severity>;
    state: "open" | "fixed" | "deferred" | "closed" | "withdrawn";
  }[];
}

/** With more than this share blocked or untested, too little is known to ship at all. */
const MOST_UNKNOWN = 0.1;
const KEYS_SHOWN = 10;

const number = (value: number) => value.toLocaleString("en");

export function tally(results: Result[]): z.output<typeof tallyOutput> {
  const counts = {
    total: results.length,
    passed: 0,
    failed: 0,
    blocked: 0,
    skipped: 0,
    untested: 0,
  };
  for (const { outcome } of results) counts[outcome === "in_progress" ? "untested" : outcome] += 1;
  return counts;
}

function defectReasons({ defects }: Evidence): Verdict["reasons"] {
  const listing = (effect: Verdict["decision"], label: string, state: string, grave?: boolean) => {
    const keys = defects
      .filter((defect) => defect.state === state)
      .filter(
        ({ severity }) => grave === undefined || grave === ["critical", "high"].includes(severity),
      )
      .map(({ key }) => key);
    const more = keys.length > KEYS_SHOWN ? ` and ${keys.length - KEYS_SHOWN} more` : "";
    const text = `${label}: ${keys.slice(0, KEYS_SHOWN).join(", ")}${more}.`;
    return keys.length > 0 ? [{ effect, text }] : [];
  };
  return [
    ...listing("no_go", "Open critical or high defects", "open", true),
    ...listing("conditional", "Open medium or low defects", "open", false),
    ...listing("conditional", "Defects fixed but not yet closed", "fixed"),
    ...listing("conditional", "Deferred defects", "deferred"),
  ];
}

function resultReasons({ results }: Evidence): Verdict["reasons"] {
  const { total, passed, failed, blocked, skipped, untested } = tally(results);
  const marked = (outcome: string, mark: "accepted" | "flaky" | "unverified") =>
    results.filter((result) => result.outcome === outcome && result[mark]).length;
  const accepted = marked("failed", "accepted");
  const unknown = blocked + untested > total * MOST_UNKNOWN ? "no_go" : "conditional";
  const counted: [Verdict["decision"], string, number][] = [
    ["no_go", "Failed", failed - accepted],
    [unknown, "Blocked", blocked],
    [unknown, "Untested", untested],
    ["conditional", "Failed because of a deferred defect", accepted],
    ["conditional", "Skipped", skipped],
    ["conditional", "Passed only on a retry", marked("passed", "flaky")],
    ["conditional", "Passed with no expected result to check", marked("passed", "unverified")],
  ];
  return [
    ...(passed === 0 ? [{ effect: "no_go" as const, text: "Nothing has passed." }] : []),
    ...counted
      .filter(([, , count]) => count > 0)
      .map(([effect, label, count]) => ({
        effect,
        text: `${label}: ${number(count)} of ${number(total)}.`,
      })),
  ];
}

/** Go means that everything passed at the first attempt and that no defect remains. */
export function decide(evidence: Evidence): Verdict {
  const reasons = [...resultReasons(evidence), ...defectReasons(evidence)].sort(
    (a, b) => Number(b.effect === "no_go") - Number(a.effect === "no_go"),
  );
  const [weightiest] = reasons;
  if (weightiest) return { decision: weightiest.effect, reasons };
  const { length } = evidence.results;
  const text = `Passed: ${number(length)} of ${number(length)}, and no defect remains.`;
  return { decision: "go", reasons: [{ effect: "go", text }] };
}
