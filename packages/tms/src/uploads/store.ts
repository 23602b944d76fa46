import {
  notFound,
  quote,
  Refusal,
  type ProjectContext,
  type TenantDb,
  type Transaction,
} from "@proctor/contract";
import { statement } from "@proctor/db";
import { uploads } from "@proctor/db/uploads";
import { FormatError, type InputFile } from "@proctor/formats";
import { and, eq, gt, inArray } from "drizzle-orm";
import { z } from "zod";

export const MEGABYTE = 1024 * 1024;
/** Every piece but a file's last has exactly this size. */
export const PIECE_BYTES = MEGABYTE;

export const uploadId = z.uuid("use the id that the upload returned").toLowerCase();

export interface Upload {
  id: string;
  name: string;
  size: number;
}

type Reader = Pick<ProjectContext, "db" | "caller" | "now">;

export function ownUploads({ db, caller, now }: Reader, ids: string[]) {
  const isOwn = and(eq(uploads.grantId, caller.grant.id), gt(uploads.expiresAt, now));
  return db
    .select()
    .from(uploads)
    .where(and(inArray(uploads.id, ids), isOwn));
}

export function unknownUpload(id: string): Refusal {
  return notFound("upload", id, "It may have been used or have expired. Send the file again.");
}

/** What passes through the serving process at once. */
const PART_BYTES = PIECE_BYTES / 16;

// As base64, which the embedded database returns ten times faster than bytes.
const partAt = statement<{ data: string }, [upload: string, piece: number, offset: number]>(`
  select encode(substring(bytes from $3 + 1 for ${PART_BYTES}), 'base64') as data
  from upload_pieces where upload = $1 and position = $2`);

/** The caller's finished uploads, in the order given. */
export async function finishedUploads(context: Reader, ids: string[]): Promise<Upload[]> {
  const found = new Map((await ownUploads(context, ids)).map((upload) => [upload.id, upload]));
  return ids.map((id) => {
    const upload = found.get(id);
    if (!upload) throw unknownUpload(id);
    const { name, size, received } = upload;
    if (received === size) return { id, name, size };
    const state = `${quote(name)} has ${received} of its ${size} bytes`;
    throw new Refusal("invalid_input", `The upload ${state}. Send the rest first.`);
  });
}

/** Reading it holds a small part at a time. */
export function openUpload(db: TenantDb, { id, name, size }: Upload): InputFile {
  async function* open() {
    for (let position = 0; position < size; position += PART_BYTES) {
      const offset = position % PIECE_BYTES;
      const [part] = await partAt(db, id, position - offset, offset);
      if (!part) throw unknownUpload(id);
      yield Buffer.from(part.data, "base64");
    }
  }
  return { name, open };
}

export const sizeOf = (files: { size: number }[]) => files.reduce((sum, { size }) => sum + size, 0);

/** Files of this much in all are read in some ten milliseconds. A workbook unpacks to far more. */
export const areSmall = (files: { name: string; size: number }[]) =>
  sizeOf(files) <= 32 * 1024 && !files.some(({ name }) => /\.xls[xm]$/i.test(name));

/** Frees the uploader's room, once the files have served. */
export async function discardUploads(db: Transaction, ids: string[]): Promise<void> {
  await db.delete(uploads).where(inArray(uploads.id, ids));
}

// Passes over those that are in use, rather than waiting for a long import.
export const dropExpiredUploads = statement<never, [Date]>(`
  delete from uploads
  where id in (select id from uploads where expires_at <= $1 for update skip locked)`);

/** For `.catch`: a file that cannot be read is the caller's to fix. */
export function refuseUnreadable(error: unknown): never {
  throw error instanceof FormatError ? new Refusal(error.code, error.message) : error;
}
