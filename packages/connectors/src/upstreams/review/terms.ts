import { isWrite, quote, Refusal, tiers, withMost } from "@proctor/contract";
import { z } from "zod";
import { argumentRule, fixedValues } from "../calls/rules.ts";
import { compileSchema } from "../calls/schema-check.ts";
import type { Definition } from "../protocol/list-tools.ts";

const fieldName = z.string().min(1).max(200);

/** On what terms a lead approves a tool. */
export const terms = z.strictObject({
  tier: z.enum(tiers),
  sendsOut: z
    .union(
      [
        z.boolean(),
        z.enum(["after_other_sources", "on_other_hosts"]),
        z.strictObject({ visits: fieldName }),
      ],
      {
        error:
          'use true, false, "after_other_sources", "on_other_hosts" or {"visits": <the field with the URL>}',
      },
    )
    .describe("Whether a call needs approval once its session has read untrusted content"),
  rules: withMost(50, z.record(fieldName, argumentRule)).describe(
    "By field: what narrows the tool's own schema",
  ),
  attribution: fieldName.nullable().describe("A text field that gets a line on who wrote it"),
  repeatable: z.boolean().describe("A finished write may be sent again at once"),
});

export type Terms = z.output<typeof terms>;

export const fieldsOf = ({ inputSchema }: Definition) => Object.keys(inputSchema.properties ?? {});

/** Every call would be refused for such a value, and the agent cannot even see its field. */
function unfitFixedValue({ inputSchema }: Definition, { rules }: Terms) {
  const { type, properties, $schema, $defs, definitions } = inputSchema;
  const checkFields = compileSchema({ type, properties, $schema, $defs, definitions });
  return "problem" in checkFields ? undefined : checkFields(fixedValues(rules))[0];
}

/** A rule on a field that does not exist would guard nothing, and look as if it did. */
export function assertTermsFit(definition: Definition, given: Terms, path: string): void {
  const refuse = (where: string, problem: string) =>
    new Refusal("invalid_input", `${path}${where}: ${problem}.`);
  const compiled = compileSchema(definition.inputSchema);
  if ("problem" in compiled) {
    throw refuse("", `the schema of ${definition.name} cannot be checked: ${compiled.problem}`);
  }
  const fields = fieldsOf(definition);
  const mentioned: [where: string, field: string | null][] = [
    ...Object.keys(given.rules).map((field): [string, string] => [".rules", field]),
    [".attribution", given.attribution],
    [".sendsOut", typeof given.sendsOut === "object" ? given.sendsOut.visits : null],
  ];
  for (const [where, field] of mentioned) {
    if (field === null || fields.includes(field)) continue;
    const has = fields.join(", ") || "none";
    throw refuse(where, `${definition.name} has no field ${quote(field)}; it has ${has}`);
  }
  const unfit = unfitFixedValue(definition, given);
  if (unfit) throw refuse(`.rules.${unfit.path.toSpliced(1, 0, "fixed").join(".")}`, unfit.message);
  if (given.attribution !== null && !isWrite(given)) {
    throw refuse(".attribution", "only a contained or critical tool writes something to attribute");
  }
}
