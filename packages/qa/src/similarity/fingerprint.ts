import { createHash } from "node:crypto";
import type { CaseText } from "../text/case-text.ts";
import { unescapeMarkdown } from "../text/markdown.ts";

/** Punctuation and spaces that are part of a test value rather than of the sentence. */
const VALUE = [
  /(?<=\d)[.,: -](?=\d)/u, // 1.5, 10:30, 1 5
  /(?<=\d) ?- ?(?=\d)/u, // 5 - 3
  /-(?=[.\p{Sc}]?\d|∞)/u, // -1, -$5
  /\.{1,2}(?=\/)/u, // ../a
  /(?<=\b(?:ctrl|control|cmd|command|shift|alt) ?\+ ?)[-.,;?]/u, // Ctrl+-
  /(?<![\p{L}\p{N}.])(?:--?|[.!])(?=[\p{L}\p{N}])/u, // --force, .5, !important
  /(?<=[a-z\d])\.(?=[a-z\d])/u, // a.b@example.com
  /!(?==)/u,
  /(?<=\d)[!?](?=")/u, // "Secret1!"
  /(?<![\p{L}\p{N}.,!?])"[^\p{L}\p{N}"]{0,8}"(?![\p{L}\p{N}])/u, // "?", " "
  /(?<![\p{L}\p{N}.,!?])(?:'[^\p{L}\p{N}']{1,8}'|`[^\p{L}\p{N}`]{1,8}`)(?![\p{L}\p{N}])/u, // ';'
];
const SENTENCE_MARK = /[ .,;:!?¡¿…'"«»„–—\-。、，；：！？「」،؟।]/u;
/** Keeps "1, 5" two numbers. */
const BETWEEN_NUMBERS = /(?<=\d)(?: [.,:;] ?|[.,:;] |;)(?=\d)/g;
const VALUE_OR_MARK = new RegExp(
  `(${VALUE.map(({ source }) => source).join("|")})|${SENTENCE_MARK.source}`,
  "gu",
);

function withoutCaseAndSpacing(text: string | null | undefined): string {
  return unescapeMarkdown(text ?? "")
    .normalize("NFC")
    .toUpperCase() // First, so that ß and SS meet.
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/−|–(?=\d)/g, "-")
    .replace(/[\s\u200b]+/g, " ")
    .trim();
}

/** A text without its letter case, spacing and sentence punctuation. */
export function essence(text: string | null | undefined): string {
  return withoutCaseAndSpacing(text)
    .replace(BETWEEN_NUMBERS, " ")
    .replace(VALUE_OR_MARK, (_mark, value?: string) =>
      value?.includes("-") ? value.replaceAll(" ", "") : (value ?? ""),
    );
}

/** Most texts that differ do so in their first letter, which is far cheaper to look at. */
export function isSameInEssence(one: string, other: string): boolean {
  const initials = `${one.charAt(0)}${other.charAt(0)}`;
  if (/^[a-z]{2}$/i.test(initials) && !/(.)\1/i.test(initials)) return false;
  return essence(one) === essence(other);
}

/** 32 hex digits, equal for cases whose title and steps have the same `essence`. */
export function contentFingerprint({ title, steps }: CaseText): string {
  const content = steps.map(({ action, data, expected }) => [
    essence(action),
    // Test data is no sentence: all of its punctuation counts.
    withoutCaseAndSpacing(data).replace(/(?<!\d) | (?!\d)/g, ""),
    essence(expected),
  ]);
  return createHash("sha256")
    .update(JSON.stringify([essence(title), content]))
    .digest("hex")
    .slice(0, 32);
}

/** Whether a draft repeats a case. Preconditions of its own make it another test. */
export function isNearCopy(draft: CaseText, existing: CaseText): boolean {
  if (!isSameInEssence(draft.title, existing.title)) return false;
  const preconditions = essence(draft.preconditions);
  if (preconditions && preconditions !== essence(existing.preconditions)) return false;
  return contentFingerprint(draft) === contentFingerprint(existing);
}
