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
  12: "choices",
} as const;
type Kind = (typeof kinds)[keyof typeof kinds] | "other";

export interface CaseField {
  key: string;
  name: string;
  kind: Kind;
  options: testRail.Named[];
  /** Null for every template. */
  templates: number[] | null;
}

export type Lookups = Record<"user" | "milestone", testRail.Named[]>;

/** Lines of `1, Chrome`. */
function optionsIn(items: unknown): testRail.Named[] {
  return (typeof items === "string" ? items.split("\n") : []).flatMap((line) => {
    const [, id, name] = /^(\d+),(.*)$/.exec(line.trim()) ?? [];
    return name?.trim() ? { id: Number(id), name: name.trim() } : [];
  });
}

export function fieldsOfProject(
  all: testRail.Field[],
  project: number,
  types: testRail.Named[],
  lookups: Lookups,
): CaseField[] {
  const fields: CaseField[] = [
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

/** Keys with a place of their own in a Proctor case. */
export const partKeys = {
  preconditions: "custom_preconds",
  description: "custom_description",
  action: "custom_steps",
  expected: "custom_expected",
  steps: "custom_steps_separated",
} as const;

export const isCustom = ({ key }: CaseField) => !Object.values<string>(partKeys).includes(key);

export function vocabularyEntry({ name, kind, options }: CaseField): CustomField {
  const field = { name, peopleOnly: true };
  if (kind === "number" || kind === "boolean") return { ...field, type: kind };
  if (kind !== "choice" && kind !== "choices") return { ...field, type: "text" };
  return { ...field, type: kind, options: [...new Set(options.map((option) => option.name))] };
}

export function readValue({ kind, options }: CaseField, value: unknown): FieldValue | null {
  if (value === null || value === undefined) return null;
  const nameOf = (id: unknown) =>
    options.find((option) => option.id === id)?.name ?? JSON.stringify(id);
  if (kind === "choices") return [value].flat().map(nameOf);
  if (kind === "choice" || kind === "user" || kind === "milestone")
    return value ? nameOf(value) : null;
  if (kind === "boolean") return Boolean(value);
  if (typeof value === "number") return value;
  return typeof value === "string" ? unsigned(plainText(value)) : JSON.stringify(value);
}

/** Undefined for a value that the field cannot take. */
export function writeValue({ kind, options }: CaseField, value: FieldValue | null): unknown {
  if (kind === "other" || kind === "steps") return undefined;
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
