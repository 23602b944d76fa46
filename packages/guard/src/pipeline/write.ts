import {
  OutsideFailure,
  Refusal,
  type Cost,
  type OutsideContext,
  type Transaction,
} from "@proctor/contract";
import { isDeadlock, type Database } from "@proctor/db";
import { approvalReason, passApproval } from "../approvals/gate.ts";
import { storeOnCommit } from "../audit/log.ts";
import { assertNotPaused } from "../pause/pauses.ts";
import { readerFor, tenantOf, type Call } from "./call.ts";
import { journalOnCommit } from "./journal.ts";
import { Replay } from "./replay.ts";
import { commitInTurn, TakenBack } from "./write-line.ts";

const ATTEMPTS = 3;

export interface Written {
  answer: object;
  /** Nothing ran, and nothing has been audited or spent yet. */
  replayed: boolean;
}

function costsOf({ operation, input }: Call, answer?: object): Cost[] {
  const cost =
    operation.level === "project"
      ? operation.spends?.(input, operation.outside ? undefined : answer)
      : undefined;
  return [cost ?? { budget: "writes" as const, amount: 1 }].flat();
}

function subjectOf({ operation, input }: Call): string | undefined {
  return operation.level === "project" ? operation.subject?.(input) : undefined;
}

/** One transaction that answers a replay, or else does `work` and pays for it. */
async function charged(
  database: Database,
  call: Call,
  replay: Replay,
  work: (db: Transaction) => Promise<object>,
): Promise<Written> {
  assertNotPaused(call.caller);
  const reason = approvalReason(call);

  async function approveAndWork(db: Transaction): Promise<Written | Refusal> {
    for (const { budget } of costsOf(call)) call.allowance?.assertNotStopped(budget);
    const held = reason === undefined ? undefined : await passApproval(db, call, reason);
    if (held) return held;
    return { answer: await work(db), replayed: false };
  }

  function pay(db: Transaction, written: Written | Refusal): void {
    if (written instanceof Refusal || written.replayed) return;
    call.allowance?.spendOnCommit(db, costsOf(call, written.answer));
  }

  async function lookFirst(db: Transaction) {
    const first = await replay.firstAnswer(db);
    return first ? { answer: first, replayed: true } : approveAndWork(db);
  }

  let begun: Promise<unknown> | undefined;

  /** Saves a round trip: the handler's first statements travel with the look-up. */
  async function lookMeanwhile(db: Transaction) {
    const [hasTwin, written] = [replay.hasTwin(db), approveAndWork(db)];
    begun = written.catch(() => {});
    if (await hasTwin) throw new TakenBack();
    return written;
  }

  let steps = replay.isUnlikely ? lookMeanwhile : lookFirst;
  let subject = replay.isUnlikely && reason === undefined ? subjectOf(call) : undefined;
  for (let deadlocks = 0; ; [steps, subject] = [lookFirst, undefined]) {
    try {
      const written = await commitInTurn(database, tenantOf(call.caller), call.caller.sessionId, {
        subject,
        work: steps,
        pay,
      });
      if (written instanceof Refusal) throw written;
      return written;
    } catch (error) {
      // Work that was taken back fails at its next statement, and must have ended before a retry.
      await begun;
      call.attempt.changes.length = 0;
      if (error instanceof TakenBack || (isDeadlock(error) && ++deadlocks < ATTEMPTS)) continue;
      throw call.allowance ? await call.allowance.explain(error) : error;
    }
  }
}

function recordOnCommit(db: Transaction, call: Call, replay: Replay, answer: object): void {
  journalOnCommit(db, call);
  replay.rememberOnCommit(db, answer);
  storeOnCommit(db, call.attempt.succeeded(answer));
}

/** The change, its journal entry, its audit event and its cost commit together or not at all. */
export function writeInside(database: Database, call: Call): Promise<Written> {
  const replay = new Replay(call);
  return charged(database, call, replay, async (db) => {
    const answer = await call.run(call.context(db));
    recordOnCommit(db, call, replay, answer);
    return answer;
  });
}

export function outsideContext(database: Database, call: Call): OutsideContext {
  const tenant = tenantOf(call.caller);
  return Object.assign(call.projectContext(readerFor(database, call.caller)), {
    transaction: <T>(work: (db: Transaction) => Promise<T>) => database.transaction(tenant, work),
    cancellation: call.cancellation,
    wantsProgress: call.wantsProgress,
    sent: (wasSent: boolean) => void (call.attempt.wasSent = wasSent),
    redacted: (kind: string) => void call.attempt.withheld.push(kind),
  });
}

/** Whether a write to another system may have taken effect in spite of this error. */
function leavesDoubt({ attempt }: Call, error: unknown): boolean {
  if (!(error instanceof Refusal)) return attempt.wasSent === true;
  return error instanceof OutsideFailure && error.outcome === "unknown";
}

/** The intent is stored and paid for first, so that a write whose outcome is lost still shows. */
export async function writeOutside(database: Database, call: Call): Promise<Written> {
  const replay = new Replay(call);
  const admitted = await charged(database, call, replay, async (db) => {
    storeOnCommit(db, call.attempt.intended());
    replay.rememberOnCommit(db);
    return {};
  });
  if (admitted.replayed) return admitted;
  call.attempt.followIntent();
  let answer: object;
  try {
    answer = await call.run(outsideContext(database, call));
  } catch (error) {
    // If this fails too, a re-send is held back, which is the safe side.
    if (!leavesDoubt(call, error)) await replay.forgetUnanswered(database).catch(() => {});
    throw error;
  }
  await database.transaction(tenantOf(call.caller), async (db) => {
    recordOnCommit(db, call, replay, answer);
  });
  return { answer, replayed: false };
}
