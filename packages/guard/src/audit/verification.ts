import { Refusal, type OrgContext } from "@proctor/contract";
import type { Checkpoint } from "@proctor/db/audit-chain";
import type { Findings } from "./chain-check.ts";
import { readHead } from "./chain.ts";
import { isSigned, type Position } from "./checkpoint.ts";
import { chainStart } from "./read-chain.ts";

/** After this long, "checked" would say too little about the events that were checked first. */
const LIFETIME_MS = 24 * 3_600_000;

/** One pass over an org's chain, which may take many calls. Between them it is a sealed cursor. */
export interface Verification {
  expiresAt: number;
  /** Where the chain ended when the pass began. */
  head?: Checkpoint;
  /** Ends that are known from outside the database. */
  witnessed: Position[];
  /** The last row of checkpoints that was read. Tampering can set it apart from `position`. */
  after: number;
  position: Position;
  findings?: Findings;
}

const purpose = ({ caller }: OrgContext) => `audit verification ${caller.org.id}`;

export async function beginVerification(
  context: OrgContext,
  saved: Checkpoint | undefined,
): Promise<Verification> {
  const { db, caller, services, now } = context;
  const { auditChain } = services;
  const org = caller.org.id;
  if (saved && (saved.org !== org || !isSigned(saved, auditChain.key.publicKey))) {
    throw new Refusal("invalid_input", "checkpoint: this server did not sign it for this org.");
  }
  // Before sealing, which would give an empty witness the very end that is in question.
  const witnessed = await auditChain.witnessed(org).catch((cause: unknown) => {
    const message = "The copy of the chain's end cannot be read. Try again shortly.";
    throw new Refusal("unavailable", message, { cause });
  });
  await services.audit.flush();
  await auditChain.sealAll(org);
  const position = await chainStart(context);
  return {
    expiresAt: now.getTime() + LIFETIME_MS,
    head: await readHead(db, org),
    witnessed: [saved, witnessed].filter((checkpoint) => checkpoint !== undefined),
    after: position.last,
    position,
  };
}

/** Sealed, so that nobody can skip a part of the chain or drop a problem that was found. */
export function cursorOf(context: OrgContext, verification: Verification): Promise<string> {
  return context.services.vault.seal(purpose(context), JSON.stringify(verification));
}

export async function resumeVerification(context: OrgContext, cursor: string) {
  const { services, now } = context;
  const text = await services.vault.openFromClient(purpose(context), cursor).catch(() => {});
  const verification = text ? (JSON.parse(text) as Verification) : undefined;
  if (verification && verification.expiresAt > now.getTime()) return verification;
  throw new Refusal("invalid_input", "cursor: it is wrong or has expired. Start again without it.");
}
