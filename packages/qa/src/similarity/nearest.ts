import { LRUCache } from "lru-cache";
import type { CaseText } from "../text/case-text.ts";
import { differenceBetween, type Difference } from "./difference.ts";
import { essence, isNearCopy } from "./fingerprint.ts";
import { likenessTo, sharedPhrasing, titleCoverage } from "./likeness.ts";
import type { TermStatistics } from "./lookup.ts";
import { profileOf, type Profile } from "./profile.ts";

interface Likeness<Candidate> {
  candidate: Candidate;
  /** From 0 to 1, in hundredths. Only a near-copy scores 1. */
  score: number;
  /** Only letter case, spacing or sentence punctuation differ: the one ground for a refusal. */
  nearCopy: boolean;
  likelyDuplicate: boolean;
  difference?: Difference;
}

const NEAREST_COUNT = 5;
const CLOSE_SCORE = 0.3;
/**
 * For the score plus a share of its lead over the fifth nearest. Among many similar cases a fair
 * score means little, while in a small project it can be the only case on the subject.
 */
const LIKELY_SCORE = 0.42;
const SHARE_OF_LEAD = 0.5;
/** A restatement mentions what the original's title is about. A neighbour shares only its steps. */
const TITLE_COVERAGE = 0.4;
/** So alike that another title does not make it another test. */
const RETITLED_SCORE = 0.6;
/** The shared phrasing that shows a draft to be written from a case. */
const WRITTEN_FROM = 0.25;
/** A case well behind the nearest one shares the draft's topic, not its purpose. */
const SHARE_OF_BEST = 0.9;

interface Reading {
  profile: Profile;
  titleEssence: string;
}

/** By text. The cases of a design, and its draft after its preview, meet the same candidates. */
const readings = new LRUCache<string, Reading>({
  maxSize: 250_000,
  sizeCalculation: (_reading, text) => text.length,
});
const readingsByObject = new WeakMap<CaseText, Reading>();

function readingOf(source: CaseText): Reading {
  let reading = readingsByObject.get(source);
  if (reading) return reading;
  const { title, description, preconditions, steps } = source;
  const text = JSON.stringify([title, description, preconditions, steps]);
  reading = readings.get(text) ?? { profile: profileOf(source), titleEssence: essence(title) };
  readings.set(text, reading);
  readingsByObject.set(source, reading);
  return reading;
}

/** The five candidates most like a draft, nearest first, each with a verdict. */
export function nearestCases<Candidate extends CaseText>(
  draft: CaseText,
  candidates: readonly Candidate[],
  statistics: TermStatistics,
): Likeness<Candidate>[] {
  const { profile: ours, titleEssence: ourTitle } = readingOf(draft);
  const likeness = likenessTo(ours, statistics);
  const nearest = candidates
    .map((candidate) => {
      const { profile: theirs, titleEssence } = readingOf(candidate);
      const nearCopy = titleEssence === ourTitle && isNearCopy(draft, candidate);
      return {
        candidate,
        theirs,
        nearCopy,
        score: nearCopy ? 1 : Math.min(likeness(theirs), 0.99),
      };
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, NEAREST_COUNT);

  const best = nearest[0]?.score ?? 0;
  const fifth = nearest[NEAREST_COUNT - 1]?.score ?? 0;
  const standsOut = (score: number) =>
    score >= SHARE_OF_BEST * best && score + SHARE_OF_LEAD * (score - fifth) >= LIKELY_SCORE;
  const samePurpose = (theirs: Profile, score: number) =>
    score >= RETITLED_SCORE || titleCoverage(ours, theirs, statistics) >= TITLE_COVERAGE;

  let variedFrom = false;
  return nearest.map(({ candidate, theirs, nearCopy, score }) => {
    const close = !nearCopy && score >= CLOSE_SCORE;
    const difference = close ? differenceBetween(ours, theirs) : undefined;
    // A draft written from a nearer case, and changed on purpose, repeats no farther one.
    variedFrom ||= difference !== undefined && sharedPhrasing(ours, theirs) >= WRITTEN_FROM;
    const repeats = close && !difference && !variedFrom;
    return {
      candidate,
      score: Math.round(score * 100) / 100,
      nearCopy,
      likelyDuplicate: nearCopy || (repeats && standsOut(score) && samePurpose(theirs, score)),
      ...(difference && { difference }),
    };
  });
}
