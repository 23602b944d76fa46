import {
  defineChange,
  defineOperation,
  RawBytes,
  Refusal,
  text,
  timestamp,
  type Scope,
  type WriteContext,
} from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import { uploadPieces, uploads } from "@proctor/db/uploads";
import { limits } from "@proctor/formats";
import { and, eq } from "drizzle-orm";
import { z } from "zod";
import {
  discardUploads,
  dropExpiredUploads,
  MEGABYTE,
  ownUploads,
  PIECE_BYTES,
  unknownUpload,
  uploadId,
} from "./store.ts";

const LIFETIME_MS = 3_600_000;
/** What one person's unused uploads may hold in one project. */
const ROOM = { bytes: 2048 * MEGABYTE, files: 5000 };

const isBase64 = (data: unknown): data is string =>
  typeof data === "string" && data.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(data);
const lengthInBase64 = (bytes: number) => Math.ceil(bytes / 3) * 4;

export const base64 = (maxBytes: number) =>
  z.string().max(lengthInBase64(maxBytes)).refine(isBase64, "must be base64");

/** Its size is checked against the file's. */
const pieceData = z
  .unknown()
  .refine((data) => data instanceof RawBytes || isBase64(data), "must be base64")
  .meta({ type: "string", maxLength: lengthInBase64(PIECE_BYTES) });

const pieceInput = z.strictObject({
  name: text(500),
  size: z.int().min(0).describe("Of the whole file, in bytes."),
  data: pieceData.describe(`Base64 of the next ${PIECE_BYTES} bytes, or of the rest.`),
  id: uploadId.optional().describe("From the first piece's answer."),
  offset: z.int().min(0).default(0),
});
type Piece = z.output<typeof pieceInput>;

const uploaded = defineChange({
  kind: "upload",
  undo: async ({ db }, id) => void (await discardUploads(db, [id])),
});

const lockRoom = statement<never, [person: string]>(
  "select pg_advisory_xact_lock(hashtextextended('uploads ' || $1, 0))",
);

const roomUsed = statement<typeof ROOM, [person: string, now: Date]>(`
  select coalesce(sum(size), 0)::float8 as bytes, count(*)::int as files from uploads
  where person_id = $1 and expires_at > $2`);

async function begin({ db, caller, now }: WriteContext, { name, size }: Piece) {
  const personId = caller.person.id;
  const [, , rows] = await Promise.all([
    lockRoom(db, personId),
    dropExpiredUploads(db, now),
    roomUsed(db, personId, now),
  ]);
  const used = onlyRow(rows);
  if (used.bytes + size > ROOM.bytes || used.files >= ROOM.files) {
    throw new Refusal(
      "too_large",
      `Your unused uploads may hold ${ROOM.bytes / MEGABYTE} MB in ${ROOM.files} files. ` +
        "Each expires an hour after it began; try again then.",
    );
  }
  const expiresAt = new Date(now.getTime() + LIFETIME_MS);
  const upload = { grantId: caller.grant.id, personId, name, size, expiresAt };
  return onlyRow(await db.insert(uploads).values(upload).returning());
}

async function resume(context: WriteContext, id: string, { name, size }: Piece) {
  const [upload] = await ownUploads(context, [id]).for("update");
  if (!upload) throw unknownUpload(id);
  if (upload.name !== name || upload.size !== size) {
    throw new Refusal("invalid_input", "name, size: send the same ones with every piece.");
  }
  return upload;
}

async function receive(context: WriteContext, piece: Piece) {
  const { db } = context;
  const { size, offset } = piece;
  const upload = await (piece.id ? resume(context, piece.id, piece) : begin(context, piece));
  const { id, received } = upload;
  const bytes = RawBytes.of(piece.data);
  if (offset !== received) {
    const isThisPiece = and(
      eq(uploadPieces.upload, id),
      eq(uploadPieces.position, Math.min(offset, size)),
      eq(uploadPieces.bytes, bytes),
    );
    // A piece whose answer was lost may be sent again.
    if (await db.$count(uploadPieces, isThisPiece)) return upload;
    throw new Refusal("invalid_input", `offset: the next piece starts at ${received}.`);
  }
  const expected = Math.min(PIECE_BYTES, size - offset);
  if (bytes.length !== expected) {
    const problem = `this piece must hold ${expected} bytes, not ${bytes.length}`;
    throw new Refusal("invalid_input", `data: ${problem}.`);
  }
  if (expected === 0) return upload;
  await db.insert(uploadPieces).values({ upload: id, position: offset, bytes });
  const progress = { received: offset + expected };
  await db.update(uploads).set(progress).where(eq(uploads.id, id));
  return { ...upload, ...progress };
}

/** An operation has one scope, so each kind of file has its own way in. */
export function defineUpload<const Name extends string>(kind: {
  name: Name;
  scope: Scope;
  maxBytes: number;
  usedBy: string;
}) {
  const limit = `${kind.maxBytes / MEGABYTE} MB`;
  return defineOperation({
    name: kind.name,
    description:
      `Send a file of up to ${limit}, piece by piece, for ${kind.usedBy}. ` +
      "Only this token can use it, for an hour. Cannot change anything by itself.",
    tier: "contained",
    scope: kind.scope,
    toolset: "files",
    input: pieceInput,
    output: z.object({ id: z.string(), received: z.number(), expiresAt: timestamp }),
    unaudited: ["data"],
    spends: () => ({ budget: "results", amount: 1 }),
    undo: [uploaded],
    async run(context, piece) {
      if (piece.size > kind.maxBytes) {
        throw new Refusal("too_large", `${piece.name} is over ${limit}. Send a smaller file.`);
      }
      const { id, received, expiresAt } = await receive(context, piece);
      context.changed(uploaded.of(id, undefined));
      return { id, received, expiresAt: expiresAt.toISOString() };
    },
  });
}

export const uploadFile = defineUpload({
  name: "upload_file",
  scope: "ci",
  maxBytes: limits.fileBytes,
  usedBy: "report_ci_run or import_cases",
});
