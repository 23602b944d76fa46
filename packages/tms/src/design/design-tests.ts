import {
  cursorInput,
  cursorOutput,
  cutPage,
  decodeCursor,
  defineOperation,
  Refusal,
} from "@proctor/contract";
import { fingerprint } from "@proctor/guard";
import { designedCase, designFacts, testDesign, type DesignedCase } from "@proctor/qa/design";
import { z } from "zod";
import { designFrom, findCopies, findNearest } from "./design.ts";

const PAGE = 100;

const coveredCase = designedCase.extend({
  coveredBy: z.string().optional().describe("The case or pending draft that already says this"),
  resembles: z
    .object({ key: z.string(), title: z.string() })
    .optional()
    .describe("One in other words that may cover it: read it before drafting"),
});

function startOf(cursor: string | undefined, design: string): number {
  const [start, ofDesign] = decodeCursor(cursor, z.tuple([z.int32().min(0), z.string()])) ?? [
    0,
    design,
  ];
  if (ofDesign === design) return start;
  throw new Refusal("invalid_input", "cursor: send it with the same facts as the first page.");
}

function countByCategory(cases: DesignedCase[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const { category } of cases) counts[category] = (counts[category] ?? 0) + 1;
  return counts;
}

export const designTestsOperation = defineOperation({
  name: "design_tests",
  description:
    "Design a feature's test cases from facts: fields, business rules, roles, interface states, a " +
    "state machine, combinations, a JSON Schema or an OpenAPI operation. Gives boundary, negative, " +
    "security and pairwise cases with data, and says which the suite covers. Cannot save them: " +
    "draft_design does.",
  tier: "read",
  scope: "read",
  toolset: "design",
  input: designFacts.extend({ cursor: cursorInput }),
  output: testDesign.extend({
    cases: z.array(coveredCase),
    /** These three are of the whole design, not of the page. */
    total: z.number(),
    covered: z.number(),
    categories: z.record(z.string(), z.number()),
    cursor: cursorOutput,
  }),
  async run({ db, caller }, { cursor, ...facts }) {
    const design = designFrom(facts);
    const identity = fingerprint(facts).slice(0, 8);
    const start = startOf(cursor, identity);
    const page = cutPage(caller, design.cases.slice(start), PAGE, (_, index) => [
      start + index + 1,
      identity,
    ]);
    const copies = await findCopies(db, design.cases);
    const nearest = await findNearest(
      db,
      page.items.filter(({ id }) => !copies.has(id)),
    );
    const cases = page.items.map((designed) => {
      const like = nearest.get(designed.id)?.find((one) => one.likelyDuplicate)?.candidate;
      return {
        ...designed,
        coveredBy: copies.get(designed.id),
        resembles: like && { key: like.key, title: like.title },
      };
    });
    return {
      ...design,
      // Once is enough: it can be as large as a page.
      validInput: start === 0 ? design.validInput : undefined,
      cases,
      total: design.cases.length,
      covered: copies.size,
      categories: countByCategory(design.cases),
      cursor: page.cursor,
    };
  },
});
