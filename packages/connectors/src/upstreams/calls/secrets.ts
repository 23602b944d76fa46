import { scrubText } from "@proctor/guard";

/** Narrower than the audit log's list: `pageToken` and `headers` are ordinary arguments. */
const CREDENTIAL_FIELD =
  /(?:pass(?:word|wd|phrase)|secret|authorization|(?:api|access|private)[-_]?key|(?:access|refresh|auth|api|bearer)[-_]?token)$/i;

/** A copy of any JSON value with its secrets replaced. `found` gets the kind of each. */
export function withoutSecrets(value: unknown, found: Set<string>, known: string[] = []): unknown {
  if (typeof value === "string") return textWithoutSecrets(value, found, known);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => withoutSecrets(item, found, known));
  const fields = Object.entries(value);
  return Object.fromEntries(fields.map((field) => fieldWithoutSecrets(field, found, known)));
}

export function fieldWithoutSecrets(
  [name, value]: [string, unknown],
  found: Set<string>,
  known: string[] = [],
): [string, unknown] {
  const isCredential = typeof value === "string" && value && CREDENTIAL_FIELD.test(name.slice(-20));
  if (isCredential) found.add("named_field");
  const copy = isCredential ? "[redacted named_field]" : withoutSecrets(value, found, known);
  return [textWithoutSecrets(name, found, known), copy];
}

/** `known` are the upstream's own credentials, whatever they look like. */
export function textWithoutSecrets(text: string, found: Set<string>, known: string[] = []): string {
  let rest = text;
  for (const secret of known) {
    if (!rest.includes(secret)) continue;
    found.add("upstream_credential");
    rest = rest.replaceAll(secret, "[redacted upstream_credential]");
  }
  return scrubText(rest, found);
}
