import { textTerms } from "../text/terms.ts";
import { words } from "../text/words.ts";
import { LITERAL, statementsOf } from "./statements.ts";
import {
  APPROVAL,
  ASIDE,
  EMPTY_VERB,
  EVENT_AS_EXPECTED,
  GENERIC_TERMS,
  INSTRUCTION,
  JUDGEMENT,
  MERELY_FINISHES,
  NAMED_STATE,
  NO_ANSWER,
  NO_ERRORS,
  NOTE,
  SPELLED_OUT,
  VISIBLE_VERB,
} from "./vocabulary.ts";

interface Vagueness {
  /** Whether the result certainly says nothing that could be checked. */
  sure: boolean;
  /** The words to replace. */
  phrase: string;
}

/** A statement with more specific words than this describes an outcome despite a vague word. */
const FEW_WORDS = 6;
const VALUE = new RegExp(`[${LITERAL}\\d]`);
const ELABORATION =
  /[:(,=>→]| - |\b(?:and|with|by|so|but|when|if|because|i\.e|e\.g|not|no|only)\b|n['’]t\b/;
const CLAUSE_BREAK = /[,:(]| - |\b(?:and|or|but|so|then|rather than|instead of)\b/;
const PLACE_VALUE = new RegExp(`\\b(on|in|for)(?: [a-z]+){0,2} [${LITERAL}\\d.]+$`);
const NOT_ENGLISH = /[^\P{L}a-z]/u;

function specificTerms(statement: string): string[] {
  const rest = statement.replace(JUDGEMENT, " ").replace(APPROVAL, " ");
  return textTerms(rest).filter((term) => !GENERIC_TERMS.has(term));
}

/** "Checkout works as expected": a subject, a verb that names no behaviour, and a judgement. */
function onlySaysItWorks(statement: string): boolean {
  const verb = EMPTY_VERB.exec(statement);
  if (!verb) return false;
  const subject = statement.slice(0, verb.index);
  const predicate = statement.slice(verb.index);
  const judgement = predicate.match(JUDGEMENT)?.[0];
  if (!judgement || !predicate.startsWith(`${verb[0]} ${judgement}`)) return false;
  const rest = predicate.replace(JUDGEMENT, "").slice(verb[0].length).trim();
  if (rest && (VALUE.test(rest) || !/^(?:on|in|for|across|after)(?: \S+){1,3}$/.test(rest))) {
    return false;
  }
  return !ELABORATION.test(subject) && !VISIBLE_VERB.test(subject);
}

function judgeStatement(statement: string): Vagueness | undefined {
  if (NO_ANSWER.test(statement)) return { sure: true, phrase: statement };
  const judgement = statement.match(JUDGEMENT)?.[0];
  if (judgement && onlySaysItWorks(statement)) return { sure: true, phrase: statement };
  if (NOT_ENGLISH.test(statement) || NAMED_STATE.test(statement)) return undefined;
  if (VALUE.test(statement)) {
    // In "works fine in Chrome 120" the value says where to look, not what to find.
    const onlyWhere = judgement && onlySaysItWorks(statement.replace(PLACE_VALUE, "$1 it"));
    return onlyWhere ? { sure: false, phrase: judgement } : undefined;
  }

  const specific = specificTerms(statement);
  if (specific.length === 0 && (judgement ?? statement.match(APPROVAL))) {
    // "Success is displayed" may quote the product without quotation marks.
    return {
      sure: Boolean(judgement) || !/\b(?:show|display|appear|see)/.test(statement),
      phrase: statement,
    };
  }
  if (judgement) {
    if (EVENT_AS_EXPECTED.test(statement) || SPELLED_OUT.test(statement)) return undefined;
    const explained = statement
      .split(CLAUSE_BREAK)

      .some((clause) => !clause.match(JUDGEMENT) && specificTerms(clause).length >= 3);
    const vague = !explained && (specific.length <= FEW_WORDS || EMPTY_VERB.test(statement));
    return vague ? { sure: false, phrase: judgement } : undefined;
  }
  const bareInstruction =
    INSTRUCTION.test(statement) &&
    words(statement).length <= 4 &&
    !VISIBLE_VERB.test(statement) &&
    !/\b(?:is|are|no|not|can)\b/.test(statement);
  const bareWorks = /\b(?:works?|working)$/.test(statement) && !ELABORATION.test(statement);
  const finished = MERELY_FINISHES.exec(statement);
  const bareEnd = finished && specificTerms(statement.slice(0, finished.index)).length <= 1;
  const doubtful = bareInstruction || bareWorks || bareEnd || ASIDE.test(statement);
  return doubtful ? { sure: false, phrase: statement } : undefined;
}

/** For each statement, the first of the project's words that it holds. */
function ownWordsIn(statements: string[], ownWords: readonly string[]): (string | undefined)[] {
  if (ownWords.length === 0) return [];
  const spaced = (text: string) => ` ${words(text).join(" ")} `;
  const wanted = ownWords
    .map((phrase) => ({ phrase, needle: spaced(phrase) }))
    .filter(({ needle }) => needle.trim());
  return statements
    .map(spaced)
    .map((said) => wanted.find(({ needle }) => said.includes(needle))?.phrase);
}

/**
 * Judges an expected result by what is left once its vague words are taken away. It passes when
 * half of its statements can be checked, except that a project's own words are always pointed out.
 */
export function vaguenessOf(expected: string, ownWords: readonly string[]): Vagueness | undefined {
  const statements = statementsOf(expected);
  if (statements.length === 0) return { sure: true, phrase: expected };
  const own = ownWordsIn(statements, ownWords);
  const verdicts = statements.map((statement, index) => {
    const phrase = own[index];
    return phrase ? { sure: !VALUE.test(statement), phrase } : judgeStatement(statement);
  });
  const outsideNotes = expected.search(NOTE) < 0 ? [] : statementsOf(expected.replace(NOTE, ""));
  const judged = new Set(outsideNotes.length > 0 ? outsideNotes : statements);
  const vague = statements.flatMap(
    (statement, index) => (judged.has(statement) && verdicts[index]) || [],
  );
  const phrase = own.find(Boolean) ?? vague[0]?.phrase;
  const telling = statements.filter(
    (statement) => judged.has(statement) && !NO_ERRORS.test(statement),
  );
  if (!phrase || (vague.length <= telling.length / 2 && !own.some(Boolean))) return undefined;
  return {
    sure: verdicts.every((verdict) => verdict?.sure),
    phrase: phrase.replaceAll(LITERAL, "…"),
  };
}
