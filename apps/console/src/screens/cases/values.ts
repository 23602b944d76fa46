import type { Output } from "../../api/types.ts";

type Case = Output<"get_case">;
export type Step = Case["steps"][number];
export type FieldValue = NonNullable<Case["fields"]>[string];

/** What a case, a draft and a run's item all have. */
export type Content = Pick<
  Case,
  | "suite"
  | "title"
  | "description"
  | "preconditions"
  | "steps"
  | "priority"
  | "tags"
  | "requirements"
  | "fields"
>;

/** As the editor holds it: every part is there, if empty. */
export type Values = Required<Content>;

export function valuesOf(content: Partial<Content>): Values {
  return {
    suite: content.suite ?? "",
    title: content.title ?? "",
    description: content.description ?? "",
    preconditions: content.preconditions ?? "",
    steps: content.steps?.map(({ action, expected, data }) => ({ action, expected, data })) ?? [],
    priority: content.priority ?? "",
    tags: content.tags ?? [],
    requirements: content.requirements ?? [],
    fields: content.fields ?? {},
  };
}

const isSame = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

function differing<T extends object>(before: T, after: T) {
  const names = Object.keys({ ...before, ...after }) as (keyof T & string)[];
  return names.filter((name) => !isSame(before[name], after[name]));
}

/** Only what changed is sent, so an untidy part that nobody touched is never refused. */
export function changesBetween({ fields: had, ...before }: Values, { fields, ...after }: Values) {
  const parts = differing(before, after).map((name) => [name, after[name]]);
  const { priority, ...changes } = Object.fromEntries(parts) as Partial<typeof after>;
  const custom = differing(had, fields).map((name) => [name, fields[name] ?? null] as const);
  return {
    ...changes,
    ...(priority !== undefined && { priority: priority || null }),
    ...(custom.length > 0 && { fields: Object.fromEntries(custom) }),
  };
}

/**
 * Joins two edits of one version. Where both changed the same part, `mine` stays in the values
 * and the part is named in `clashes`, for the person to settle.
 */
export function merge(base: Values, mine: Values, theirs: Values) {
  const clashes: string[] = [];

  function pick<T>(name: string, was: T, my: T, their: T): T {
    if (isSame(my, was)) return their;
    if (!isSame(their, was) && !isSame(their, my)) clashes.push(name);
    return my;
  }
  const part = <K extends keyof Values>(name: K) =>
    pick(name, base[name], mine[name], theirs[name]);

  function steps(): Step[] {
    // Steps have no identity but their place, which holds only if neither edit moved any.
    const keptPlaces = ({ steps }: Values) =>
      steps.length === base.steps.length &&
      steps.every(
        (step, at) => isSame(step, base.steps[at]) || !base.steps.some((was) => isSame(was, step)),
      );
    if (!keptPlaces(mine) || !keptPlaces(theirs)) return part("steps");
    return mine.steps.map(
      (step, at) => pick(`step ${at + 1}`, base.steps[at], step, theirs.steps[at]) ?? step,
    );
  }

  const fields = Object.keys({ ...theirs.fields, ...mine.fields }).flatMap((name) => {
    const value = pick(name, base.fields[name], mine.fields[name], theirs.fields[name]);
    return value === undefined ? [] : [[name, value] as const];
  });
  const values: Values = {
    suite: part("suite"),
    title: part("title"),
    description: part("description"),
    preconditions: part("preconditions"),
    steps: steps(),
    priority: part("priority"),
    tags: part("tags"),
    requirements: part("requirements"),
    fields: Object.fromEntries(fields),
  };
  return { values, clashes };
}
