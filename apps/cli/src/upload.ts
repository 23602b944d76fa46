import { open, stat } from "node:fs/promises";
import type { Client } from "./client.ts";
import { fileProblem, UsageError } from "./errors.ts";
import { showProgress } from "./output.ts";

const PIECE_BYTES = 1024 * 1024;
const PIECES_BETWEEN_REPORTS = 16;

export async function sendFile(
  client: Client,
  operation: "upload_file" | "upload_attachment",
  path: string,
  name = path,
): Promise<string> {
  const file = await open(path).catch(fileProblem(path));
  try {
    const { size } = await file.stat();
    const buffer = Buffer.alloc(Math.min(size, PIECE_BYTES));
    let id: string | undefined;
    let offset = 0;
    do {
      const { bytesRead } = await file.read(buffer, 0, buffer.length, offset);
      const data = buffer.subarray(0, bytesRead);
      ({ id, received: offset } = await client.call(operation, {
        id,
        name,
        size,
        offset,
        data,
      }));
      if (offset % (PIECE_BYTES * PIECES_BETWEEN_REPORTS) === 0 && offset > 0) {
        showProgress({ done: offset, total: size, message: `Sending ${name}, bytes` });
      }
    } while (offset < size);
    return id;
  } finally {
    await file.close();
  }
}

/** Sends each file once, and gives the uploads' ids in order. Nothing is sent if one is missing. */
export async function uploadFiles(client: Client, paths: string[]): Promise<string[]> {
  for (const path of paths) {
    const found = await stat(path).catch(fileProblem(path));
    if (!found.isFile()) throw new UsageError(`${path} is not a file. Name the files themselves.`);
  }
  const ids = [];
  for (const path of new Set(paths)) ids.push(await sendFile(client, "upload_file", path));
  return ids;
}
