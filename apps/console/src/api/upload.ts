import type { Input } from "./types.ts";

/** The server takes pieces of exactly this size. */
const PIECE_BYTES = 1024 * 1024;

/** Sends a file through `upload_file` or `upload_attachment`, and gives its id. */
export async function upload(
  file: File,
  send: (piece: Input<"upload_file">) => Promise<{ id: string }>,
): Promise<string> {
  const { name, size } = file;
  let id: string | undefined;
  for (let offset = 0; offset < size || id === undefined; offset += PIECE_BYTES) {
    const data = new Uint8Array(await file.slice(offset, offset + PIECE_BYTES).arrayBuffer());
    ({ id } = await send({ name, size, id, offset, data }));
  }
  return id;
}
