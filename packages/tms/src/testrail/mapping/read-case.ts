import type { testRail } from "@proctor/connectors";
import type { Project } from "@proctor/contract";
import type { Step } from "@proctor/db/cases";
import type { TheirCase } from "@proctor/db/testrail";
import { splitList } from "@proctor/formats";
import { applyChanges, type CaseState } from "../../cases/content.ts";
import { customFields, partKeys, readValue } from "./fields.ts";
import { fieldsOfTemplate, type CaseLayout } from "./layout.ts";
import { readStep, stepsIn } from "./steps.ts";
import { plainText, subjectOf, unsigned } from "./text.ts";

export const aliasOf = (remoteId: number) => `C${remoteId}`;

export const stateOf = (theirs: TheirCase): CaseState =>
  applyChanges({ suite: "", content: { title: "", steps: [] } }, theirs);

export const sharedStepsIn = ({ stepsKey }: CaseLayout, remote: testRail.Case) => [
  ...new Set(stepsIn(remote[stepsKey]).flatMap(({ shared_step_id: id }) => id ?? [])),
];

/** The case and version that Proctor last wrote to it, such as `TC-12/3`. */
export function signatureOn(remote: testRail.Case, project: Project): string | undefined {
  return Object.values(remote)
    .map((value) => subjectOf(value, project))
    .find(Boolean);
}

/** Only its template's fields count: a case keeps the old ones' values when its template changes. */
export function readCase(layout: CaseLayout, remote: testRail.Case, suite: string): TheirCase {
  const { stepsKey } = layout;
  const fields = fieldsOfTemplate(layout, remote.template_id);
  const has = (key: string) => fields.some((field) => field.key === key);
  const textAt = (key: string) => (has(key) ? unsigned(plainText(remote[key])) : "");
  const separated = (has(stepsKey) ? stepsIn(remote[stepsKey]) : []).flatMap((step): Step[] => {
    const shared =
      step.shared_step_id && !step.content && layout.sharedSteps.get(step.shared_step_id);
    return shared ? shared.steps : [readStep(step)];
  });
  const steps = [
    { action: textAt(partKeys.action), expected: textAt(partKeys.expected) },
    ...separated,
  ];
  return {
    suite,
    title: remote.title.trim(),
    ...(has(partKeys.description) && { description: textAt(partKeys.description) }),
    ...(has(partKeys.preconditions) && { preconditions: textAt(partKeys.preconditions) }),
    steps: steps.filter((step) => Object.values(step).some(Boolean)),
    priority: layout.priorities.find(({ id }) => id === remote.priority_id)?.name,
    requirements: splitList(remote.refs ?? "")
      .map((ref) => ref.trim())
      .filter(Boolean),
    ...(remote.labels?.length && {
      tags: remote.labels.flatMap(({ title, name }) => title || name || []),
    }),
    fields: Object.fromEntries(
      customFields(fields, stepsKey).map((field) => [
        field.name,
        readValue(field, remote[field.key]),
      ]),
    ),
  };
}
