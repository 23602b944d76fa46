import { Refusal, text, type Project } from "@proctor/contract";
import type { FieldValue } from "@proctor/db/cases";
import { z } from "zod";
import { vocabularySetting, type CustomField } from "../project/vocabulary.ts";
import { suiteReference } from "../suites/path.ts";
import { caseKeys, caseReference } from "./keys.ts";

/** A tag or a requirement key. */
export const label = text(200);
const MAX_LABELS = 100;
export const labels = z.array(label).max(MAX_LABELS);
export const versionNumber = z.int32().min(1);
export const caseReferences = z.array(caseReference).min(1).max(500);

/** For tags and requirements that a call adds to those that a case has. */
export function assertLabelsFit(caseNumber: number, ...lists: string[][]): void {
  if (lists.every((held) => new Set(held).size <= MAX_LABELS)) return;
  throw new Refusal(
    "too_large",
    `${caseKeys.format(caseNumber)} would have more than ${MAX_LABELS} tags or requirements. ` +
      "Remove some first.",
  );
}

const prose = z.string().max(100_000);

/** All that the store takes. Real cases are untidy, so this is far looser than a draft. */
export const storedContent = z.strictObject({
  title: text(2000),
  description: prose.optional(),
  preconditions: prose.optional(),
  steps: z
    .array(z.strictObject({ action: prose, expected: prose, data: prose.optional() }))
    .max(500),
  tags: labels.optional(),
  requirements: labels.optional(),
});

function valueSchema({ type, options = [] }: CustomField): z.ZodType<FieldValue> {
  switch (type) {
    case "text":
      return z.string().max(10_000);
    case "number":
      return z.number();
    case "boolean":
      return z.boolean();
    case "date":
      // A format, because the pattern of `z.iso.date()` would cost a model 150 tokens to read.
      return z
        .string()
        .refine((value) => z.iso.date().safeParse(value).success, "use a date such as 2027-01-31")
        .meta({ format: "date" });
    case "choice":
      return z.enum(options);
    case "choices":
      return z.array(z.enum(options)).max(options.length);
  }
}

type FieldsShape<Value> = {
  fields: z.ZodOptional<z.ZodType<Record<string, Value>, Record<string, Value>>>;
};

function fieldsFor(project: Project, writers: "agents" | "people"): CustomField[] {
  const { fields } = vocabularySetting.of(project);
  return writers === "people" ? fields : fields.filter(({ peopleOnly }) => !peopleOnly);
}

/** A project without custom fields has no `fields` input at all. */
function fieldsShape<Value>(fields: CustomField[], schemaOf: (field: CustomField) => z.ZodType) {
  const schemas = fields.map((field) => {
    const schema = schemaOf(field);
    return [field.name, field.description ? schema.describe(field.description) : schema] as const;
  });
  const all = z.strictObject(Object.fromEntries(schemas));
  const shape =
    fields.length > 0 ? { fields: all.safeParse({}).success ? all.optional() : all } : {};
  return shape as FieldsShape<Value>;
}

const priorityOf = (project: Project) => z.enum(vocabularySetting.of(project).priorities);

/** The project's own vocabulary, for a new case or draft. */
export function vocabularyForNew(project: Project, writers: "agents" | "people" = "agents") {
  return {
    priority: priorityOf(project).optional(),
    ...fieldsShape<FieldValue>(fieldsFor(project, writers), (field) => {
      const value = valueSchema(field);
      if (!field.required) return value.optional();
      return value.refine((given) => String(given).trim() !== "", "must not be empty");
    }),
  };
}

export function vocabularyForChanges(project: Project) {
  return {
    priority: priorityOf(project).optional(),
    ...fieldsShape<FieldValue>(fieldsFor(project, "agents"), (field) =>
      valueSchema(field).optional(),
    ),
  };
}

/** The parts of a case, each optional. */
export const changedParts = storedContent.partial().extend({ suite: suiteReference.optional() });

/** For people, who can also clear a priority or a custom field with null. */
export function caseChanges(project: Project) {
  return changedParts.extend({
    priority: priorityOf(project).nullish(),
    ...fieldsShape<FieldValue | null>(fieldsFor(project, "people"), (field) =>
      valueSchema(field).nullish(),
    ),
  });
}
