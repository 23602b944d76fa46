import { termScore } from "@proctor/qa/checks";
import { EntryReader } from "./entries.ts";
import type { Postings } from "./postings.ts";

/** Cases and drafts are numbered apart, so an id interleaves them. */
export const documentId = (number: number, isDraft: boolean) => number * 2 + (isDraft ? 1 : 0);

export interface Hit {
  id: number;
  score: number;
}

/** Among 100,000 cases, a new array for each search would bring on full garbage collections. */
let sharedScores = new Float32Array();

/** BM25 for every document id; zero where no term occurs. The next call overwrites them. */
export function scoreDocuments(
  postings: Postings[],
  weights: ReadonlyMap<string, number>,
  averageLength: number,
): Float32Array {
  const bound = postings.reduce((highest, { bound }) => Math.max(highest, bound), 0);
  const length = documentId(bound, false);
  if (sharedScores.length < length) sharedScores = new Float32Array(length);
  const scores = sharedScores.subarray(0, length).fill(0);
  for (const ofTerm of postings) {
    addScores(scores, ofTerm, weights.get(ofTerm.term) ?? 0, averageLength);
  }
  return scores;
}

function addScores(scores: Float32Array, postings: Postings, weight: number, average: number) {
  const entries = new EntryReader(postings.entries);
  const isDraft = postings.shelf === "drafts";
  for (let place = 0; place < entries.count; place++) {
    const id = documentId(entries.number(place), isDraft);
    const score = termScore(weight, entries.frequency(place), entries.length(place), average);
    scores[id] = (scores[id] ?? 0) + score;
  }
}

/** Apart, because a closure in the loop over all documents would allocate for each of them. */
function insertInOrder(hits: Hit[], hit: Hit): void {
  hits.splice(hits.findLastIndex(({ score }) => score >= hit.score) + 1, 0, hit);
}

/** The best `count` that rank below `after`, and how many match at all. Ties go to the lower id. */
export function bestHits(
  scores: Float32Array,
  count: number,
  { after, allowed }: { after?: Hit; allowed?: ReadonlySet<number> } = {},
): { hits: Hit[]; total: number } {
  const hits: Hit[] = [];
  let total = 0;
  let floor = 0;
  for (let id = 0; id < scores.length; id++) {
    const score = scores[id] ?? 0;
    if (score === 0 || allowed?.has(id) === false) continue;
    total++;
    if (score <= floor) continue;
    if (after && (score > after.score || (score === after.score && id <= after.id))) continue;
    insertInOrder(hits, { id, score });
    if (hits.length > count) hits.pop();
    if (hits.length === count) floor = hits.at(-1)?.score ?? 0;
  }
  return { hits, total };
}
