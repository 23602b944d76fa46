import { randomUUID } from "node:crypto";
import { notFound, Refusal, type Author, type TenantDb, type Transaction } from "@proctor/contract";
import { onlyRow, takeNumbers } from "@proctor/db";
import { drafts } from "@proctor/db/drafts";
import { scrubText } from "@proctor/guard";
import { getTableColumns, inArray, sql } from "drizzle-orm";
import { draftKeys } from "../cases/keys.ts";
import { lockCaseWriters } from "../cases/lock.ts";
import { authorJson, emailSql, type AuthorOutput } from "../cases/output.ts";
import type { Writer } from "../cases/store.ts";
import { reindex, type Indexed } from "../search/reindex.ts";
import { isPending } from "./states.ts";

export type DraftRow = Omit<typeof drafts.$inferSelect, "projectId">;

export interface Draft extends DraftRow {
  author: AuthorOutput;
  reviewerEmail: string | null;
}

const { projectId: _projectId, ...columns } = getTableColumns(drafts);

export function selectDrafts(db: TenantDb) {
  return db
    .select({
      ...columns,
      author: sql.raw(authorJson("drafts")).mapWith((json: AuthorOutput) => json),
      reviewerEmail: sql<string | null>`${sql.raw(emailSql("drafts.reviewer"))}`,
    })
    .from(drafts);
}

async function findDrafts(db: TenantDb, keys: string[]): Promise<Map<string, Draft>> {
  const numbers = keys.flatMap((key) => draftKeys.parse(key) ?? []);
  const found = await selectDrafts(db).where(inArray(drafts.number, numbers));
  return new Map(found.map((draft) => [draftKeys.format(draft.number), draft]));
}

export async function findDraft(db: TenantDb, key: string): Promise<Draft | undefined> {
  return (await findDrafts(db, [key])).get(key);
}

/** One draft for each key, in the same order. */
export async function readDrafts(db: TenantDb, keys: string[]): Promise<Draft[]> {
  const found = await findDrafts(db, keys);
  return keys.map((key) => {
    const draft = found.get(key);
    if (!draft) throw notFound("draft", key, "list_drafts gives the keys, such as D-4.");
    return draft;
  });
}

export async function readDraft(db: TenantDb, key: string): Promise<Draft> {
  return onlyRow(await readDrafts(db, [key]));
}

/** Reads a draft in order to change it. */
export async function lockDraft(db: Transaction, key: string): Promise<Draft> {
  await lockCaseWriters(db);
  return readDraft(db, key);
}

/** For `readCases`: the version that an edit was written against. A new case has none. */
export function baseOf({ caseNumber, baseVersion }: DraftRow) {
  return caseNumber && baseVersion ? [{ number: caseNumber, version: baseVersion }] : [];
}

export function assertPending(draft: DraftRow): void {
  if (isPending(draft)) return;
  throw new Refusal(
    "version_conflict",
    `${draftKeys.format(draft.number)} has been ${draft.state}, and can no longer change.`,
  );
}

/** An agent's own drafts are those of its person's agents, never what the person wrote by hand. */
export function assertOwn(draft: DraftRow, { personId, via }: Author): void {
  if (draft.personId === personId && (via === "person" || draft.via === via)) return;
  throw new Refusal(
    "forbidden",
    `${draftKeys.format(draft.number)} is someone else's draft. You can change only your own.`,
  );
}

/** What a draft's author and its checks decide. */
export type Proposal = Pick<
  DraftRow,
  "suite" | "content" | "reason" | "similar" | "likelyDuplicate" | "warnings"
>;

type NewDraft = Proposal &
  Partial<Pick<DraftRow, "prompt" | "distinctFrom" | "caseNumber" | "baseVersion">>;

/** One draft for each proposal, in the same order. */
export async function openDrafts(
  { db, author, now }: Writer,
  proposals: NewDraft[],
): Promise<DraftRow[]> {
  const first = await takeNumbers(db, "draft", proposals.length);
  const rows = proposals.map((proposal, index) => ({
    distinctFrom: [],
    ...proposal,
    // People paste credentials into chats, and every member of the project can read a draft.
    prompt: proposal.prompt && scrubText(proposal.prompt),
    number: first + index,
    version: 1,
    stamp: randomUUID(),
    state: "open" as const,
    ...author,
    createdAt: now,
  }));
  const opened = await db.insert(drafts).values(rows).returning(columns);
  await reindex(db, [], opened.flatMap(indexed));
  return opened.sort((a, b) => a.number - b.number);
}

export async function openDraft(writer: Writer, proposal: NewDraft): Promise<DraftRow> {
  return onlyRow(await openDrafts(writer, [proposal]));
}

const replaceAll = Object.fromEntries(
  Object.entries(columns).map(([key, { name }]) => [key, sql`excluded.${sql.identifier(name)}`]),
);

/** Changes drafts that were read under `lockCaseWriters`. */
export async function changeDrafts(
  db: Transaction,
  changes: { draft: DraftRow; change: Partial<DraftRow> }[],
): Promise<DraftRow[]> {
  const changed = changes.map(({ draft, change }) => ({
    ...draft,
    stamp: randomUUID(),
    ...change,
  }));
  await db
    .insert(drafts)
    .values(changed)
    .onConflictDoUpdate({ target: [drafts.projectId, drafts.number], set: replaceAll });
  await reindex(
    db,
    changes.flatMap(({ draft }) => indexed(draft)),
    changed.flatMap(indexed),
  );
  return changed;
}

export async function changeDraft(db: Transaction, draft: DraftRow, change: Partial<DraftRow>) {
  return onlyRow(await changeDrafts(db, [{ draft, change }]));
}

function indexed(draft: DraftRow): Indexed[] {
  return isPending(draft)
    ? [{ shelf: "drafts", number: draft.number, content: draft.content }]
    : [];
}
