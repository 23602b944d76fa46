import { isDeepStrictEqual } from "node:util";
import type { CaseContent, FieldValue, Step } from "@proctor/db/cases";

/** What one version of a case, or one draft, says and where it is filed. */
export interface CaseState {
  /** The suite's path. */
  suite: string;
  content: CaseContent;
}

/** Only what changes. An empty text or list, or null, removes a part. */
export interface CaseChanges extends Partial<Omit<CaseContent, "priority" | "fields">> {
  suite?: string;
  priority?: string | null;
  fields?: Record<string, FieldValue | null | undefined>;
}

const isEmpty = (value: unknown) =>
  value == null || value === "" || (Array.isArray(value) && value.length === 0);

/** The one stored form of some content: empty optional parts are left out, and text is untouched. */
export function contentOf(given: CaseChanges & Pick<CaseContent, "title" | "steps">): CaseContent {
  const { title, description, preconditions, steps, priority, tags, requirements } = given;
  const fields = Object.entries(given.fields ?? {}).filter(
    (field): field is [string, FieldValue] => !isEmpty(field[1]),
  );
  return {
    title,
    ...(description && { description }),
    ...(preconditions && { preconditions }),
    steps: steps.map(({ action, expected, data }) => ({ action, expected, ...(data && { data }) })),
    ...(priority && { priority }),
    ...(tags?.length && { tags: [...new Set(tags)] }),
    ...(requirements?.length && { requirements: [...new Set(requirements)] }),
    ...(fields.length > 0 && { fields: Object.fromEntries(fields) }),
  };
}

const given = <T extends object>(object: T) =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as T;

export function applyChanges(state: CaseState, { suite, ...changes }: CaseChanges): CaseState {
  const fields = { ...state.content.fields, ...given(changes.fields ?? {}) };
  return {
    suite: suite ?? state.suite,
    content: contentOf({ ...state.content, ...given(changes), fields }),
  };
}

export function isSameState(one: CaseState, other: CaseState): boolean {
  return one.suite === other.suite && isDeepStrictEqual(one.content, other.content);
}

export const isSameStep = (one: Step, other: Step | undefined) =>
  one.action === other?.action && one.expected === other.expected && one.data === other.data;

function differing<T extends object>(before: T, after: T) {
  const names = Object.keys({ ...before, ...after }) as (keyof T & string)[];
  return names.filter((name) => !isDeepStrictEqual(before[name], after[name]));
}

/** The parts that differ, custom fields one by one. A part that `after` lacks is null. */
export function changesBetween(before: CaseState, after: CaseState): CaseChanges {
  const changesOf = <T extends object>(from: T, to: T) =>
    Object.fromEntries(differing(from, to).map((name) => [name, to[name] ?? null]));
  const { fields: fieldsBefore = {}, ...partsBefore } = before.content;
  const { fields: fieldsAfter = {}, ...partsAfter } = after.content;
  return {
    ...changesOf({ suite: before.suite, ...partsBefore }, { suite: after.suite, ...partsAfter }),
    fields: changesOf(fieldsBefore, fieldsAfter),
  };
}
