import { unescape } from "node:querystring";
import { z } from "zod";
import { DesignError, type Json } from "./case.ts";
import { limits } from "./facts.ts";
import type { Field, Note } from "./field.ts";

const maxProperties = 100;
const tooManyProperties = `An object has over ${maxProperties} properties`;
const underived = [
  "not",
  "if",
  "contains",
  "prefixItems",
  "patternProperties",
  "dependentRequired",
  "dependentSchemas",
  "dependencies",
  "minProperties",
  "maxProperties",
];
const count = z.int().min(0);
const option = z
  .unknown()
  .refine((value) => JSON.stringify(value).length <= 202, "An option has over 200 characters");
const exclusive = z.union([z.number(), z.boolean()]);
const keywords = z
  .object({
    $ref: z.string().max(300),
    type: z.union([z.string(), z.array(z.string()).max(7)]),
    format: z.string(),
    enum: z.array(option).min(1).max(300),
    minimum: z.number(),
    maximum: z.number(),
    exclusiveMinimum: exclusive,
    exclusiveMaximum: exclusive,
    multipleOf: z.number().positive(),
    minLength: count,
    maxLength: count,
    pattern: z.string().max(500),
    minItems: count,
    maxItems: count,
    uniqueItems: z.boolean(),
    properties: z
      .record(z.string().max(60), z.unknown())
      .refine((all) => Object.keys(all).length <= maxProperties, tooManyProperties),
    required: z.array(z.string().max(60)).max(maxProperties),
    items: z.unknown(),
    const: option,
    readOnly: z.boolean(),
    example: z.unknown(),
    examples: z.unknown(),
    allOf: z.array(z.unknown()).max(100),
    anyOf: z.array(z.unknown()).max(100),
    oneOf: z.array(z.unknown()).max(100),
    ...Object.fromEntries(underived.map((keyword) => [keyword, z.unknown()])),
  })
  .partial();
type Schema = z.output<typeof keywords>;

const formatTypes = new Map<string | undefined, Field["type"]>([
  ["email", "email"],
  ["uri", "url"],
  ["uuid", "uuid"],
  ["date", "date"],
  ["date-time", "datetime"],
  ["password", "password"],
]);
const lowerLimits = ["minimum", "exclusiveMinimum", "minLength", "minItems"] as const;
const upperLimits = ["maximum", "exclusiveMaximum", "maxLength", "maxItems"] as const;
const maxParts = 2000;

/** Parses part of a document, naming the place when it is malformed. */
export function read<Shape extends z.ZodType>(
  shape: Shape,
  value: unknown,
  where: string,
): z.output<Shape> {
  const parsed = shape.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new DesignError(`Cannot read ${where}: ${z.prettifyError(parsed.error).slice(0, 500)}`);
}

/** Both schemas at once, as `allOf` means it. */
function intersect(one: Schema, other: Schema): Schema {
  const merged: Schema = { ...one, ...other };
  for (const name of [...lowerLimits, ...upperLimits]) {
    const [a, b] = [one[name], other[name]];
    if (typeof a !== "number" || typeof b !== "number") continue;
    merged[name] = lowerLimits.some((lower) => lower === name) ? Math.max(a, b) : Math.min(a, b);
  }
  if (one.enum && other.enum) merged.enum = one.enum.filter((value) => other.enum?.includes(value));
  if (one.required && other.required)
    merged.required = [...new Set([...one.required, ...other.required])];
  if (one.properties && other.properties) {
    const properties = new Map(Object.entries(one.properties));
    for (const [name, part] of Object.entries(other.properties)) {
      properties.set(name, properties.has(name) ? { allOf: [properties.get(name), part] } : part);
    }
    merged.properties = Object.fromEntries(properties);
  }
  const size = Math.max(merged.required?.length ?? 0, Object.keys(merged.properties ?? {}).length);
  if (size > maxProperties) throw new DesignError(`${tooManyProperties}. Design it in parts.`);
  if (merged.enum?.length === 0) throw new DesignError("The enums of an `allOf` share no value.");
  return merged;
}

/** Derives fields from the schemas of one document, following references inside it only. */
export class SchemaReader {
  #parts = 0;
  #fields = 0;
  readonly #document: unknown;
  readonly #note: Note;

  constructor(document: unknown, note: Note) {
    this.#document = document;
    this.#note = note;
  }

