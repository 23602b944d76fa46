import { distance } from "fastest-levenshtein";
import { essence } from "../similarity/fingerprint.ts";
import type { CaseText } from "../text/case-text.ts";
import { unescapeMarkdown } from "../text/markdown.ts";
import { termOf } from "../text/terms.ts";
import { splitWords, words } from "../text/words.ts";
import type { LintOptions } from "./rules.ts";
import { statementsOf } from "./statements.ts";
import { INSTRUCTION, JUDGEMENT } from "./vocabulary.ts";

/** A draft as its author left it, and as a reviewer promoted it. */
export interface ReviewedDraft {
  draft: CaseText;
  promoted: CaseText;
}

const MOST_WORDS_ALIGNED = 5_000;
const MIN_REMOVALS = 3;
const MIN_REMOVED_SHARE = 0.6;

function partsOf({ title, description, preconditions, steps }: CaseText): string[] {
  const stepParts = steps.flatMap(({ action, data, expected }) => [action, data, expected]);
  return [title, description, preconditions, ...stepParts].map((part) => part ?? "");
}

/** Exact, at a cost that grows with the square of the length. */
function alignedDistance(before: string[], after: string[]): number {
  // The library compares characters, so each distinct word becomes one.
  const symbols = new Map<string, string>();
  const symbolFor = (word: string) => {
    const symbol = symbols.get(word) ?? String.fromCharCode(symbols.size);
    symbols.set(word, symbol);
    return symbol;
  };
  return distance(before.map(symbolFor).join(""), after.map(symbolFor).join(""));
}

/** Blind to the order of the words, and so never more than the exact distance. */
function countedDistance(before: string[], after: string[]): number {
  const left = new Map<string, number>();
  for (const word of before) left.set(word, (left.get(word) ?? 0) + 1);
  let kept = 0;
  for (const word of after) {
    const count = left.get(word) ?? 0;
    if (count > 0) kept++;
    left.set(word, count - 1);
  }
  return Math.max(before.length, after.length) - kept;
}

/** The words that a reviewer added, removed or replaced, and their share of the longer text. */
export function editDistance({ draft, promoted }: ReviewedDraft): { words: number; share: number } {
  const before = splitWords(partsOf(draft).join("\n"));
  const after = splitWords(partsOf(promoted).join("\n"));
  const longer = Math.max(before.length, after.length);
  const changed = (longer > MOST_WORDS_ALIGNED ? countedDistance : alignedDistance)(before, after);
  return { words: changed, share: changed && changed / longer };
}

function tidied(part: string, ownWords: readonly string[]): string {
  let text = unescapeMarkdown(part)
    .toLowerCase()
    .replace(/\*\*|`/g, "")
    .replace(/^[ \t]*(?:\d{1,2}[.)]|[*-]) +/gm, "")
    .replace(INSTRUCTION, "")
    .replace(/\b(?:the|an?(?= \w)|please|successfully)\b/g, "");
  for (const word of ownWords) text = text.replaceAll(word.toLowerCase(), "");
  // Only adverbs can go unnoticed: "is correct" is the whole claim of its sentence.
  return essence(text.replace(JUDGEMENT, (phrase) => (/ly$|^as /.test(phrase) ? "" : phrase)));
}

/**
 * `mechanical` is an edit that a rule could have made: letter case, spacing, punctuation,
 * numbering, emphasis, articles, a leading "Verify that", or vague words that were only struck out.
 */
export function editKind(
  { draft, promoted }: ReviewedDraft,
  { vagueWords = [] }: LintOptions = {},
): "none" | "mechanical" | "substantive" {
  const sameAfter = (read: (part: string) => string) =>
    JSON.stringify(partsOf(draft).map(read)) === JSON.stringify(partsOf(promoted).map(read));
  if (sameAfter((part) => part)) return "none";
  return sameAfter((part) => tidied(part, vagueWords)) ? "mechanical" : "substantive";
}

function expectedWords({ steps }: CaseText): Set<string> {
  const said = steps.flatMap(({ expected }) => statementsOf(expected ?? "").flatMap(words));
  return new Set(said.filter((word) => termOf(word) !== "" && !/\d/.test(word)));
}

/** The words of a draft's expected results that none of the promoted ones has in any form. */
function removedWords({ draft, promoted }: ReviewedDraft): string[] {
  const kept = new Set(promoted.steps.flatMap(({ expected }) => words(expected ?? "").map(termOf)));
  return [...expectedWords(draft)].filter((word) => !kept.has(termOf(word)));
}

/** Words that reviewers remove more often than they keep, and that the project does not list yet. */
export function suggestVagueWords(
  reviews: Iterable<ReviewedDraft>,
  { vagueWords = [] }: LintOptions = {},
): { word: string; removed: number; used: number }[] {
  const listed = new Set(vagueWords.map((phrase) => words(phrase).join(" ")));
  const counts = new Map<string, { word: string; removed: number; used: number }>();
  for (const review of reviews) {
    const removed = new Set(removedWords(review));
    for (const word of expectedWords(review.draft)) {
      const count = counts.get(word) ?? { word, removed: 0, used: 0 };
      count.used++;
      if (removed.has(word)) count.removed++;
      counts.set(word, count);
    }
  }
  return [...counts.values()]
    .filter(({ removed, used }) => removed >= MIN_REMOVALS && removed / used >= MIN_REMOVED_SHARE)
    .filter(({ word }) => !listed.has(word))
    .sort((a, b) => b.removed - a.removed || a.word.localeCompare(b.word));
}
