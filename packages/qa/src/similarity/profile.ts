import type { CaseText } from "../text/case-text.ts";
import { visibleText } from "../text/markdown.ts";
import { termOf } from "../text/terms.ts";
import { words } from "../text/words.ts";
import { joinPhrases, meaningOf } from "./synonyms.ts";

/** A part of a case: its text, and the meanings of its words in their order. */
export interface Passage {
  text: string;
  meanings: string[];
  counts: Map<string, number>;
}

/** A case read once, so that comparing it is cheap. */
export interface Profile {
  title: Passage;
  setting: Passage;
  actions: Passage;
  outcomes: Passage;
  /** How often each meaning occurs; the title counts three times. */
  counts: Map<string, number>;
  /** Neighbouring meanings, which show shared phrasing. */
  pairs: Set<string>;
  /** The first word used for each meaning. */
  wordFor: Map<string, string>;
}

/** Likeness is judged on the start of a very long part, which bounds the work for one draft. */
const MAX_PASSAGE_CHARACTERS = 6_000;
const LIST_NUMBER = /^[ \t]*\d{1,2}[.)](?=\s)/gm;

export function meaningsOf(text: string): string[] {
  return words(joinPhrases(text)).map(termOf).filter(Boolean).map(meaningOf);
}

function tally(meanings: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const meaning of meanings) counts.set(meaning, (counts.get(meaning) ?? 0) + 1);
  return counts;
}

export function profileOf(source: CaseText): Profile {
  const wordFor = new Map<string, string>();
  const pairs = new Set<string>();
  const read = (parts: (string | null | undefined)[]): Passage => {
    const markdown = parts.filter(Boolean).join("\n").slice(0, MAX_PASSAGE_CHARACTERS);
    const text = visibleText(markdown).replace(LIST_NUMBER, "");
    const meanings: string[] = [];
    for (const word of words(joinPhrases(text))) {
      const meaning = meaningOf(termOf(word));
      if (!meaning) continue;
      if (!wordFor.has(meaning)) wordFor.set(meaning, word);
      if (meanings.length > 0) pairs.add(`${meanings.at(-1)} ${meaning}`);
      meanings.push(meaning);
    }
    return { text, meanings, counts: tally(meanings) };
  };
  const title = read([source.title]);
  const setting = read([source.preconditions, source.description]);
  const actions = read(source.steps.flatMap(({ action, data }) => [action, data]));
  const outcomes = read(source.steps.map(({ expected }) => expected));
  const counts = new Map<string, number>();
  for (const passage of [title, title, title, setting, actions, outcomes]) {
    passage.counts.forEach((count, meaning) => {
      counts.set(meaning, (counts.get(meaning) ?? 0) + count);
    });
  }
  return { title, setting, actions, outcomes, counts, pairs, wordFor };
}
