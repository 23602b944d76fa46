import { defineChange, defineOperation, Refusal, text, type TenantDb } from "@proctor/contract";
import { takeNumbers } from "@proctor/db";
import { knowledge, knowledgeKinds } from "@proctor/db/knowledge";
import { failurePattern } from "@proctor/qa/diagnosis";
import { and, eq } from "drizzle-orm";
import { z } from "zod";
import {
  entryOutput,
  KNOWLEDGE_LIMITS,
  knowledgeKeys,
  knowledgeReference,
  readEntry,
} from "./entries.ts";
import { askLeads, visible } from "./review.ts";

const { name: _name, likelyCause: _likelyCause, ...matchShape } = failurePattern.shape;

const input = z.strictObject({
  kind: z.enum(knowledgeKinds),
  title: visible(text(100)),
  text: visible(text(KNOWLEDGE_LIMITS.decision.text)).describe("For a pattern, the likely cause"),
  match: z
    .strictObject({
      ...matchShape,
      pattern: visible(matchShape.pattern),
      suggestedFix: visible(matchShape.suggestedFix.unwrap()).optional(),
    })
    .optional()
    .describe("For a failure_pattern only"),
  replaces: knowledgeReference.optional().describe("An approved entry to retire on approval"),
});
type Input = z.output<typeof input>;

function assertFitsKind({ kind, title, text: words, match }: Input): void {
  const invalid = (message: string) => new Refusal("invalid_input", message);
  const most = KNOWLEDGE_LIMITS[kind].text;
  if (!text(most).safeParse(words).success) {
    throw invalid(`text: a ${kind} has at most ${most} characters. Shorten or split it.`);
  }
  if (kind !== "failure_pattern") {
    if (match) throw invalid("match: only a failure_pattern has one.");
    return;
  }
  if (!match) throw invalid("match: a failure_pattern needs {pattern, class}.");
  const issue = failurePattern.safeParse({ ...match, name: title, likelyCause: words }).error
    ?.issues[0];
  if (issue) throw invalid(`match.pattern: ${issue.message}.`);
}

async function replacedNumber(db: TenantDb, { kind, replaces }: Input) {
  if (replaces === undefined) return null;
  const { entry, number } = await readEntry(db, replaces);
  if (entry.kind === kind && entry.state === "approved") return number;
  throw new Refusal("invalid_input", `replaces: ${entry.key} is not an approved ${kind}.`);
}

const knowledgeProposed = defineChange({
  kind: "knowledge_proposed",
  async undo({ db }, key) {
    const { number } = await readEntry(db, key);
    await db
      .update(knowledge)
      .set({ state: "withdrawn" })
      .where(and(eq(knowledge.number, number), eq(knowledge.state, "proposed")));
    const { entry } = await readEntry(db, key);
    return entry.state === "approved" ? { kept: "A person has approved it." } : undefined;
  },
});

export const proposeKnowledge = defineOperation({
  name: "propose_knowledge",
  description:
    "Propose something for the project to remember: a rule that agents must follow, a convention, " +
    "a failure pattern for diagnosis, or a decision. Cannot put it in force: a lead approves it.",
  tier: "contained",
  scope: "draft",
  toolset: "knowledge",
  input,
  output: entryOutput,
  undo: [knowledgeProposed],
  stands: async ({ db }, { key }) => (await readEntry(db, key)).entry.state === "proposed",
  async run(context, proposal) {
    const { db, author, now, changed } = context;
    assertFitsKind(proposal);
    const replaces = await replacedNumber(db, proposal);
    const number = await takeNumbers(db, "knowledge");
    await db
      .insert(knowledge)
      .values({ ...proposal, number, replaces, state: "proposed", ...author, createdAt: now });
    const key = knowledgeKeys.format(number);
    changed(knowledgeProposed.of(key, undefined));
    await askLeads(context, "knowledge_proposed", key, "knowledge/proposed");
    return (await readEntry(db, key)).entry;
  },
});
