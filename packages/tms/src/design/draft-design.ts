import {
  defineOperation,
  quote,
  Refusal,
  type Project,
  type WriteContext,
} from "@proctor/contract";
import { policySetting } from "@proctor/guard";
import { designedCase, designFacts, type DesignedCase } from "@proctor/qa/design";
import { z } from "zod";
import { contentOf } from "../cases/content.ts";
import { labels, vocabularyForNew } from "../cases/inputs.ts";
import { draftKeys } from "../cases/keys.ts";
import { lockCaseWriters } from "../cases/lock.ts";
import { checkSteps, likenessOf } from "../drafts/checks.ts";
import { DRAFT_LIMITS, draftText } from "../drafts/limits.ts";
import { isPending } from "../drafts/states.ts";
import { openDrafts, readDrafts } from "../drafts/store.ts";
import { draftOpened, opening } from "../drafts/undo.ts";
import { suiteReference } from "../suites/path.ts";
import { destination } from "../suites/store.ts";
import { contentFor, designFrom, findCopies, findNearest } from "./design.ts";

const MAX_DRAFTS = 200;
const { category } = designedCase.shape;

const inputFor = (project: Project) =>
  designFacts.extend({
    suite: suiteReference,
    newSuite: z.boolean().optional(),
    ids: z.array(z.string().max(40)).min(1).max(MAX_DRAFTS).optional().describe("Only these cases"),
    categories: z.array(category).min(1).max(20).optional().describe("Only these categories"),
    // Apart, because a design's `fields` are the feature's and a case's are the project's own.
    each: z
      .strictObject({
        ...vocabularyForNew(project),
        tags: labels.optional(),
        requirements: labels.optional(),
      })
      .prefault({})
      .describe("What every draft is given"),
    prompt: z.string().max(10_000).optional().describe("What the user asked for"),
  });
type Input = z.output<ReturnType<typeof inputFor>>;

const named = z.object({ id: z.string(), title: z.string() });
const output = z.object({
  suite: z.string(),
  drafts: z.array(named.extend({ key: z.string(), likelyDuplicate: z.boolean() })),
  covered: z.number().describe("Chosen cases that the suite or a pending draft already has"),
  skipped: z.array(named.extend({ why: z.string() })),
  notes: z.array(z.string()),
});

function choose(cases: DesignedCase[], { ids, categories }: Input): DesignedCase[] {
  const unknown = ids?.find((id) => !cases.some((designed) => designed.id === id));
  if (unknown !== undefined) {
    const message = `ids: these facts give no case ${quote(unknown)}. design_tests gives the ids.`;
    throw new Refusal("invalid_input", message);
  }
  const chosen = cases.filter(
    ({ id, category }) => (ids?.includes(id) ?? true) && (categories?.includes(category) ?? true),
  );
  if (chosen.length > 0) return chosen;
  throw new Refusal("invalid_input", "categories: none of the chosen cases is in these.");
}

/** Only what can never fit. What is left of a budget is known at the commit, which refuses too. */
function assertCouldFit({ author, project }: WriteContext, count: number): void {
  const budget = author.via === "agent" ? policySetting.of(project).budgets.writes : Infinity;
  if (count <= Math.min(budget, MAX_DRAFTS)) return;
  const limit =
    budget < MAX_DRAFTS ? `a session has ${budget} writes` : `a call files ${MAX_DRAFTS}`;
  throw new Refusal(
    "too_large",
    `This design needs ${count} drafts, and ${limit} at most. Nothing was saved. ` +
      "Choose a part with ids or categories; get_project says how many writes are left.",
  );
}

function check(project: Project, designed: DesignedCase, each: Input["each"]) {
  const content = contentOf({ ...contentFor(designed), ...each });
  if (!draftText.shape.steps.safeParse(content.steps).success) {
    const { steps, text } = DRAFT_LIMITS;
    return { why: `It is longer than a draft can be (${steps} steps of ${text} characters).` };
  }
  try {
    return { content, warnings: checkSteps(project, content) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { why: error.message.slice(error.message.indexOf("\n") + 1) };
  }
}

export const draftDesign = defineOperation({
  name: "draft_design",
  description:
    "File the cases that design_tests gives for the same facts as drafts for review, all or a " +
    "chosen part. Each draft spends one write; covered cases are left out. Cannot publish.",
  tier: "contained",
  scope: "draft",
  toolset: "design",
  input: inputFor,
  output,
  spends: (_input, answer) => ({ budget: "writes", amount: answer?.drafts.length ?? 1 }),
  undo: [draftOpened],
  async stands({ db }, { drafts }) {
    const keys = drafts.map(({ key }) => key);
    return (await readDrafts(db, keys)).every(isPending);
  },
  async run(context, input) {
    const { db, project } = context;
    const design = designFrom(input);
    const chosen = choose(design.cases, input);
    await lockCaseWriters(db);
    const { path: suite } = await destination(db, input.suite, input.newSuite ?? false);
    const copies = await findCopies(db, chosen);
    const checked = chosen
      .filter(({ id }) => !copies.has(id))
      .map((designed) => ({ designed, ...check(project, designed, input.each) }));
    const skipped = checked.flatMap(({ designed: { id, title }, why }) =>
      why === undefined ? [] : [{ id, title, why }],
    );
    if (checked.length === 0) {
      throw new Refusal("duplicate", "The suite or a pending draft already has every chosen case.");
    }
    if (checked.length === skipped.length) {
      throw new Refusal("unverifiable", `No chosen case can be a draft. ${skipped[0]?.why}`);
    }
    assertCouldFit(context, checked.length - skipped.length);

    const fit = checked.flatMap(({ designed, content, warnings }) =>
      content ? { designed, content, warnings } : [],
    );
    // All look-ups come first, or the new drafts would crowd out the suite's own cases.
    const nearest = await findNearest(
      db,
      fit.map(({ designed }) => designed),
    );
    const opened = await openDrafts(
      context,
      fit.map(({ designed, ...proposal }) => ({
        ...proposal,
        ...likenessOf(nearest.get(designed.id) ?? []),
        suite,
        prompt: input.prompt,
        reason: null,
      })),
    );
    for (const draft of opened) context.changed(opening(draft));
    const drafts = opened.map(({ number, content, likelyDuplicate }, index) => ({
      id: fit[index]?.designed.id ?? "",
      key: draftKeys.format(number),
      title: content.title,
      likelyDuplicate,
    }));
    return { suite, drafts, covered: copies.size, skipped, notes: design.notes };
  },
});
