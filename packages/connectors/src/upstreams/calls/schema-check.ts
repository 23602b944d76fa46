import { createContext, Script } from "node:vm";
import { Refusal } from "@proctor/contract";
import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { LRUCache } from "lru-cache";
import type { Definition } from "../protocol/list-tools.ts";
import { isFields, type Fields } from "../protocol/messages.ts";

const TIME_LIMIT_MS = 250;
/** After a check ran out of time, its schema rests, so that a stream of calls cannot stall others. */
const REST_MS = 10_000;

/** With these keywords, a short input can take for ever to check. */
const CAN_RUN_AWAY = /"(?:pattern|patternProperties|format|uniqueItems|\$(?:ref|dynamicRef))":/;
const DECLARES_FIELDS_ELSEWHERE =
  /^(?:additionalProperties|unevaluatedProperties|patternProperties|allOf|anyOf|oneOf|if|\$ref)$/;

type Schema = Definition["inputSchema"];

export interface Problem {
  path: string[];
  message: string;
}

type SchemaCheck = (input: Fields) => Problem[];

const timed = { context: createContext({}), script: new Script("work()") };

function withinTimeLimit<T>(work: () => T): T {
  timed.context.work = work;
  return timed.script.runInContext(timed.context, { timeout: TIME_LIMIT_MS }) as T;
}

function problemOf({ instancePath, keyword, params, message }: ErrorObject): Problem {
  const path = instancePath.split("/").slice(1);
  const { missingProperty, additionalProperty, allowedValues } = params as Fields;
  if (keyword === "required")
    return { path: [...path, String(missingProperty)], message: "is required" };
  if (keyword === "additionalProperties") {
    return { path: [...path, String(additionalProperty)], message: "is not a field of this tool" };
  }
  if (keyword === "enum")
    return { path, message: `must be one of ${JSON.stringify(allowedValues)}` };
  return { path, message: message ?? "is not allowed" };
}

/** Patterns that are fine in most engines, such as `\-`, are errors in Unicode mode. */
const lenientRegExp = Object.assign(
  (source: string, flags: string) => {
    try {
      return new RegExp(source, flags);
    } catch {
      return new RegExp(source);
    }
  },
  { code: "lenientRegExp" },
);

/** Servers call a field with a default required, and fill it in themselves. */
function excuseDefaults(_key: string, part: unknown): unknown {
  if (!isFields(part)) return part;
  const { required, properties } = part;
  if (!Array.isArray(required) || !isFields(properties)) return part;
  const hasDefault = (field: unknown) => isFields(field) && "default" in field;
  return { ...part, required: required.filter((name) => !hasDefault(properties[String(name)])) };
}

function build({ $schema, $async, ...schema }: Schema): ValidateFunction {
  const Dialect = /draft-0[467]/.test(String($schema)) ? Ajv : Ajv2020;
  const ajv = new Dialect({
    strict: false,
    logger: false,
    meta: false,
    validateSchema: false,
    ownProperties: true,
    // In binary, 19.99 is no whole multiple of 0.01.
    multipleOfPrecision: 6,
    code: { regExp: lenientRegExp },
  });
  addFormats(ajv);
  // A field that the schema does not mention was never reviewed, so it does not pass.
  const isOpen =
    !schema.properties || Object.keys(schema).some((key) => DECLARES_FIELDS_ELSEWHERE.test(key));
  return ajv.compile(isOpen ? schema : { ...schema, additionalProperties: false });
}

function checkWith(validate: ValidateFunction, text: string): SchemaCheck {
  const canRunAway = CAN_RUN_AWAY.test(text);
  let restsUntil = 0;
  const problemsIn = (input: Fields) =>
    validate(input) ? [] : (validate.errors ?? []).map(problemOf);
  if (!canRunAway) return problemsIn;
  return (input) => {
    if (performance.now() >= restsUntil) {
      try {
        return withinTimeLimit(() => problemsIn(input));
      } catch {
        restsUntil = performance.now() + REST_MS;
      }
    }
    throw new Refusal(
      "too_large",
      "Checking arguments against this tool's schema took too long. Send simpler ones shortly.",
    );
  };
}

const compiled = new LRUCache<string, SchemaCheck>({ max: 2_000 });

/** Compiles a server's JSON Schema, which is trusted no more than the server. */
export function compileSchema(schema: Schema): SchemaCheck | { problem: string } {
  const text = JSON.stringify(schema);
  try {
    const check =
      compiled.get(text) ?? checkWith(build(JSON.parse(text, excuseDefaults) as Schema), text);
    compiled.set(text, check);
    return check;
  } catch (error) {
    return { problem: (error as Error).message.slice(0, 300).toWellFormed() };
  }
}
