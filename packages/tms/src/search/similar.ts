import type { TenantDb } from "@proctor/contract";
import { onlyRow } from "@proctor/db";
import type { CaseContent } from "@proctor/db/cases";
import type { Shelf } from "@proctor/db/search";
import { CANDIDATE_COUNT, caseTerms, lookupTerms, nearestCases } from "@proctor/qa/checks";
import { loadDocuments } from "./documents.ts";
import { readPostings, readStatistics } from "./postings.ts";
import { bestHits, scoreDocuments } from "./ranking.ts";
import { copyTerm } from "./reindex.ts";

const SHELVES: Shelf[] = ["cases", "drafts"];
/** Outweighs all words together, so that a copy is always among the candidates. */
const COPY_WEIGHT = 1e6;

/** This many share their reads of the index, which holds a batch's postings in memory. */
const BATCH = 10;

async function similarToBatch(db: TenantDb, contents: CaseContent[], exceptId?: number) {
  const terms = new Set(contents.flatMap((content) => [...caseTerms(content).terms.keys()]));
  const statistics = await readStatistics(db, [...terms], SHELVES);
  const lookUps = contents.map((content) => ({
    content,
    weights: lookupTerms(content, statistics).set(copyTerm(content), COPY_WEIGHT),
  }));
  const wanted = new Set(lookUps.flatMap(({ weights }) => [...weights.keys()]));
  const postings = await readPostings(db, [...wanted], SHELVES);
  const ranked = lookUps.map(({ content, weights }) => {
    const own = postings.filter(({ term }) => weights.has(term));
    const scores = scoreDocuments(own, weights, statistics.averageLength);
    return { content, ids: bestHits(scores, CANDIDATE_COUNT).hits.map(({ id }) => id) };
  });
  const documents = await loadDocuments(db, [...new Set(ranked.flatMap(({ ids }) => ids))]);
  const candidates = new Map(
    documents
      .filter(({ id, edits }) => id !== exceptId && edits === null)
      .map(({ id, key, content }) => [id, { key, ...content }]),
  );
  return ranked.map(({ content, ids }) => {
    const own = ids.flatMap((id) => candidates.get(id) ?? []);
    return nearestCases(content, own, statistics);
  });
}

/** The cases and pending drafts of new cases that are most like `content`, nearest first. */
export async function findSimilar(db: TenantDb, content: CaseContent, exceptId?: number) {
  return onlyRow(await similarToBatch(db, [content], exceptId));
}

/** As `findSimilar`, in the order of `contents`. */
export async function findSimilarToEach(db: TenantDb, contents: CaseContent[]) {
  const found = [];
  for (let start = 0; start < contents.length; start += BATCH) {
    found.push(...(await similarToBatch(db, contents.slice(start, start + BATCH))));
  }
  return found;
}
