import { stem } from "porter2";
import type { CaseText } from "./case-text.ts";
import { visibleText } from "./markdown.ts";
import { words, wordSet } from "./words.ts";

interface CaseTerms {
  /** Each term's field-weighted frequency: an integer from 1 to 255. */
  terms: Map<string, number>;
  /** The sum of the frequencies: an integer of at most 65,535. */
  length: number;
}

const TITLE_WEIGHT = 3;
const MAX_FREQUENCY = 0xff;
const MAX_LENGTH = 0xffff;
const MAX_TERM_CHARACTERS = 40;
const MAX_REMEMBERED_WORDS = 50_000;
const ENGLISH_WORD = /^[a-z']+$/;

const STOP_WORDS = wordSet(`
  a an and are as at be been being by did do does for from had has have he her his i if in into is
  it it's its of on or our she should so that the their them then there these they this those to
  was we were which will with would you your`);

const remembered = new Map<string, string>();

/** The index term for one of `words`, or "" for a word that carries no meaning alone. */
export function termOf(word: string): string {
  let term = remembered.get(word);
  if (term === undefined) {
    if (remembered.size >= MAX_REMEMBERED_WORDS) remembered.clear();
    // Copying also keeps the cache from holding on to the text that the word was sliced from.
    const short = Array.from(word).slice(0, MAX_TERM_CHARACTERS).join("");
    term = STOP_WORDS.has(short) ? "" : ENGLISH_WORD.test(short) ? stem(short) : short;
    remembered.set(short, term);
  }
  return term;
}

/** The terms of a Markdown text in their order, with repeats. */
export function textTerms(markdown: string): string[] {
  return words(visibleText(markdown)).map(termOf).filter(Boolean);
}

/** The distinct terms to look up for a search. */
export function queryTerms(text: string): string[] {
  return [...new Set(textTerms(text))];
}

/** What the index stores for a case or a draft. */
export function caseTerms({ title, description, preconditions, steps }: CaseText): CaseTerms {
  const terms = new Map<string, number>();
  const count = (text: string | null | undefined, weight: number) => {
    for (const term of text ? textTerms(text) : []) {
      terms.set(term, Math.min((terms.get(term) ?? 0) + weight, MAX_FREQUENCY));
    }
  };
  count(title, TITLE_WEIGHT);
  count(description, 1);
  count(preconditions, 1);
  for (const { action, data, expected } of steps) {
    count(action, 1);
    count(data, 1);
    count(expected, 1);
  }
  let length = 0;
  for (const frequency of terms.values()) length += frequency;
  return { terms, length: Math.min(length, MAX_LENGTH) };
}
