import { isFields, type Fields } from "./messages.ts";

/** The 2026 revision wraps a value that a header cannot carry as it is. */
export function headerValue(value: string): string {
  const isPlain =
    /^[ -~]+$/.test(value) && value === value.trim() && !value.startsWith("=?base64?");
  return isPlain ? value : `=?base64?${Buffer.from(value).toString("base64")}?=`;
}

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

/** Each `x-mcp-header` that `properties` alone lead to, with the type of its field. */
function mirrorsIn(schema: unknown): { header: unknown; type: unknown }[] {
  if (!isFields(schema)) return [];
  const { "x-mcp-header": header, type, properties } = schema;
  const nested = isFields(properties) ? Object.values(properties).flatMap(mirrorsIn) : [];
  return header === undefined ? nested : [{ header, type }, ...nested];
}

/** The protocol has a client leave out a tool whose arguments could not go into its headers. */
export function hasValidMirrors(schema: unknown): boolean {
  const mirrors = mirrorsIn(schema);
  const names = mirrors.flatMap(({ header, type }) =>
    typeof header === "string" && HEADER_NAME.test(header) && type !== "object" && type !== "array"
      ? header.toLowerCase()
      : [],
  );
  return new Set(names).size === mirrors.length;
}

/** The arguments that a tool's schema wants repeated in headers, by `x-mcp-header`. */
export function mirroredArguments(schema: unknown, input: Fields): Record<string, string> {
  const headers: Record<string, string> = {};
  const properties = isFields(schema) && isFields(schema.properties) ? schema.properties : {};
  for (const [name, value] of Object.entries(input)) {
    const property = properties[name];
    const header = isFields(property) ? property["x-mcp-header"] : undefined;
    if (isFields(value)) Object.assign(headers, mirroredArguments(property, value));
    else if (typeof header === "string" && value !== null)
      headers[`mcp-param-${header}`] = headerValue(String(value));
  }
  return headers;
}
