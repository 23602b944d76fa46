import { defineSetting, text } from "@proctor/contract";
import { z } from "zod";

const distinct = (names: string[]) => new Set(names).size === names.length;
const choices = (max: number) =>
  z.array(text(200)).min(1).max(max).refine(distinct, "must not repeat a value");

export const MAX_FIELDS = 100;
export const MAX_PRIORITIES = 50;
const CHOICE_TYPES = ["choice", "choices"] as const;

export const customField = z
  .strictObject({
    name: text(100).refine((name) => !(name in Object.prototype), "is reserved; choose another"),
    type: z.enum(["text", "number", "boolean", "date", ...CHOICE_TYPES]),
    options: choices(200).optional(),
    /** New cases and drafts must give it. */
    required: z.boolean().optional(),
    description: text(200).optional(),
    /** Left out of agents' tool schemas. Fields that an import adds start so. */
    peopleOnly: z.boolean().optional(),
  })
  .refine(({ required, peopleOnly }) => !(required && peopleOnly), {
    path: ["peopleOnly"],
    message: "agents could not draft a case without a required field; set only one of the two",
  })
  .refine(({ type, options }) => CHOICE_TYPES.some((choice) => choice === type) === !!options, {
    path: ["options"],
    message: "give options for the types choice and choices, and for no other",
  });
export type CustomField = z.output<typeof customField>;

export const vocabularyInput = z.strictObject({
  /** From lowest to highest. */
  priorities: choices(MAX_PRIORITIES),
  fields: z
    .array(customField)
    .max(MAX_FIELDS)
    .refine((fields) => distinct(fields.map(({ name }) => name)), "must not repeat a name"),
  /** How this team writes cases, in its own words, for agents to follow. */
  conventions: z.string().max(4000),
});

export const vocabularyOutput = z.object({
  priorities: z.array(z.string()).default(["low", "medium", "high", "critical"]),
  fields: z.array(z.object(customField.shape)).default([]),
  conventions: z.string().default(""),
});

export const vocabularySetting = defineSetting("vocabulary", vocabularyOutput);
