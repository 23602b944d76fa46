import { idf } from "../text/bm25.ts";
import { termOf } from "../text/terms.ts";
import type { TermStatistics } from "./lookup.ts";
import { type Passage, type Profile } from "./profile.ts";

type Counts = ReadonlyMap<string, number>;

const SHARES = { words: 0.6, title: 0.05, actions: 0.15, outcomes: 0.1, phrasing: 0.1 };
/** The rarest words of a draft are mostly its made-up example values. */
const MAX_WEIGHT = 5;
/** For words that the draft lacks, which spares a look-up of every candidate's terms. */
const TYPICAL_WEIGHT = 3;
/** In a young project every word is common or unseen; imagined cases even that out. */
const IMAGINED_CASES = 100;

function rarities(draft: Profile, statistics: TermStatistics): (meaning: string) => number {
  const weights = new Map<string, number>();
  for (const [meaning, word] of draft.wordFor) {
    const cases = Math.max(
      statistics.casesWithTerm.get(termOf(word)) ?? 0,
      statistics.casesWithTerm.get(meaning) ?? 0,
    );
    weights.set(meaning, Math.min(idf(cases, statistics.caseCount + IMAGINED_CASES), MAX_WEIGHT));
  }
  return (meaning) => weights.get(meaning) ?? TYPICAL_WEIGHT;
}

/** Scores cases against one draft, from 0 (nothing shared) to 1 (the same words). */
export function likenessTo(draft: Profile, statistics: TermStatistics): (other: Profile) => number {
  const rarity = rarities(draft, statistics);
  const cosineTo = (ours: Counts) => {
    const weighted = Array.from(ours, ([meaning, count]) => ({
      meaning,
      count,
      weight: rarity(meaning),
    }));
    const ourSize = weighted.reduce((size, { count, weight }) => size + count * weight, 0);
    return (theirs: Counts) => {
      let shared = 0;
      for (const { meaning, count, weight } of weighted) {
        shared += Math.sqrt(count * (theirs.get(meaning) ?? 0)) * weight;
      }
      if (shared === 0) return 0;
      let theirSize = 0;
      for (const [meaning, count] of theirs) theirSize += count * rarity(meaning);
      return shared / Math.sqrt(ourSize * theirSize);
    };
  };
  const words = cosineTo(draft.counts);
  const title = cosineTo(draft.title.counts);
  const actions = cosineTo(draft.actions.counts);
  const outcomes = cosineTo(draft.outcomes.counts);

  return (other) => {
    const overall = words(other.counts);
    const bothExpect = draft.outcomes.meanings.length > 0 && other.outcomes.meanings.length > 0;
    return (
      SHARES.words * overall +
      SHARES.title * title(other.title.counts) +
      SHARES.actions * actions(other.actions.counts) +
      SHARES.outcomes * (bothExpect ? outcomes(other.outcomes.counts) : overall) +
      SHARES.phrasing * sharedPhrasing(draft, other)
    );
  };
}

/** How much of another case's title a draft mentions anywhere, from 0 to 1. */
export function titleCoverage(draft: Profile, other: Profile, statistics: TermStatistics): number {
  const rarity = rarities(draft, statistics);
  let mentioned = 0;
  let whole = 0;
  for (const meaning of new Set(other.title.meanings)) {
    whole += rarity(meaning);
    if (draft.counts.has(meaning)) mentioned += rarity(meaning);
  }
  return mentioned && mentioned / whole;
}

/** How far two cases put their words in the same order, from 0 to 1. */
export function sharedPhrasing(ours: Profile, theirs: Profile): number {
  let shared = 0;
  for (const pair of ours.pairs) if (theirs.pairs.has(pair)) shared++;
  return shared && shared / Math.sqrt(ours.pairs.size * theirs.pairs.size);
}

/** The share of a passage's neighbouring words that are neighbours in another too. */
export function borrowedPhrasing(ours: Passage, theirs: Passage): number {
  const pairsOf = ({ meanings }: Passage) =>
    new Set(meanings.slice(1).map((meaning, at) => `${meanings[at]} ${meaning}`));
  const [ourPairs, theirPairs] = [pairsOf(ours), pairsOf(theirs)];
  const borrowed = [...ourPairs].filter((pair) => theirPairs.has(pair)).length;
  return borrowed && borrowed / ourPairs.size;
}
