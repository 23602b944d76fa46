import { z } from "zod";
import { DesignError } from "./case.ts";
import type { Field, Note } from "./field.ts";
import { read, SchemaReader } from "./schema-fields.ts";

const object = z.record(z.string(), z.unknown());
const content = z.record(z.string(), z.object({ schema: z.unknown().optional() }));
const parameterList = z.array(z.unknown()).max(100).default([]);
const operationShape = z.object({ parameters: parameterList, requestBody: z.unknown().optional() });
const places = z.enum(["path", "query", "header", "cookie"]);
const parameterShape = z.object({
  name: z.string().max(60),
  in: places,
  required: z.boolean().default(false),
  schema: z.unknown().optional(),
  content: content.optional(),
});
/** The specification has these ignored as parameters: other parts of a document describe them. */
const reservedHeaders = /^(?:accept|content-type|authorization)$/i;
const methods = ["get", "put", "post", "delete", "patch", "head", "options"];

/** The operation, and the parameters that its path adds. */
function findOperation(document: Record<string, unknown>, wanted: string | undefined) {
  if (document.paths === undefined) return { source: document, shared: [] };
  const operations = Object.entries(
    read(z.record(z.string(), object), document.paths, "`paths`"),
  ).flatMap(([path, item]) =>
    methods
      .filter((method) => item[method])
      .map((method) => ({
        route: `${method.toUpperCase()} ${path}`,
        source: read(object, item[method], path),
        item,
      })),
  );
  const found = operations.find(({ route, source }) =>
    wanted === undefined
      ? operations.length === 1
      : route === wanted || source.operationId === wanted,
  );
  if (found)
    return {
      source: found.source,
      shared: read(parameterList, found.item.parameters, found.route),
    };
  const some = operations.slice(0, 20).map(({ route }) => route.slice(0, 100));
  throw new DesignError(
    `Set \`operation\` to one of the document's ${operations.length} operations, such as: ${some.join(", ")}.`,
  );
}

function asText(field: Field): Field {
  return { ...field, textual: true, item: field.item && asText(field.item) };
}

/** The fields of a request, under `path`, `query`, `header`, `cookie` and `body`. */
export function openApiFields(
  document: Record<string, unknown>,
  wanted: string | undefined,
  note: Note,
): Field[] {
  if ("swagger" in document)
    throw new DesignError("`openapi` is Swagger 2. Convert it to OpenAPI 3.");
  const reader = new SchemaReader(document, note);
  const resolved = (value: unknown) => {
    const { $ref } = read(object, value, "the operation");
    return typeof $ref === "string" ? reader.target($ref) : value;
  };
  const { source, shared } = findOperation(document, wanted);
  const operation = read(operationShape, source, "the operation");
  const listed = [...shared, ...operation.parameters].map((entry) =>
    read(parameterShape, resolved(entry), "a parameter"),
  );
  // An operation's own parameter replaces its path's.
  const parameters = [
    ...new Map(listed.map((entry) => [`${entry.in} ${entry.name}`, entry])).values(),
  ];
  const fields = places.options.flatMap((place): Field[] => {
    const children = parameters
      .filter((entry) => entry.in === place)
      .filter(({ name }) => place !== "header" || !reservedHeaders.test(name))
      .flatMap(({ name, schema, content = {}, required }) => {
        const field = reader.field(schema ?? Object.values(content)[0]?.schema ?? {}, name);
        // Without a path parameter the request is for another route.
        return field
          ? [{ ...asText(field), required: place === "path" ? undefined : required }]
          : [];
      });
    return children.length > 0 ? [{ name: place, type: "object", group: true, children }] : [];
  });
  if (operation.requestBody !== undefined) {
    const types = Object.entries(
      read(z.object({ content }), resolved(operation.requestBody), "`requestBody`").content,
    );
    const [, media] = types.find(([type]) => type.includes("json")) ?? types[0] ?? [];
    const body = reader.field(media?.schema ?? {}, "body");
    if (body) fields.push({ ...body, group: true });
  }
  if (fields.length === 0)
    throw new DesignError(
      "The operation has no `parameters` or `requestBody` to derive fields from.",
    );
  return fields;
}
