import { TestRailError, type testRail } from "@proctor/connectors";
import { quote } from "@proctor/contract";
import type { Step } from "@proctor/db/cases";
import { changesBetween, type CaseState } from "../../cases/content.ts";
import { copiesIn } from "../../shared-steps/copies.ts";
import { customFields, idOf, partKeys, writeValue, type Field } from "./fields.ts";
import { fieldsOfTemplate, type Layout } from "./layout.ts";
import { sharedStepsIn } from "./read-case.ts";
import { writeStep } from "./steps.ts";

const MAX_TITLE = 250;

const unfit = (why: string) => new TestRailError("rejected", `Not sent: ${why}.`);

/** The project's default if it has separate steps, or else the first that does. */
export function templateForNew(layout: Layout): number | undefined {
  const templates = layout.templates.toSorted(
    (a, b) => Number(!a.is_default) - Number(!b.is_default),
  );
  const having = (key: string) =>
    templates.find(({ id }) => fieldsOfTemplate(layout, id).some((field) => field.key === key));
  return (having(layout.stepsKey) ?? having(partKeys.action) ?? templates[0])?.id;
}

/** Steps that are still a shared set's, word for word, go back as a reference to it. */
function separated(layout: Layout, steps: Step[], remote: testRail.Case | undefined): object[] {
  const written: object[][] = steps.map((step) => [writeStep(step)]);
  for (const id of remote ? sharedStepsIn(layout, remote) : []) {
    const shared = layout.sharedSteps.get(id)?.steps ?? [];
    for (const start of shared.length > 0 ? copiesIn(steps, shared) : []) {
      written.fill([], start, start + shared.length)[start] = [{ shared_step_id: id }];
    }
  }
  return written.flat();
}

function asText(steps: Step[], textOf: (step: Step) => string): string {
  const number = (index: number) => (steps.length > 1 ? `${index + 1}. ` : "");
  return steps.map((step, index) => number(index) + textOf(step)).join("\n");
}

function stepKeys(
  layout: Layout,
  has: (key: string) => boolean,
  steps: Step[],
  remote?: testRail.Case,
) {
  const inText = has(partKeys.action) && has(partKeys.expected);
  if (has(layout.stepsKey) && !(inText && remote?.[partKeys.action] && steps.length < 2)) {
    const emptied = inText && remote && { [partKeys.action]: "", [partKeys.expected]: "" };
    return { ...emptied, [layout.stepsKey]: separated(layout, steps, remote) };
  }
  if (!inText) throw unfit("the case's template in TestRail has no field for steps");
  return {
    ...(has(layout.stepsKey) && { [layout.stepsKey]: [] }),
    [partKeys.action]: asText(steps, ({ action, data }) =>
      data ? `${action}\nData: ${data}` : action,
    ),
    [partKeys.expected]: asText(steps, ({ expected }) => expected),
  };
}

function customKeys(fields: Field[], before: CaseState, after: CaseState) {
  const changed = changesBetween(before, after).fields ?? {};
  const written = fields
    .filter((field) => Object.hasOwn(changed, field.name))
    // Every case in TestRail has a type.
    .filter(({ key, name }) => key !== "type_id" || changed[name] !== null);
  return Object.fromEntries(
    written.map((field) => {
      const value = changed[field.name] ?? null;
      const sent = writeValue(field, value);
      if (sent !== undefined) return [field.key, sent];
      throw unfit(`TestRail's field ${quote(field.name)} cannot hold ${quote(String(value))}`);
    }),
  );
}

/** The keys that turn `before` into `after`, each checked against the template. Often none. */
export function changedKeys(
  layout: Layout,
  template: number | null | undefined,
  { before, after }: Record<"before" | "after", CaseState>,
  remote?: testRail.Case,
): Record<string, unknown> {
  const fields = fieldsOfTemplate(layout, template);
  const has = (key: string) => fields.some((field) => field.key === key);
  const changed = changesBetween(before, after);
  const { title, steps, priority, requirements = [] } = after.content;
  const keys: Record<string, unknown> = customKeys(
    customFields(fields, layout.stepsKey),
    before,
    after,
  );
  if ("title" in changed) {
    if (title.length > MAX_TITLE) throw unfit(`TestRail's titles hold ${MAX_TITLE} characters`);
    keys.title = title;
  }
  if ("priority" in changed && priority) {
    keys.priority_id = idOf(layout.priorities, priority);
    if (!keys.priority_id) throw unfit(`TestRail has no priority ${quote(priority)}`);
  }
  if ("requirements" in changed) keys.refs = requirements.join(", ");
  for (const part of ["description", "preconditions"] as const) {
    if (part in changed && has(partKeys[part])) keys[partKeys[part]] = after.content[part] ?? "";
  }
  return { ...keys, ...("steps" in changed && stepKeys(layout, has, steps, remote)) };
}

/** The field that carries the signature. */
export function signatureKey(layout: Layout, template: number | null | undefined): string {
  const prose = fieldsOfTemplate(layout, template).filter(({ kind }) => kind === "prose");
  const field = prose.find(({ key }) => key === partKeys.preconditions) ?? prose[0];
  if (!field) throw unfit("its template in TestRail has no text field to say who wrote it");
  return field.key;
}
