import { stripVTControlCharacters } from "node:util";
import { splitList } from "../cases/lists.ts";

const LONGEST_REFERENCE = 200;

const REFERENCE = new RegExp(
  `(?<![A-Za-z0-9])(?:${[
    // A function's name cannot hold a hyphen, and is often in lower case.
    "[Tt][Cc][-_]?(?<key>\\d{1,12})",
    "(?:C|(?<=test_)c)(?<testRail>\\d{1,12})",
    "[A-Z][A-Z0-9]{0,19}(?:[-_][A-Z]{1,10}){0,2}-[A-Z]{0,3}\\d{1,12}",
  ].join("|")})(?![A-Za-z0-9])`,
  "g",
);

export const isCaseProperty = (name: string) =>
  /^(test|case|test[-_]?case|testrail[-_]?case)[-_]?(id|key)s?$/i.test(name);

/** An alias with an underscore before its number, of its own or for a hyphen: `LOGIN_TC_001`. */
const UNDERSCORED =
  /(?<![A-Za-z0-9])[A-Z][A-Z0-9]{0,19}(?:[-_][A-Z]{1,10}){0,2}_[A-Z]{0,3}\d{1,12}(?![A-Za-z0-9])/g;

const spellings = (name: string) => [name, name.replaceAll("_", "-")];

/** Of several readings of one mention, the fullest comes first. */
function mentionsIn(coloured: string): string[] {
  const text = stripVTControlCharacters(coloured);
  const hyphenated = [...text.matchAll(REFERENCE)].flatMap(({ 0: whole, groups }) => {
    if (groups?.testRail) return `C${groups.testRail}`;
    // "TC_007" may be an alias as it stands.
    return groups?.key ? [...spellings(whole.toUpperCase()), `TC-${Number(groups.key)}`] : whole;
  });
  return [...(text.match(UNDERSCORED) ?? []).flatMap(spellings), ...hyphenated];
}

/** `declared` values name cases outright; `texts` may mention them, as a test's name does. */
export function caseReferences(declared: string[], texts: string[]): string[] {
  const values = declared.flatMap(splitList).map((value) => value.trim());
  const looseKeys = values.filter((value) => /^tc[-_]?\d+$/i.test(value));
  const all = [...values, ...[...looseKeys, ...texts].flatMap(mentionsIn)];
  return [...new Set(all)]
    .filter((reference) => reference && reference.length <= LONGEST_REFERENCE)
    .filter((reference) => reference.isWellFormed() && !/\p{Cc}/u.test(reference));
}
