import { createPublicKey, type JsonWebKey } from "node:crypto";
import { defineOrgOperation, Refusal, type OrgContext } from "@proctor/contract";
import { z } from "zod";
import { defineTask } from "../bulk/task.ts";
import { ChainCheck, chainProblem } from "./chain-check.ts";
import { checkpointShape, type Position } from "./checkpoint.ts";
import { chainStart, FEW_EVENTS, readChain } from "./read-chain.ts";
import { findStrays } from "./strays.ts";
import {
  beginVerification,
  cursorOf,
  resumeVerification,
  type Verification,
} from "./verification.ts";

const MAX_EVENTS_A_CALL = 100_000;

interface Part {
  key: JsonWebKey;
  pass: Verification;
  /** Signed checkpoints from elsewhere, which the chain has to pass through. */
  known: Position[];
  limit: number;
}

type Checker = Pick<OrgContext, "db" | "signal" | "progress">;

/** Checks whole batches until it has `limit` events, and says where to go on unless it is at the end. */
async function follow({ db, signal, progress }: Checker, check: ChainCheck, { pass, limit }: Part) {
  const { after, head } = pass;
  const through = head?.last ?? 0;
  let checked = 0;
  for await (const page of readChain(db, { after, through })) {
    if (signal().aborted) throw new Refusal("unavailable", "The check was cancelled.");
    for (const { last, checkpoint, events } of page) {
      check.add(checkpoint, events);
      checked += Math.max(events.length, 1);
      if (checked >= limit && last < through) return last;
    }
    progress({ done: check.position.last, total: head?.last, message: "Checking" });
  }
  return undefined;
}

export const checkPart = defineTask({
  name: "check_chain",
  isSmall: ({ pass: { head, after } }: Part) => (head?.last ?? 0) - after <= FEW_EVENTS,
  async run(context: Checker, part: Part) {
    const { db } = context;
    const { key, pass, known } = part;
    const publicKey = createPublicKey({ key, format: "jwk" });
    const check = new ChainCheck(publicKey, db.tenant.orgId, pass.position, known, pass.findings);
    const after = await follow(context, check, part);
    if (after === undefined) {
      check.finish();
      const strays = await findStrays(db);
      if (strays) check.report(strays);
    }
    return { after, position: check.position, findings: check.findings };
  },
});

export const verifyAudit = defineOrgOperation({
  name: "verify_audit",
  description:
    "Check every kept event against the hash chain and its signed checkpoints, and name any place that fails. " +
    "While the answer has a cursor, call again with it: the last answer is the verdict.",
  tier: "read",
  toolset: "audit",
  role: "auditor",
  unaudited: ["cursor"],
  input: z
    .strictObject({
      checkpoint: checkpointShape
        .optional()
        .describe("One that you saved: the chain must still reach it"),
      limit: z
        .int()
        .min(1)
        .max(MAX_EVENTS_A_CALL)
        .default(MAX_EVENTS_A_CALL)
        .describe("About how many events this call checks"),
      cursor: z.string().max(100_000).optional(),
    })
    .refine(({ checkpoint, cursor }) => !(checkpoint && cursor), {
      path: ["checkpoint"],
      error: "give it only in the first call, since the cursor carries it",
    }),
  output: z.object({
    /** True only when every kept event has been checked, and none has a problem. */
    ok: z.boolean(),
    problems: z.array(chainProblem),
    unlistedProblems: z.int(),
    events: z.int(),
    removedByRetention: z.int(),
    /** Whether the chain's end was compared with a copy from outside the database. */
    endWitnessed: z.boolean(),
    checkpoint: checkpointShape.optional(),
    cursor: z.string().optional(),
  }),
  async run(context, { checkpoint: saved, limit, cursor }) {
    const pass = await (cursor
      ? resumeVerification(context, cursor)
      : beginVerification(context, saved));
    const { head, witnessed } = pass;
    // An end that is cut off between two calls must not shorten the pass.
    const known = cursor && head ? [...witnessed, head] : witnessed;
    const key = context.services.auditChain.key.publicKey.export({ format: "jwk" });
    const part = { key, pass, known, limit };
    const { after, position, findings } = await checkPart.perform(context, part);
    const isDone = after === undefined;
    // Retention may have moved on meanwhile.
    const removed = (await chainStart(context)).last;
    const problems = findings.problems.filter(({ last }) => last === undefined || last > removed);
    const ok = isDone && problems.length === 0 && findings.unlisted === 0;
    return {
      ok,
      problems,
      unlistedProblems: findings.unlisted,
      events: findings.events,
      removedByRetention: removed,
      endWitnessed: isDone && witnessed.length > 0,
      checkpoint: ok ? head : undefined,
      cursor: isDone ? undefined : await cursorOf(context, { ...pass, after, position, findings }),
    };
  },
});
