import type { Caller } from "@proctor/contract";
import type { Step } from "@proctor/db/cases";
import { diffArrays } from "diff";
import { z } from "zod";
import { isTooLongFor } from "../fitted.ts";
import { changesBetween, isSameStep, type CaseState } from "./content.ts";
import { fieldValueOutput, stepOutput } from "./output.ts";

const side = z.union([fieldValueOutput, stepOutput]).optional();

export const differenceOutput = z.object({
  /** A part such as `title` or `steps`, or a custom field as `fields.<name>`. */
  field: z.string(),
  /** For `steps`: its number afterwards or, if it was removed, the number it had. */
  step: z.number().optional(),
  before: side,
  after: side,
});
type Difference = z.output<typeof differenceOutput>;

export function diffStates(before: CaseState, after: CaseState): Difference[] {
  const { steps, fields = {}, ...parts } = changesBetween(before, after);
  const [from, to] = [before, after].map(({ suite, content }) => ({ suite, ...content }));
  return [
    ...(Object.keys(parts) as (keyof typeof parts)[]).map((field) => ({
      field,
      before: from?.[field],
      after: to?.[field],
    })),
    ...Object.keys(fields).map((name) => ({
      field: `fields.${name}`,
      before: from?.fields?.[name],
      after: to?.fields?.[name],
    })),
    ...(steps ? diffSteps(before.content.steps, steps) : []),
  ];
}

/** Aligned, so that one inserted step does not show all the later ones as changed. */
function diffSteps(before: Step[], after: Step[]): Difference[] {
  const differences: Difference[] = [];
  let replaceable: Difference[] = [];
  let oldNumber = 0;
  let newNumber = 0;
  for (const run of diffArrays(before, after, { comparator: isSameStep })) {
    for (const step of run.value) {
      if (!run.added) oldNumber++;
      if (!run.removed) newNumber++;
      if (run.removed) {
        const removal = { field: "steps", step: oldNumber, before: step };
        differences.push(removal);
        replaceable.push(removal);
      } else if (run.added) {
        const replaced = replaceable.shift();
        if (replaced) Object.assign(replaced, { step: newNumber, after: step });
        else differences.push({ field: "steps", step: newNumber, after: step });
      } else {
        replaceable = [];
      }
    }
  }
  return differences;
}

/** The `field`s of `diffStates`, without the cost of aligning steps. */
export function changedFields(before: CaseState, after: CaseState): string[] {
  const { steps, fields = {}, ...parts } = changesBetween(before, after);
  const custom = Object.keys(fields).map((name) => `fields.${name}`);
  return [...Object.keys(parts), ...custom, ...(steps ? ["steps"] : [])];
}

interface Changed {
  changes?: Difference[];
}

function placesOnly<Holder extends Changed>(holder: Holder): Holder {
  return { ...holder, changes: holder.changes?.map(({ field, step }) => ({ field, step })) };
}

/** In an answer that is too long, changes say only where they are. */
export function withFittingChanges<Answer extends Changed & { stale?: Changed }>(
  caller: Caller,
  answer: Answer,
): Answer {
  if (!answer.changes || !isTooLongFor(caller, answer)) return answer;
  return {
    ...placesOnly(answer),
    stale: answer.stale && placesOnly(answer.stale),
    shortened: "Changes lack before and after: get_case gives each version of the case.",
  };
}
