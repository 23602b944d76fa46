import {
  defineOperation,
  instant,
  notFound,
  Refusal,
  timestamp,
  type ChangeKind,
  type ProjectOperation,
  type Transaction,
  type UndoOutcome,
  type WriteContext,
} from "@proctor/contract";
import { statement } from "@proctor/db";
import { changes, sessions } from "@proctor/db/sessions";
import { and, desc, eq, gte, isNull, lt } from "drizzle-orm";
import { z } from "zod";
import { assertOwnerOrLead } from "../policy/access.ts";
import { outsideWrites, type Span } from "./outside-writes.ts";

const entry = z.object({ key: z.string(), kind: z.string(), tool: z.string(), time: timestamp });
const keptEntry = entry.extend({ why: z.string() });

// Not the session's row: a write takes that last, and would deadlock with an undo that took it first.
const takeTurn = statement<never, [session: string]>(
  "select pg_advisory_xact_lock(hashtextextended('undo ' || $1, 0))",
);
const markUndone = statement<never, [session: string, ids: number[], now: Date]>(
  "update changes set undone_at = $3 where session_id = $1 and id = any($2::bigint[])",
);

function journalOf(db: Transaction, { session, since, until, conversation }: Span) {
  return db
    .select()
    .from(changes)
    .where(
      and(
        eq(changes.sessionId, session),
        isNull(changes.undoneAt),
        since && gte(changes.time, since),
        until && lt(changes.time, until),
        conversation === undefined ? undefined : eq(changes.conversation, conversation),
      ),
    )
    .orderBy(desc(changes.id));
}

async function reverse(
  context: WriteContext,
  { tools, kinds }: { tools: ProjectOperation[]; kinds: Map<string, ChangeKind> },
  { tool, key, detail, kind: name }: typeof changes.$inferSelect,
): Promise<UndoOutcome> {
  const kind = kinds.get(name);
  if (!kind) {
    const declared = tools.find((operation) => operation.name === tool)?.undo;
    if (declared && "impossible" in declared) return { kept: declared.impossible };
    return { kept: `Proctor has no way to take back what ${tool} wrote.` };
  }
  // One change that can no longer be reached must not make the others permanent.
  return kind.undo(context, key, detail ?? undefined).catch((error: unknown) => {
    if (error instanceof Refusal) return { kept: error.message };
    throw error;
  });
}

async function undoSpan(context: WriteContext, span: Span) {
  const { db, services, now } = context;
  const tools = await services.registry.agentTools(db, context.project);
  const kinds = new Map(
    tools.flatMap(({ undo }) => (Array.isArray(undo) ? undo : [])).map((kind) => [kind.kind, kind]),
  );
  const undone: z.output<typeof entry>[] = [];
  const kept: z.output<typeof keptEntry>[] = [];
  const ids: number[] = [];
  for (const change of await journalOf(db, span)) {
    const { key, kind, tool } = change;
    const described = { key, kind, tool, time: change.time.toISOString() };
    const outcome = await reverse(context, { tools, kinds }, change);
    if (outcome) {
      kept.push({ ...described, why: outcome.kept });
    } else {
      undone.push(described);
      ids.push(change.id);
      context.changed({ kind: "change_undone", key });
    }
  }
  await markUndone(db, span.session, ids, now);
  return { undone, kept: [...kept, ...(await outsideWrites(context, span))] };
}

/** Does the real thing and rolls it back, so that a preview cannot differ from the undo. */
async function rehearse(context: WriteContext, span: Span) {
  const ignore = () => {};
  const db = Object.assign(Object.create(context.db) as Transaction, {
    withCommit: ignore,
    insertWithCommit: ignore,
  });
  await db.$client.query({ text: "savepoint rehearsal" });
  const outcome = await undoSpan({ ...context, db, changed: ignore }, span);
  await db.$client.query({ text: "rollback to savepoint rehearsal" });
  return outcome;
}

const dateOf = (time: string | undefined) => (time === undefined ? undefined : new Date(time));

export const undoSession = defineOperation({
  name: "undo_session",
  description:
    "Reverse what an agent session changed, newest first, in one transaction. What others have since built on is kept, and listed with why.",
  tier: "contained",
  toolset: "sessions",
  input: z.strictObject({
    id: z.uuid(),
    since: instant.optional(),
    until: instant.optional(),
    conversation: z.string().max(300).optional(),
    dryRun: z.boolean().default(false),
  }),
  output: z.object({ undone: z.array(entry), kept: z.array(keptEntry), dryRun: z.boolean() }),
  async run(context, { id, since, until, conversation, dryRun }) {
    const { db, caller } = context;
    const [session] = await db.select().from(sessions).where(eq(sessions.id, id));
    if (!session) throw notFound("session", id, "See list_sessions.");
    assertOwnerOrLead(caller, session.personId, "undo a session");
    await takeTurn(db, session.id);
    const span = { session: session.id, since: dateOf(since), until: dateOf(until), conversation };
    return { ...(await (dryRun ? rehearse : undoSpan)(context, span)), dryRun };
  },
});
