import { Refusal, type TenantDb } from "@proctor/contract";
import type { CaseContent } from "@proctor/db/cases";
import {
  DesignError,
  designTests,
  type DesignedCase,
  type DesignFacts,
  type TestDesign,
} from "@proctor/qa/design";
import { contentOf } from "../cases/content.ts";
import { loadDocuments } from "../search/documents.ts";
import { EntryReader } from "../search/entries.ts";
import { readPostings } from "../search/postings.ts";
import { documentId } from "../search/ranking.ts";
import { copyTerm } from "../search/reindex.ts";
import { findSimilarToEach } from "../search/similar.ts";

const TECHNIQUE = "\n\nTechnique: ";

export function designFrom(facts: DesignFacts): TestDesign {
  try {
    return designTests(facts);
  } catch (error) {
    throw error instanceof DesignError ? new Refusal("invalid_input", error.message) : error;
  }
}

export function contentFor({ title, steps, rationale, technique }: DesignedCase): CaseContent {
  return contentOf({ title, steps, description: rationale + TECHNIQUE + technique });
}

/** For each designed case's id, the case or pending draft that already says the same. */
export async function findCopies(db: TenantDb, cases: DesignedCase[]) {
  const terms = new Map(cases.map(({ id, title, steps }) => [id, copyTerm({ title, steps })]));
  const termOf = new Map<number, string>();
  const postings = await readPostings(db, [...new Set(terms.values())], ["cases", "drafts"]);
  for (const { term, shelf, entries } of postings) {
    const copies = new EntryReader(entries);
    for (let place = 0; place < copies.count; place++) {
      termOf.set(documentId(copies.number(place), shelf === "drafts"), term);
    }
  }
  const keyOf = new Map<string | undefined, string>();
  for (const { id, key, isDraft, edits } of await loadDocuments(db, [...termOf.keys()])) {
    const term = termOf.get(id);
    if (edits === null && !(isDraft && keyOf.has(term))) keyOf.set(term, key);
  }
  return new Map(
    [...terms].flatMap(([id, term]) => {
      const key = keyOf.get(term);
      return key === undefined ? [] : [[id, key] as const];
    }),
  );
}

/**
 * The suite's nearest cases, by the id of each designed one. Designed cases share their wording, so
 * only a title makes two of those alike.
 */
export async function findNearest(db: TenantDb, cases: DesignedCase[]) {
  const similar = await findSimilarToEach(
    db,
    cases.map(({ title, steps }) => ({ title, steps })),
  );
  return new Map(
    cases.map(({ id, title }, index) => [
      id,
      similar[index]?.filter(
        ({ candidate }) => candidate.title === title || !candidate.description?.includes(TECHNIQUE),
      ),
    ]),
  );
}
