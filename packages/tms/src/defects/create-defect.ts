import { defineChange, defineOperation, text, type WriteContext } from "@proctor/contract";
import { onlyRow, takeNumbers } from "@proctor/db";
import { defectFailures, defects } from "@proctor/db/failures";
import { scrubText } from "@proctor/guard";
import { severity } from "@proctor/qa/diagnosis";
import { eq } from "drizzle-orm";
import { z } from "zod";
import { HAS_EVIDENCE, hasEvidence } from "../links/evidence.ts";
import { addLink, linkAdded } from "../links/links.ts";
import { runReference } from "../runs/keys.ts";
import { resolveRun } from "../runs/lookup.ts";
import { defectKeys, lockDefects, resolveDefect, type Defect } from "./lookup.ts";
import { defectOutput, describeDefect } from "./output.ts";

export const defectText = z.strictObject({
  title: text(200),
  description: z.string().max(10_000).optional().describe("What happens, and how to repeat it"),
  severity,
});

export const ticketInput = z.string().max(1_000).optional().describe("The address of its ticket");

export const defectOpened = defineChange({
  kind: "defect_opened",
  async undo({ db }, key) {
    await lockDefects(db);
    const { number, version, state } = await resolveDefect(db, key);
    if (state === "withdrawn") return undefined;
    if (version > 1) return { kept: "A person has changed it since." };
    if ((await db.$count(defectFailures, eq(defectFailures.defect, number))) > 0) {
      return { kept: "Others have linked failures to it." };
    }
    if (await hasEvidence(db, key)) return HAS_EVIDENCE;
    await db
      .update(defects)
      .set({ state: "withdrawn", version: version + 1 })
      .where(eq(defects.number, number));
    return undefined;
  },
});

type Opening = z.output<typeof defectText> &
  Partial<Pick<Defect, "run" | "signature" | "diagnosis" | "recurrenceOf">>;

export async function openDefect(
  { db, author, now, changed }: WriteContext,
  { title, description, ...opening }: Opening,
): Promise<Defect> {
  const number = await takeNumbers(db, "defect");
  // Defects quote logs, and reports carry them out of Proctor.
  const words = { title: scrubText(title), description: description && scrubText(description) };
  const fresh = { number, version: 1, state: "open" as const, createdAt: now };
  changed(defectOpened.of(defectKeys.format(number), undefined));
  return onlyRow(
    await db
      .insert(defects)
      .values({ ...opening, ...words, ...fresh, ...author })
      .returning(),
  );
}

export async function linkTicket(context: WriteContext, { number }: Defect, url?: string) {
  if (url !== undefined) await addLink.run(context, { key: defectKeys.format(number), url });
}

export const createDefect = defineOperation({
  name: "create_defect",
  description:
    "Open a defect for a bug that no failed result shows, such as one found by exploring. For a " +
    "failure use triage_failure. Cannot close one, or create a ticket.",
  tier: "contained",
  scope: "report",
  toolset: "defects",
  input: defectText.extend({
    run: runReference.optional().describe("The run that it was found in"),
    ticket: ticketInput,
  }),
  output: defectOutput,
  undo: [defectOpened, linkAdded],
  stands: async ({ db }, { key }) => (await resolveDefect(db, key)).state === "open",
  async run(context, { run, ticket, ...words }) {
    const foundIn = run === undefined ? null : (await resolveRun(context.db, run)).number;
    const defect = await openDefect(context, { ...words, run: foundIn });
    await linkTicket(context, defect, ticket);
    return describeDefect(context.db, defect.number);
  },
});
