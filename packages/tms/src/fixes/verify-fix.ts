import { randomUUID } from "node:crypto";
import { defineChange, defineOperation, Refusal, text, type WriteContext } from "@proctor/contract";
import { scrubText } from "@proctor/guard";
import { z } from "zod";
import { compareOutcomes } from "../diagnosis/compare-runs.ts";
import { readStandings } from "../diagnosis/outcomes.ts";
import { runReference } from "../runs/keys.ts";
import { resolveRun } from "../runs/lookup.ts";
import {
  assertState,
  changeFix,
  digestInput,
  fixReference,
  lockFix,
  resolveFix,
  verificationOutput,
  verificationsOf,
  type Fix,
  type Verification,
} from "./lookup.ts";

const MAX_VERIFICATIONS = 20;

const fixApplied = defineChange<{ id: string }>({
  kind: "fix_applied",
  async undo({ db }, key, { id }) {
    const fix = await lockFix(db, key);
    const verifications = verificationsOf(fix).filter((one) => one.id !== id);
    const state = fix.state === "applied" && verifications.length === 0 ? "approved" : fix.state;
    await changeFix(db, fix, { verifications, state });
    return undefined;
  },
});

type Judgement = Pick<Verification, "outcome" | "counts">;

/** A fix for a defect must mend all of that defect's failures; any other fix, at least one. */
async function judge(
  { db, project }: WriteContext,
  fix: Fix,
  exitCode: number,
  runKey?: string,
): Promise<Judgement> {
  if (runKey === undefined) return { outcome: "unverified" };
  const run = await resolveRun(db, runKey);
  if (run.number === fix.baseline || run.createdAt < fix.createdAt || run.state === "discarded") {
    const message = `run: ${runKey} cannot show this fix. Give a run made after it was proposed.`;
    throw new Refusal("invalid_input", message);
  }
  const before = await readStandings(db, project, fix.baseline);
  const after = await readStandings(db, project, run.number);
  const { identities, counts } = compareOutcomes(before, after);
  if (counts.newlyFailing > 0) return { outcome: "regressed", counts };
  // The command failed and no test says why, so the run is not the whole of it.
  const brokeOff = exitCode !== 0 && !after.some(({ outcome }) => outcome === "failed");
  if (brokeOff) return { outcome: "unverified", counts };
  const fixed = new Set(identities.fixed);
  const isMended = before
    .filter(({ failures }) =>
      failures.some(({ defect }) => defect !== null && defect === fix.defect),
    )
    .every(({ identity }) => fixed.has(String(identity)));
  return { outcome: isMended && fixed.size > 0 ? "verified" : "not_fixed", counts };
}

export const verifyFix = defineOperation({
  name: "verify_fix",
  description:
    "Record that an approved fix was applied, and compare the run made afterwards with its " +
    "baseline. `proctor apply-fix` calls this. Cannot apply the fix or close its defect.",
  tier: "contained",
  scope: "report",
  toolset: "fixes",
  input: z.strictObject({
    key: fixReference,
    digest: digestInput.describe("The SHA-256 of the diff that was applied"),
    command: text(2000).describe("The test command"),
    exitCode: z.int32(),
    run: runReference.optional().describe("Holds the command's results"),
  }),
  output: verificationOutput.extend({ key: z.string() }),
  undo: [fixApplied],
  stands: async ({ db }, { key, id }) =>
    verificationsOf(await resolveFix(db, key)).at(-1)?.id === id,
  async run(context, { key, digest, command, exitCode, run }) {
    const { db, caller, author, now, changed } = context;
    const fix = await lockFix(db, key);
    assertState(fix, ["approved", "applied"]);
    if (digest !== fix.approvedDigest) {
      throw new Refusal("version_conflict", `digest: this is not the diff approved as ${key}.`);
    }
    const earlier = verificationsOf(fix);
    if (earlier.length >= MAX_VERIFICATIONS) {
      throw new Refusal(
        "too_large",
        `${key} has been tried ${MAX_VERIFICATIONS} times. Propose another fix.`,
      );
    }
    const verification: Verification = {
      id: randomUUID(),
      ...(await judge(context, fix, exitCode, run)),
      command: scrubText(command),
      exitCode,
      run,
      author: {
        person: caller.person.email,
        via: author.via,
        session: caller.sessionId,
        client: caller.client,
      },
      time: now.toISOString(),
    };
    await changeFix(db, fix, { state: "applied", verifications: [...earlier, verification] });
    changed(fixApplied.of(key, { id: verification.id }));
    return { key, ...verification };
  },
});
