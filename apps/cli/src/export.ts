import { createWriteStream } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import type { Client } from "./client.ts";
import { download } from "./download.ts";
import { fileProblem, Refused, UsageError } from "./errors.ts";
import { print } from "./output.ts";

export interface ExportOptions {
  format: "jsonl" | "testrail-csv" | "markdown";
  out?: string;
  suites?: string[];
  tags?: string[];
  since?: string;
}

type Removed = { key: string; id: string }[];

const removedAt = async (client: Client, url: string | undefined) =>
  url === undefined ? undefined : ((await download(client, url, json)) as Removed);

/** An export that breaks off leaves the file as it was. */
async function save(client: Client, url: string, path: string): Promise<void> {
  const partial = `${path}.${process.pid}.part`;
  await writeFile(partial, "").catch(fileProblem(path));
  try {
    await download(client, url, (body) => pipeline(body, createWriteStream(partial)));
    await rename(partial, path).catch(fileProblem(path));
  } finally {
    await rm(partial, { force: true });
  }
}

async function exportFile(client: Client, { out, ...input }: ExportOptions): Promise<void> {
  const { url, removedUrl, cases, snapshot } = await client.call("export_cases", input);
  const summary = { cases, snapshot, removed: await removedAt(client, removedUrl) };
  if (out === undefined) {
    await download(client, url, (body) => pipeline(body, process.stdout, { end: false }));
    console.error(JSON.stringify(summary));
  } else {
    await save(client, url, out);
    print(summary);
  }
}

const STATE_FILE = ".proctor-export.json";

/** What earlier exports wrote to a folder. Nothing else there is ever deleted. */
interface FolderState {
  snapshot?: string;
  files: string[];
}

async function stateOf(folder: string): Promise<FolderState> {
  const present = new Set(await readdir(folder));
  if (!present.has(STATE_FILE)) return { files: [] };
  const path = join(folder, STATE_FILE);
  const { snapshot, files } = await readFile(path, "utf8")
    .then((text) => JSON.parse(text) as FolderState)
    .catch(fileProblem(path));
  return { snapshot: files.every((name) => present.has(name)) ? snapshot : undefined, files };
}

async function unpack(client: Client, url: string, folder: string): Promise<string[]> {
  const archive = (await import("tar-stream")).extract();
  const names: string[] = [];
  async function writeEntries() {
    for await (const entry of archive) {
      const name = basename(entry.header.name);
      await pipeline(entry, createWriteStream(join(folder, name)));
      names.push(name);
    }
  }
  await download(client, url, (body) =>
    Promise.all([pipeline(body, createGunzip(), archive), writeEntries()]),
  );
  return names;
}

/** Brings a folder up to date, fetching only what has changed since its last export. */
async function exportFolder(client: Client, { out: folder, ...input }: ExportOptions) {
  if (folder === undefined || input.since !== undefined) {
    throw new UsageError("Markdown needs --out FOLDER, and no --since: the folder remembers it.");
  }
  await mkdir(folder, { recursive: true }).catch(fileProblem(folder));
  const state = await stateOf(folder);
  const { url, removedUrl, cases, snapshot } = await client
    .call("export_cases", { ...input, since: state.snapshot })
    .catch((error: unknown) => {
      const isForgotten = state.snapshot && error instanceof Refused && error.code === "not_found";
      if (isForgotten) return client.call("export_cases", input);
      throw error;
    });
  const written = new Set(await unpack(client, url, folder));
  const removed = await removedAt(client, removedUrl);
  const removedKeys = new Set(removed?.map(({ key }) => key));
  const keyOf = (name: string) => name.slice(0, name.indexOf("."));
  const stale = new Set(
    state.files.filter((name) => (removed ? removedKeys.has(keyOf(name)) : !written.has(name))),
  );
  for (const name of stale) await rm(join(folder, basename(name)), { force: true });
  const files = [...new Set([...state.files, ...written])].filter((name) => !stale.has(name));
  await writeFile(join(folder, STATE_FILE), JSON.stringify({ snapshot, files }));
  print({ cases, snapshot, removed: [...new Set([...stale].map(keyOf))].map((key) => ({ key })) });
}

export function exportCases(client: Client, options: ExportOptions): Promise<void> {
  return (options.format === "markdown" ? exportFolder : exportFile)(client, options);
}
