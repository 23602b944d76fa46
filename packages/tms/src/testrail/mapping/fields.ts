import type { testRail } from "@proctor/connectors";
import type { FieldValue } from "@proctor/db/cases";
import type { CustomField } from "../../project/vocabulary.ts";
import { cut, plainText, unsigned } from "./text.ts";

/** By `type_id`. A type that is not here is pulled as JSON text, and never pushed. */
const kinds = {
  1: "text",
  2: "number",
  3: "prose",
  4: "text",
  5: "boolean",
  6: "choice",
  7: "user",
  8: "text",
  9: "milestone",
  10: "steps",
  11: "stepResults",
  12: "choices",
} as const;
type Kind = (typeof kinds)[keyof typeof kinds] | "other";

/** Of cases or of results. */
export interface Field {
  key: string;
  name: string;
  kind: Kind;
  options: testRail.Named[];
  /** Null for every template. */
  templates: number[] | null;
}

type Lookups = Record<"user" | "milestone", testRail.Named[]>;

/** Lines of `1, Chrome`. */
function optionsIn(items: unknown): testRail.Named[] {
  return (typeof items === "string" ? items.split("\n") : []).flatMap((line) => {
    const [, id, name] = /^(\d+),(.*)$/.exec(line.trim()) ?? [];
    return name?.trim() ? { id: Number(id), name: name.trim() } : [];
  });
}

export function builtInCaseFields(types: testRail.Named[], lookups: Lookups): Field[] {
  return [
    { key: "type_id", name: "Type", kind: "choice", options: types, templates: null },
    { key: "estimate", name: "Estimate", kind: "text", options: [], templates: null },
    {
      key: "milestone_id",
      name: "Milestone",
      kind: "milestone",
      options: lookups.milestone,
      templates: null,
    },
  ];
}

export function fieldsOfProject(
  all: testRail.Field[],
  project: number,
  lookups: Lookups,
  builtIn: Field[] = [],
): Field[] {
  const fields = [...builtIn];
  for (const { configs, label, system_name: key, ...field } of all) {
    const config =
      configs.find(({ context }) => context.project_ids?.includes(project)) ??
      configs.find(({ context }) => context.is_global);
    if (!config || !field.is_active) continue;
    const kind = (kinds as Record<number, Kind>)[field.type_id] ?? "other";
    const isTaken = label in Object.prototype || fields.some(({ name }) => name === label);
    fields.push({
      key,
      kind,
      name: cut(isTaken ? `${label} (${key})` : label, 100),
      options:
        kind === "user" || kind === "milestone" ? lookups[kind] : optionsIn(config.options.items),
      templates: field.include_all ? null : (field.template_ids ?? []),
    });
  }
  return fields;
}

/** Keys with a place of their own in a Proctor case, beside that of separate steps. */
export const partKeys = {
  preconditions: "custom_preconds",
  description: "custom_description",
  action: "custom_steps",
  expected: "custom_expected",
} as const;

/** The field of separate steps has another name where it was once removed and made again. */
export function stepsKeyAmong(fields: Field[]): string {
  const usual = "custom_steps_separated";
  const keys = fields.filter(({ kind }) => kind === "steps").map(({ key }) => key);
  return keys.includes(usual) ? usual : (keys[0] ?? usual);
}

export function customFields(fields: Field[], stepsKey: string): Field[] {
  const placed: string[] = [...Object.values(partKeys), stepsKey];
  return fields.filter(({ key }) => !placed.includes(key));
}

export function vocabularyEntry({ name, kind, options }: Field): CustomField {
  const field = { name, peopleOnly: true };
  if (kind === "number" || kind === "boolean") return { ...field, type: kind };
  if (kind !== "choice" && kind !== "choices") return { ...field, type: "text" };
  return { ...field, type: kind, options: [...new Set(options.map((option) => option.name))] };
}

export function readValue({ kind, options }: Field, value: unknown): FieldValue | null {
  if (value === null || value === undefined) return null;
  const nameOf = (id: unknown) =>
    options.find((option) => option.id === id)?.name ?? JSON.stringify(id);
  if (kind === "choices") return [value].flat().map(nameOf);
  if (kind === "choice" || kind === "user" || kind === "milestone") {
    // 0 is no choice, unless an option has that number.
    return value || options.some(({ id }) => id === value) ? nameOf(value) : null;
  }
  if (kind === "boolean") return Boolean(value);
  if (typeof value === "number") return value;
  return typeof value === "string" ? unsigned(plainText(value)) : JSON.stringify(value);
}

/** Undefined for a value that the field cannot take. */
export function writeValue({ kind, options }: Field, value: FieldValue | null): unknown {
  if (kind === "other" || kind === "steps" || kind === "stepResults") return undefined;
  if (value === null) return kind === "choices" ? [] : kind === "boolean" ? false : null;
  if (kind === "text" || kind === "prose") return String(value);
  if (kind === "number") return Number.isInteger(value) ? value : undefined;
  if (kind === "boolean") return typeof value === "boolean" ? value : undefined;
  const ids = [value].flat().map((name) => idOf(options, String(name)));
  if (ids.includes(undefined)) return undefined;
  return kind === "choices" ? ids : ids[0];
}

export const idOf = (options: testRail.Named[], name: string) =>
  options.find((option) => option.name.toLowerCase() === name.toLowerCase())?.id;
