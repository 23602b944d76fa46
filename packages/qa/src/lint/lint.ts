import type { CaseText, StepText } from "../text/case-text.ts";
import { STEP_RULES, type LintOptions, type Severity } from "./rules.ts";

type StepRuleName = keyof typeof STEP_RULES;
type LintRule = StepRuleName | "no_observable_step";

export interface Finding {
  /** Counted from 1; null when the finding is about the whole case. */
  step: number | null;
  rule: LintRule;
  severity: Severity;
  /** What is wrong and how to mend it. */
  message: string;
}

type Steps = Pick<CaseText, "steps">;

const STEP_RULE_NAMES = Object.keys(STEP_RULES) as StepRuleName[];
export const LINT_RULES: readonly LintRule[] = [...STEP_RULE_NAMES, "no_observable_step"];

function lintStep(step: StepText, number: number, options: LintOptions): Finding[] {
  const trimmed = { ...step, expected: step.expected?.trim() ?? "" };
  return STEP_RULE_NAMES.flatMap((rule) => {
    const problem = STEP_RULES[rule](trimmed, options);
    return problem ? { step: number, rule, ...problem } : [];
  });
}

function isUnobservable({ rule, severity }: Finding): boolean {
  return rule === "missing_expected" || (rule === "vague_expected" && severity === "error");
}

/** Every finding for a case or a draft, in the order of its steps. */
export function lintCase({ steps }: Steps, options: LintOptions = {}): Finding[] {
  const byStep = steps.map((step, index) => lintStep(step, index + 1, options));
  const findings = byStep.flat();
  if (byStep.every((found) => found.some(isUnobservable))) {
    findings.push({
      step: null,
      rule: "no_observable_step",
      severity: "error",
      message: "No step names anything observable. Give at least one a result that can be checked.",
    });
  }
  return findings;
}

/** The findings that an edit brings in. Faults that the case already had do not count against it. */
export function lintEdit(before: Steps, after: Steps, options: LintOptions = {}): Finding[] {
  const identity = ({ steps }: Steps, { step, rule, message }: Finding) =>
    JSON.stringify([rule, message, step && (steps[step - 1]?.expected ?? "")]);
  const inherited = new Map<string, number>();
  for (const finding of lintCase(before, options)) {
    const key = identity(before, finding);
    inherited.set(key, (inherited.get(key) ?? 0) + 1);
  }
  return lintCase(after, options).filter((finding) => {
    const key = identity(after, finding);
    const left = inherited.get(key) ?? 0;
    inherited.set(key, left - 1);
    return left <= 0;
  });
}

/** The text of an `unverifiable` refusal, or nothing if the findings hold no error. */
export function refusalText(findings: readonly Finding[]): string | undefined {
  const lines = findings
    .filter(({ severity }) => severity === "error")
    .map(({ step, message }) => (step === null ? message : `Step ${step}: ${message}`));
  return lines.length > 0 ? lines.join("\n") : undefined;
}
