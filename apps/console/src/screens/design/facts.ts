import type { Input } from "../../api/types.ts";
import { jsonObjectIn, listOf } from "../../components/format.ts";

export type Facts = Omit<Input<"design_tests">, "cursor">;
type Field = NonNullable<Facts["fields"]>[number];
export type UxState = NonNullable<Facts["uxStates"]>[number];

export type Row = Record<string, string>;

/** The form as it is typed. */
export interface Typed {
  feature: string;
  fields: Row[];
  rules: Row[];
  roles: Row[];
  transitions: Row[];
  parameters: Row[];
  uxStates: UxState[];
  document: string;
  operation: string;
}

export const blank: Typed = {
  feature: "",
  fields: [],
  rules: [],
  roles: [],
  transitions: [],
  parameters: [],
  uxStates: [],
  document: "",
  operation: "",
};

export const fieldTypes: Field["type"][] = [
  "string",
  "text",
  "password",
  "email",
  "url",
  "phone",
  "uuid",
  "integer",
  "number",
  "date",
  "datetime",
  "boolean",
  "enum",
  "array",
];

function fieldOf({ name = "", type, required, least, most, allowed }: Row): Field {
  const field: Field = { name, type: type as Field["type"], required: required === "required" };
  const isDate = type === "date" || type === "datetime";
  const limit = (typed?: string) => {
    if (!typed) return undefined;
    if (Number.isNaN(Number(typed))) throw new Error(`${name}: "${typed}" is not a number.`);
    return Number(typed);
  };
  const limits = isDate
    ? { min: least || undefined, max: most || undefined }
    : type === "integer" || type === "number"
      ? { min: limit(least), max: limit(most) }
      : { minLength: limit(least), maxLength: limit(most) };
  if (!allowed) return { ...field, ...limits };
  const isListed = type === "enum" || type === "array";
  return {
    ...field,
    ...limits,
    ...(isListed ? { values: listOf(allowed) } : { pattern: allowed }),
  };
}

function statesOf(rows: Row[]): Facts["states"] {
  const transitions = rows.map(({ from = "", action = "", to = "" }) => ({ from, action, to }));
  const [first] = transitions;
  const states = [...new Set(transitions.flatMap(({ from, to }) => [from, to]))];
  return first && { initial: first.from, states, transitions };
}

function documentOf({ document, operation }: Typed): Partial<Facts> {
  if (!document.trim()) return {};
  const parsed = jsonObjectIn("JSON Schema or OpenAPI", document);
  const isOpenApi = ["paths", "requestBody", "parameters"].some((name) => name in parsed);
  return isOpenApi ? { openapi: parsed, operation: operation || undefined } : { schema: parsed };
}

export function factsOf(typed: Typed): Facts {
  const parameters = typed.parameters.map(
    ({ name = "", values = "" }) => [name, listOf(values)] as const,
  );
  return {
    feature: typed.feature,
    fields: typed.fields.map(fieldOf),
    rules: typed.rules.map(({ name = "", rule = "", violation = "" }) => ({
      name,
      rule,
      violation,
    })),
    roles: typed.roles.map(({ role = "", access }) => ({ role, allowed: access === "allowed" })),
    uxStates: typed.uxStates,
    states: statesOf(typed.transitions),
    combinations: parameters.length > 0 ? Object.fromEntries(parameters) : undefined,
    ...documentOf(typed),
  };
}