  target(reference: string): unknown {
    const [base, ...keys] = reference.split("/");
    const found = keys.reduce<unknown>((holder, escaped) => {
      // A pointer in an address is percent-encoded first.
      const key = unescape(escaped).replaceAll("~1", "/").replaceAll("~0", "~");
      return holder && typeof holder === "object"
        ? Object.getOwnPropertyDescriptor(holder, key)?.value
        : undefined;
    }, this.#document);
    if (base === "#" && found !== undefined) return found;
    throw new DesignError(
      `$ref "${reference.slice(0, 200)}" is not in the document. Include what it points to; nothing is fetched.`,
    );
  }

  /** One schema without `$ref` and `allOf`. Each reference that it follows joins `followed`. */
  #flatten(source: unknown, name: string, followed: Set<string>, depth = 0): Schema {
    if (++this.#parts > maxParts || depth > 20) {
      throw new DesignError(`The schema of "${name}" is circular, or has over ${maxParts} parts.`);
    }
    const {
      $ref,
      allOf = [],
      anyOf,
      oneOf,
      ...own
    } = read(keywords, source === true ? {} : source, `the schema of "${name}"`);
    if ($ref !== undefined) followed.add($ref);
    const branches = (anyOf ?? oneOf ?? []).filter(
      (branch) => (branch as Schema | null)?.type !== "null",
    );
    const parts = [
      ...($ref === undefined ? [] : [this.target($ref)]),
      ...allOf,
      ...branches.slice(0, 1),
    ];
    const flat = parts
      .map((part) => this.#flatten(part, name, followed, depth + 1))
      .reduce(intersect, own);
    return branches.length > 1 ? { ...flat, oneOf: branches } : flat;
  }

  /** The field for a schema, or nothing when it is read-only or contains itself. */
  field(source: unknown, name: string, outer: ReadonlySet<string> = new Set()): Field | undefined {
    const followed = new Set<string>();
    const schema = this.#flatten(source, name, followed);
    if (schema.readOnly === true) return undefined;
    if (schema.properties && [...followed].some((reference) => outer.has(reference))) {
      this.#note(`${name} contains itself, and is left out.`);
      return undefined;
    }
    if (++this.#fields > limits.fields + 1) {
      throw new DesignError(`The schema has over ${limits.fields} fields. Design it in parts.`);
    }
    const skipped = underived.filter((keyword) => keyword in schema);
    if (skipped.length > 0)
      this.#note(`The test data for ${name} ignores ${skipped.join(", ")}: check it.`);
    const types = [schema.type ?? []].flat().filter((type) => type !== "null");
    const inside = schema.properties ? new Set([...outer, ...followed]) : outer;
    const field = this.#typed(schema, name, types[0], inside);
    if (!field || (!schema.oneOf && types.length <= 1)) return field;
    this.#note(
      `${name} has several forms. The first gives its value; design each form for its limits.`,
    );
    return { name, type: "opaque", item: field, blankIsValue: true };
  }

  #typed(
    schema: Schema,
    name: string,
    type: string | undefined,
    outer: ReadonlySet<string>,
  ): Field | undefined {
    const base = { name, blankIsValue: true };
    const values = ("const" in schema ? [schema.const] : schema.enum) as Json[] | undefined;
    if (values) return { ...base, type: "enum", values };
    if (type === "object" || schema.properties) {
      const required = new Set(schema.required);
      const properties = new Map<string, unknown>(Object.entries(schema.properties ?? {}));
      for (const key of required) if (!properties.has(key)) properties.set(key, {});
      const children = [...properties].flatMap(([key, part]) => {
        const child = part === false ? undefined : this.field(part, key, outer);
        return child ? [{ ...child, required: required.has(key) }] : [];
      });
      return { ...base, type: "object", children };
    }
    if (type === "array") {
      const { minItems: minLength, maxItems: maxLength, uniqueItems } = schema;
      const item = this.field(schema.items ?? {}, name, outer);
      return item && { ...base, type, item, minLength, maxLength, uniqueItems };
    }
    if (type === "integer" || type === "number") {
      const {
        minimum: min,
        maximum: max,
        exclusiveMinimum: above,
        exclusiveMaximum: below,
      } = schema;
      // OpenAPI 3.0 writes `exclusiveMinimum: true` beside `minimum`.
      const exclusiveMin = typeof above === "number" ? above : above ? min : undefined;
      const exclusiveMax = typeof below === "number" ? below : below ? max : undefined;
      return { ...base, type, min, max, exclusiveMin, exclusiveMax, step: schema.multipleOf };
    }
    if (type !== "string") return { ...base, type: type === "boolean" ? type : "opaque" };
    const { format, minLength, maxLength, pattern, examples } = schema;
    const example = (schema.example ?? (Array.isArray(examples) ? examples[0] : undefined)) as
      Json | undefined;
    const text: Field = {
      ...base,
      type: formatTypes.get(format) ?? type,
      minLength,
      maxLength,
      pattern,
      example,
    };
    if (format === undefined || formatTypes.has(format)) return text;
    this.#note(
      `The format "${format.slice(0, 40)}" of ${name} is not known: check its test value, or give an example.`,
    );
    return { ...base, type: "opaque", item: text };
  }
}

export function schemaFields(schema: unknown, note: Note): Field[] {
  const children = new SchemaReader(schema, note).field(schema, "the input", new Set())?.children;
  if (children?.length) return children;
  throw new DesignError(
    "`schema` must describe one object with `properties`. For oneOf or anyOf, give one form at a time.",
  );
}
