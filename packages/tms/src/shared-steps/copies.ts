import type { Step } from "@proctor/db/cases";
import { isSameStep } from "../cases/content.ts";

/** Where a case's steps hold the shared ones word for word. Copies do not overlap. */
export function copiesIn(steps: Step[], shared: Step[]): number[] {
  const starts = [];
  for (let start = 0; start < steps.length; start++) {
    if (!shared.every((step, offset) => isSameStep(step, steps[start + offset]))) continue;
    starts.push(start);
    start += shared.length - 1;
  }
  return starts;
}

export function replaceCopies(steps: Step[], before: Step[], after: Step[]): Step[] {
  return copiesIn(steps, before).reduceRight(
    (replaced, start) => replaced.toSpliced(start, before.length, ...after),
    steps,
  );
}
