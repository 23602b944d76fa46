const numbers = new Intl.NumberFormat("en");

export const number = (value: number) => numbers.format(value);

/** `1 case`, `5,059 cases`. */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${number(count)} ${count === 1 ? one : many}`;
}

/** `awaiting_signoff` as `Awaiting signoff`. */
export function words(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** Names as the options of a `Select`. */
export function inWords<Name extends string>(names: readonly Name[]) {
  return names.map((name) => [name, words(name)] as const);
}

/** What a box for JSON holds. A mistake is reported under the box's label. */
export function jsonObjectIn(label: string, typed: string): Record<string, unknown> {
  try {
    const parsed: unknown = JSON.parse(typed.trim() || "{}");
    if (parsed instanceof Object && !Array.isArray(parsed))
      return parsed as Record<string, unknown>;
  } catch (error) {
    throw new Error(`${label}: this is not valid JSON. ${(error as Error).message}`, {
      cause: error,
    });
  }
  throw new Error(`${label}: write a JSON object, in braces.`);
}

/** The entries of a comma-separated box. */
export function listOf(typed: string): string[] {
  const entries = typed.split(",").map((entry) => entry.trim());
  return [...new Set(entries.filter(Boolean))];
}
