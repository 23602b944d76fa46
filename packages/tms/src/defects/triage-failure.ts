import { randomUUID } from "node:crypto";
import {
  defineChange,
  defineOperation,
  notFound,
  Refusal,
  type WriteContext,
} from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import { defectFailures } from "@proctor/db/failures";
import { scrubLabel } from "@proctor/guard";
import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { resolveCase } from "../cases/lookup.ts";
import { readFailures, type RunFailure } from "../diagnosis/failures.ts";
import { assertDiagnosed, problemsAmong, type Problem } from "../diagnosis/problems.ts";
import { diagnoseRun } from "../diagnosis/store.ts";
import { linkAdded } from "../links/links.ts";
import { runNumber, runReference } from "../runs/keys.ts";
import { resolveRun } from "../runs/lookup.ts";
import { defectOpened, defectText, linkTicket, openDefect, ticketInput } from "./create-defect.ts";
import {
  defectKeys,
  defectReference,
  defectsWithSignature,
  isUnresolved,
  lockDefects,
  resolveDefect,
  type Defect,
} from "./lookup.ts";
import { defectOutput, describeDefect } from "./output.ts";

const input = defectText.partial().extend({
  run: runReference,
  failure: z.string().max(200).describe("A failed case, a failure's key or a problem's signature"),
  alone: z.boolean().optional().describe("Leave out the other failures with the same cause"),
  defect: defectReference.optional().describe("Link to this defect instead of finding one"),
  ticket: ticketInput,
});
type Input = z.output<typeof input>;

const failuresLinked = defineChange<{ triage: string; version: number }>({
  kind: "failures_linked",
  async undo({ db }, key, { triage, version }) {
    await lockDefects(db);
    const { number, ...present } = await resolveDefect(db, key);
    if (present.version > version && present.state !== "withdrawn") {
      return {
        kept: "A person has changed the defect since, with these failures as its evidence.",
      };
    }
    await db
      .delete(defectFailures)
      .where(and(eq(defectFailures.defect, number), eq(defectFailures.triage, triage)));
    return undefined;
  },
});

async function namedAmong({ db }: WriteContext, all: RunFailure[], { run, failure }: Input) {
  let named = all.filter(({ key, signature }) => key === failure || signature === failure);
  if (named.length === 0) {
    const missing = notFound(`failure in ${run} for`, failure, "list_problems gives them.");
    const { number } = await resolveCase(db, failure).catch((error: unknown) => {
      throw error instanceof Refusal ? missing : error;
    });
    named = all.filter(({ cases }) => cases.includes(number));
    if (named.length === 0) throw missing;
  }
  const causes = new Set(named.map(({ signature }) => signature));
  if (causes.size === 1) return named;
  throw new Refusal(
    "invalid_input",
    `failure: ${failure} failed for ${causes.size} reasons. Give one signature, such as ` +
      `${[...causes].slice(0, 10).join(" or ")}.`,
  );
}

/** A deferred defect excuses its failures, so only a lead puts another cause under one. */
function assertTakes(
  { author, caller }: WriteContext,
  defect: Defect,
  { diagnosis }: Problem,
): void {
  const key = defectKeys.format(defect.number);
  if (!isUnresolved(defect)) {
    const message = `${key} is ${defect.state}. Leave defect out, or ask a person to reopen it.`;
    throw new Refusal("version_conflict", message);
  }
  const isExcused = defect.state === "deferred" && defect.signature !== diagnosis.signature;
  if (isExcused && !(author.via === "person" && caller.projectRole === "lead")) {
    throw new Refusal("forbidden", `${key} was deferred for another cause. Leave defect out.`);
  }
}

async function defectFor(
  context: WriteContext,
  problem: Problem,
  named: RunFailure[],
  given: Input,
) {
  const { db } = context;
  const { diagnosis, failures } = problem;
  if (given.defect !== undefined) {
    const defect = await resolveDefect(db, given.defect);
    assertTakes(context, defect, problem);
    return { defect, created: false };
  }
  const earlier = given.alone ? [] : await defectsWithSignature(db, diagnosis.signature);
  const linked = failures.every(({ defect }) => defect !== null) && named[0]?.defect;
  const known = linked
    ? await resolveDefect(db, defectKeys.format(linked))
    : earlier.find(isUnresolved);
  if (known) return { defect: known, created: false };
  const telling = diagnosis.pattern ?? diagnosis.evidence[0]?.text ?? failures[0]?.title ?? "";
  const defect = await openDefect(context, {
    title: given.title ?? scrubLabel(telling, 150),
    description: given.description,
    severity: given.severity ?? diagnosis.severity,
    run: runNumber(given.run),
    // One that was set apart from its cause must not collect that cause's later failures.
    signature: given.alone ? null : diagnosis.signature,
    diagnosis,
    recurrenceOf: earlier[0]?.number,
  });
  return { defect, created: true };
}

const link = statement<never, [defect: number, run: number, triage: string, rows: string]>(`
  insert into defect_failures (defect, run, triage, failure, source, title, cases)
  select $1, $2, $3, * from json_to_recordset($4) as failed (key text, source text, title text, cases int[])
  on conflict (failure, project_id, source) do update set defect = $1, triage = $3`);

export const triageFailure = defineOperation({
  name: "triage_failure",
  description:
    "Find the unresolved defect for a failure's cause, or open one from its diagnosis, and link " +
    "every failure in the run that has that cause. Title, description and severity apply to a new " +
    "defect only. Cannot close a defect or create a ticket.",
  tier: "contained",
  scope: "report",
  toolset: "defects",
  input,
  output: defectOutput.extend({ created: z.boolean(), linked: z.number(), signature: z.string() }),
  undo: [defectOpened, failuresLinked, linkAdded],
  async stands({ db, project }, first, { run, alone }) {
    const failures = await readFailures(db, project, runNumber(run));
    const isLeft = ({ signature, defect }: RunFailure) =>
      defect === null && (signature ?? first.signature) === first.signature;
    const isOwn = ({ defect }: RunFailure) => defect === defectKeys.parse(first.key);
    return failures.some(isOwn) && (alone === true || !failures.some(isLeft));
  },
  async run(context, given) {
    const { db, project, author, changed } = context;
    const { number: run } = await resolveRun(db, given.run);
    await diagnoseRun(context, run);
    await lockDefects(db);
    const all = await readFailures(db, project, run);
    assertDiagnosed(run, all);
    const named = await namedAmong(context, all, given);
    const alike = all.filter(({ signature }) => signature === named[0]?.signature);
    const problem = onlyRow(await problemsAmong(db, given.alone ? named : alike));
    const { defect, created } = await defectFor(context, problem, named, given);

    // Only a person who names a defect moves failures away from another.
    const moves = author.via === "person" && given.defect !== undefined;
    const fresh = problem.failures
      .filter((failure) => (moves ? failure.defect !== defect.number : failure.defect === null))
      .map(({ key, source, title, cases }) => ({ key, source, title, cases }));
    const triage = randomUUID();
    await link(db, defect.number, run, triage, JSON.stringify(fresh));
    changed(
      failuresLinked.of(defectKeys.format(defect.number), { triage, version: defect.version }),
    );
    await linkTicket(context, defect, given.ticket);
    const { signature } = problem.diagnosis;
    return {
      ...(await describeDefect(db, defect.number)),
      created,
      linked: fresh.length,
      signature,
    };
  },
});
