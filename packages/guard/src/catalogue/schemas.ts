import { isWrite, proxiedOf, type Operation, type Project } from "@proctor/contract";
import { z } from "zod";

export type JsonSchema = z.core.JSONSchema.BaseSchema;

/** Stands in for a project where none is at hand: in OpenAPI, the CLI and the docs. */
const newProject: Project = { id: "", key: "project", name: "Project", settings: {} };

const inputs = new WeakMap<Project, Map<Operation, z.ZodType>>();

export function inputOf(operation: Operation, project: Project = newProject): z.ZodType {
  if (typeof operation.input !== "function") return operation.input;
  const known = inputs.get(project) ?? new Map<Operation, z.ZodType>();
  const schema = known.get(operation) ?? operation.input(project);
  inputs.set(project, known.set(operation, schema));
  return schema;
}

function toJsonSchema(
  schema: z.ZodType,
  io: "input" | "output",
  trim?: (node: JsonSchema) => void,
) {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, {
    io,
    override({ jsonSchema: node }) {
      if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
      if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
      if (node.format) delete node.pattern;
      trim?.(node);
    },
  });
  return rest as JsonSchema;
}

export function inputSchema(operation: Operation, project?: Project): JsonSchema {
  return toJsonSchema(inputOf(operation, project), "input");
}

/** Without the lengths of texts: a model pays for them in every conversation, and seldom meets one. */
export function modelInputSchema(operation: Operation, project: Project): JsonSchema {
  const pinned = proxiedOf(operation)?.inputSchema;
  if (pinned) return pinned;
  return toJsonSchema(inputOf(operation, project), "input", (node) => {
    delete node.maxLength;
    delete node.minLength;
    delete node.propertyNames;
    if (JSON.stringify(node.additionalProperties) === "{}") delete node.additionalProperties;
  });
}

/** The operation's own output and what the guard adds. Answers may gain fields, so it is open. */
export function outputSchema(operation: Operation): JsonSchema {
  const schema = toJsonSchema(operation.output, "output", (node) => {
    if (node.additionalProperties === false) delete node.additionalProperties;
  });
  const isTool = operation.level === "project" && operation.scope !== undefined;
  return {
    ...schema,
    properties: {
      ...schema.properties,
      ...(isWrite(operation) && { replayed: { type: "boolean" } }),
      ...(isTool && { budgetWarning: { type: "string" } }),
    },
  };
}
