import { readdir, stat } from "node:fs/promises";
import { basename, join, relative, sep } from "node:path";
import { caseReferences } from "@proctor/formats/references";
import type { Client } from "./client.ts";
import { fileProblem, Refused } from "./errors.ts";
import { clearProgress, print, showProgress } from "./output.ts";
import { sendFile } from "./upload.ts";

export interface AttachOptions {
  to?: string;
  run?: string;
}

interface Found {
  path: string;
  /** Its path within the folder that was named. */
  name: string;
}

/** Hidden files and symbolic links inside a folder are left out: they are seldom meant. */
async function filesIn(folder: string, root = folder): Promise<Found[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(fileProblem(folder));
  const found: Found[] = [];
  for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) found.push(...(await filesIn(path, root)));
    if (entry.isFile()) found.push({ path, name: relative(root, path).replaceAll(sep, "/") });
  }
  return found;
}

async function filesAt(path: string): Promise<Found[]> {
  const isFolder = (await stat(path).catch(fileProblem(path))).isDirectory();
  return isFolder ? filesIn(path) : [{ path, name: basename(path) }];
}

/** What looks like a key or an alias: `TC-12`, `SHOP-T4`, `C123`. The file's own name comes first. */
function casesNamedBy({ path }: Found): string[] {
  return caseReferences([], relative(".", path).split(sep).reverse());
}

async function attachOne(client: Client, found: Found, { to, run }: AttachOptions) {
  const keys = to === undefined ? casesNamedBy(found) : [to];
  let why = "Its path names no case. Put a key in its name, or use --to.";
  if (keys.length === 0) return { why };
  const file = await sendFile(client, "upload_attachment", found.path, found.name);
  for (const key of keys) {
    try {
      return { attachment: await client.call("add_attachment", { key, run, file }) };
    } catch (error) {
      const isNoCase = to === undefined && error instanceof Refused && error.code === "not_found";
      if (!isNoCase) throw error;
      why = error.message;
    }
  }
  return { why };
}

function skipIfUnfit(error: unknown): { why: string; attachment?: undefined } {
  const isUnfit = error instanceof Refused && ["too_large", "invalid_input"].includes(error.code);
  if (isUnfit) return { why: error.message };
  throw error;
}

/** A file that fits nowhere is reported, and does not hold up the others. */
export async function attachFiles(client: Client, paths: string[], options: AttachOptions) {
  const files = (await Promise.all(paths.map(filesAt))).flat();
  const attached = [];
  const skipped = [];
  for (const [done, found] of files.entries()) {
    showProgress({ done: done + 1, total: files.length, message: "Attaching" });
    const { attachment, why } = await attachOne(client, found, options).catch(skipIfUnfit);
    if (attachment) {
      attached.push({ key: attachment.key, target: attachment.target, name: attachment.name });
    } else {
      skipped.push({ where: found.path, why });
    }
  }
  clearProgress();
  print({ attached, skipped });
  if (skipped.length > 0) process.exitCode = 1;
}
