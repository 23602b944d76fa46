import { testRail } from "@proctor/connectors";
import type { Step } from "@proctor/db/cases";
import { plainText } from "./text.ts";

/** A step's references are the last line of its data, as when it comes by XML file. */
const REFS_LINE = /(?:^|\n)Refs: (.+)$/;

export const stepsIn = (value: unknown) => testRail.steps.safeParse(value).data ?? [];

export function readStep(step: testRail.Steps[number]): Step {
  const refs = step.refs?.trim();
  const data = [plainText(step.additional_info), refs && `Refs: ${refs}`]
    .filter(Boolean)
    .join("\n");
  return {
    action: plainText(step.content),
    expected: plainText(step.expected),
    ...(data && { data }),
  };
}

export function writeStep({ action, expected, data = "" }: Step): testRail.Steps[number] {
  const [, refs] = REFS_LINE.exec(data) ?? [];
  return {
    content: action,
    expected,
    additional_info: data.replace(REFS_LINE, "") || undefined,
    refs,
  };
}
