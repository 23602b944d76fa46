import { RE2JS } from "re2js";
import { z } from "zod";
import { compileTenantPattern } from "../tenant-pattern.ts";
import { failureClass, severity } from "./classes.ts";
import { lineAt, type Passage } from "./failure-text.ts";

const flags = RE2JS.CASE_INSENSITIVE | RE2JS.MULTILINE;

/** Pattern steps times characters, for one failure: the worst case of matching is this product. */
const matchingBudget = 4_000_000;

const statedPattern = z.strictObject({
  name: z.string().min(1).max(100),
  pattern: z.string().min(1).max(500).describe("An RE2 regular expression; letter case is ignored"),
  class: failureClass,
  severity: severity.optional(),
  likelyCause: z.string().min(1).max(1000),
  suggestedFix: z.string().min(1).max(1000).optional(),
});

function problemWith(source: string): string | undefined {
  const pattern = compileTenantPattern(source, flags);
  if ("problem" in pattern) return pattern.problem;
  return pattern.test("") ? "the pattern matches empty text, and so every failure" : undefined;
}

// Compiling is the costly check, so it waits for the others.
export const failurePattern = statedPattern.superRefine(({ pattern }, context) => {
  const message = context.issues.length === 0 && problemWith(pattern);
  if (message) context.addIssue({ code: "custom", path: ["pattern"], message });
});

export type FailurePattern = z.output<typeof failurePattern>;

export interface CompiledPattern {
  stated: FailurePattern;
  /** The steps that a character can cost. Plain text costs none, and is always sought in full. */
  cost: number;
  /** Where it first matches, or -1. */
  find(text: string): number;
}

/** Compiles patterns that `failurePattern` has accepted, once for any number of failures. */
export function compilePatterns(patterns: FailurePattern[]): CompiledPattern[] {
  return patterns.map((stated) => {
    if (!/[\\^$.*+?()[\]{}|]/.test(stated.pattern)) {
      const plain = stated.pattern.toLowerCase();
      return { stated, cost: 0, find: (text) => text.toLowerCase().indexOf(plain) };
    }
    const pattern = compileTenantPattern(stated.pattern, flags);
    if ("problem" in pattern)
      throw new Error(`Failure pattern "${stated.name}": ${pattern.problem}`);
    const find = (text: string) => {
      const matcher = pattern.matcher(text);
      return matcher.find() ? matcher.start() : -1;
    };
    return { stated, cost: pattern.programSize(), find };
  });
}

/** The start of the error and stack, and the end of the logs, as far as the budget goes. */
function affordable(passages: Passage[], patterns: CompiledPattern[]): Passage[] {
  let left = Math.floor(matchingBudget / patterns.reduce((sum, { cost }) => sum + cost, 0));
  return passages.map(({ source, text }) => {
    const length = Math.min(text.length, left);
    left -= length;
    return {
      source,
      text: source === "logs" ? text.slice(text.length - length) : text.slice(0, length),
    };
  });
}

/** The first listed pattern that matches, and whether any pattern saw only part of the text. */
export function matchPatterns(passages: Passage[], patterns: CompiledPattern[]) {
  const within = affordable(passages, patterns);
  const partial = within.some(({ text }, index) => text.length !== passages[index]?.text.length);
  for (const { stated, cost, find } of patterns) {
    for (const { source, text } of cost === 0 ? passages : within) {
      const position = find(text);
      if (position >= 0)
        return { partial, match: { stated, evidence: { source, text: lineAt(text, position) } } };
    }
  }
  return { partial };
}
