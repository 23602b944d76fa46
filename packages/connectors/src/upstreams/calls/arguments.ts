import { RawBytes, Refusal, type Caller } from "@proctor/contract";
import { z } from "zod";
import type { Definition } from "../protocol/list-tools.ts";
import { isFields, type Fields } from "../protocol/messages.ts";
import type { Terms } from "../review/terms.ts";
import { compileRules, fixedValues, type Rules } from "./rules.ts";
import { compileSchema, type Problem } from "./schema-check.ts";
import { fieldWithoutSecrets } from "./secrets.ts";

function credentialsIn(input: Fields, rules: Rules): Problem[] {
  const problems: Problem[] = [];
  for (const [field, value] of Object.entries(input)) {
    if (rules[field]?.allowSecrets || rules[field]?.fixed !== undefined) continue;
    const found = new Set<string>();
    fieldWithoutSecrets([field, value], found);
    if (found.size === 0) continue;
    const message = `holds what looks like a credential (${[...found].join(", ")}), so nothing was sent. Leave it out, or ask a lead to allow secrets in this field`;
    problems.push({ path: [field], message });
  }
  return problems;
}

/** Bytes would be sent on as base64, unseen by the other checks, by an approver and by the audit log. */
const bytesIn = ({ data }: Fields): Problem[] =>
  data instanceof RawBytes
    ? [{ path: ["data"], message: "send it in a JSON body, not as bytes" }]
    : [];

function compileChecks(definition: Definition, rules: Rules) {
  const checkSchema = compileSchema(definition.inputSchema);
  if ("problem" in checkSchema) {
    throw new Refusal("tool_disabled", "This tool's schema cannot be checked. Tell a lead.");
  }
  const checkRules = compileRules(rules);
  return (input: Fields) => [
    ...bytesIn(input),
    ...checkRules(input),
    ...checkSchema(input),
    ...credentialsIn(input, rules),
  ];
}

/** Passes what fits the pinned schema and the lead's rules, with the fixed values filled in. */
export function argumentsSchema(definition: Definition, { rules }: Terms): z.ZodType<Fields> {
  const fixed = fixedValues(rules);
  // Compiled on first use, since a project may have hundreds of tools that nobody calls.
  let problemsIn: ReturnType<typeof compileChecks> | undefined;
  return z.custom<Fields>(isFields, "must be an object").transform((given, context) => {
    const input = { ...fixed, ...given };
    problemsIn ??= compileChecks(definition, rules);
    for (const problem of problemsIn(input)) context.addIssue({ code: "custom", ...problem });
    return input;
  });
}

/** A field that was left out stays out: in an update, filling it in would erase what is there. */
export function attributed(input: Fields, field: string | null, caller: Caller): Fields {
  const text = field === null ? undefined : input[field];
  if (field === null || typeof text !== "string" || !caller.sessionId) return input;
  const label = caller.grant.label.replace(/\s+/g, " ");
  const line = `Written by the agent "${label}" for ${caller.person.email}, in Proctor session ${caller.sessionId}.`;
  return { ...input, [field]: `${text}\n\n${line}` };
}
