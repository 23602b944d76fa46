import { buffer } from "node:stream/consumers";
import { defineChange, notFound, Refusal, type WriteContext } from "@proctor/contract";
import { onlyRow, takeNumbers } from "@proctor/db";
import { attachments, files } from "@proctor/db/attachments";
import { and, eq, gt } from "drizzle-orm";
import type { Target } from "../links/target.ts";
import {
  discardUploads,
  finishedUploads,
  openUpload,
  ownUploads,
  uploadId,
} from "../uploads/store.ts";
import { DAY_MS, fileTooLarge, MAX_FILE_BYTES, storeFile, type StoredFile } from "./files.ts";
import { attachmentKeys, hasKey, selectAttachments, type Attachment } from "./read.ts";

const MAX_ATTACHMENTS = 200;

export const attachmentAdded = defineChange({
  kind: "attachment_added",
  async undo({ db }, key) {
    await db.delete(attachments).where(hasKey(key));
    return undefined;
  },
});

/** A stored file's handle, or an upload's id, which then becomes a stored file's handle. */
export async function fileByHandle(context: WriteContext, handle: string): Promise<StoredFile> {
  const { db, author, now } = context;
  const unknown = () =>
    notFound("file", handle, "A handle lasts a day. Send the file with upload_attachment.");
  const id = uploadId.safeParse(handle).data;
  if (id === undefined) throw unknown();
  // Locked first, so that of two calls with one upload the second finds the stored file.
  const [uploaded] = await ownUploads(context, [id]).for("update");
  if (uploaded) {
    const upload = onlyRow(await finishedUploads(context, [id]));
    if (upload.size > MAX_FILE_BYTES) throw fileTooLarge(upload.name);
    const bytes = await buffer(openUpload(db, upload).open());
    const stored = await storeFile(context, { id, name: upload.name, bytes });
    await discardUploads(db, [id]);
    return stored;
  }
  const isRecent = gt(files.createdAt, new Date(now.getTime() - DAY_MS));
  const [stored] = await db
    .select()
    .from(files)
    .where(and(eq(files.id, id), eq(files.personId, author.personId), isRecent));
  if (!stored) throw unknown();
  return stored;
}

/** A file that the target already has, by name and content, is not attached a second time. */
export async function attach(
  { db, author, now, changed }: Pick<WriteContext, "db" | "author" | "now" | "changed">,
  { target, run, caseNumber }: Target,
  file: StoredFile,
): Promise<Attachment> {
  // Taking no number still makes callers take turns.
  await takeNumbers(db, "attachment", 0);
  const present = await selectAttachments(db).where(eq(attachments.target, target));
  const same = present.find(
    (other) => other.file.sha256 === file.sha256 && other.file.name === file.name,
  );
  if (same) return same;
  if (present.length >= MAX_ATTACHMENTS) {
    const problem = `${target} has ${MAX_ATTACHMENTS} attachments, which is the most it can.`;
    throw new Refusal("too_large", problem);
  }
  const number = await takeNumbers(db, "attachment");
  await db
    .insert(attachments)
    .values({ number, target, run, caseNumber, file: file.id, ...author, createdAt: now });
  changed(attachmentAdded.of(attachmentKeys.format(number), undefined));
  return onlyRow(await selectAttachments(db).where(eq(attachments.number, number)));
}
