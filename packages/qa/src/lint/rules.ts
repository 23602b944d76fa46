import { isSameInEssence } from "../similarity/fingerprint.ts";
import type { StepText } from "../text/case-text.ts";
import { excerpt } from "../text/excerpt.ts";
import { visibleText } from "../text/markdown.ts";
import { statementsOf } from "./statements.ts";
import { vaguenessOf } from "./vagueness.ts";
import { HEDGE, PLACEHOLDER } from "./vocabulary.ts";

/** What a project adds to the built-in rules. */
export interface LintOptions {
  vagueWords?: readonly string[] | undefined;
  /** In characters; 0 or absent sets no minimum. */
  minExpectedLength?: number | undefined;
}

/** An `error` refuses a draft. A `warning` is shown to its author and its reviewer. */
export type Severity = "error" | "warning";

type StepRule = (
  step: StepText & { expected: string },
  options: LintOptions,
) => { severity: Severity; message: string } | undefined;

const MEND =
  'Say what the tester sees: a message, a value, a page or a changed state, as in: The banner reads "Order placed".';
const MAX_ACTIONS_IN_STEP = 5;
const NUMBERED_LINE = /^[ \t]*\d{1,2}[.)] /gm;
const SYLLABIC = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

const warning = (message: string) => ({ severity: "warning" as const, message });

/** A Chinese, Japanese or Korean character says about as much as three letters. */
function lengthOf(text: string): number {
  return Array.from(visibleText(text)).length + 2 * (text.match(SYLLABIC)?.length ?? 0);
}

export const STEP_RULES = {
  missing_action: ({ action }) =>
    action.trim() ? undefined : warning("The step has no action. Say what the tester does."),

  missing_expected: ({ expected }) =>
    expected
      ? undefined
      : warning("The step has no expected result. Add one, or move set-up to the preconditions."),

  vague_expected: ({ expected }, { vagueWords = [] }) => {
    const vagueness = expected && vaguenessOf(expected, vagueWords);
    if (!vagueness) return undefined;
    const phrase = excerpt(vagueness.phrase);
    return vagueness.sure
      ? { severity: "error", message: `Nobody could check ${phrase}. ${MEND}` }
      : warning(`${phrase} leaves the tester to decide what is right. ${MEND}`);
  },

  short_expected: ({ expected }, { minExpectedLength = 0 }) =>
    expected && lengthOf(expected) < minExpectedLength
      ? {
          severity: "error",
          message: `This project asks for expected results of at least ${minExpectedLength} characters. ${MEND}`,
        }
      : undefined,

  uncertain_expected: ({ expected }) => {
    const hedge = HEDGE.exec(statementsOf(expected).join("\n"))?.[0];
    return hedge
      ? warning(`With ${excerpt(hedge)} the step cannot fail. Name the one outcome that passes.`)
      : undefined;
  },

  expected_repeats_action: ({ action, expected }) =>
    expected && isSameInEssence(expected, action)
      ? warning("The expected result repeats the action. Say what the action leads to.")
      : undefined,

  placeholder: ({ action, expected }) => {
    const placeholder = PLACEHOLDER.exec(`${action}\n${expected}`)?.[0];
    return placeholder
      ? warning(`The step still holds ${excerpt(placeholder)}. Write out what it stands for.`)
      : undefined;
  },

  crowded_step: ({ action }) => {
    const actions = visibleText(action).match(NUMBERED_LINE)?.length ?? 0;
    return actions > MAX_ACTIONS_IN_STEP
      ? warning(`The step holds ${actions} actions. Split it, so that a failure points to one.`)
      : undefined;
  },
} satisfies Record<string, StepRule>;
