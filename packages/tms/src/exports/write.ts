import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { TenantDb } from "@proctor/contract";
import { writeJsonLines, writeMarkdown, writeTestRailCsv } from "@proctor/formats";
import { defineTask } from "@proctor/guard";
import { pack } from "tar-stream";
import { CASES_AT_ONCE } from "../slices.ts";
import type { Download, DownloadContext } from "./downloads.ts";
import type { ExportTarget } from "./links.ts";
import { exportedCases, fieldNamesOf, namesOf } from "./records.ts";
import { difference, readSnapshot, SMALL_PROJECT, type PinnedCase } from "./snapshots.ts";

async function* records(db: TenantDb, cases: PinnedCase[]) {
  for await (const { record } of exportedCases(db, cases, "id")) yield record;
}

/** Files are named by key, which never changes, so an edit replaces them. */
function markdownArchive(db: TenantDb, cases: PinnedCase[]): Readable {
  const archive = pack();
  const add = (name: string, content: string) =>
    new Promise<void>((resolve, reject) => {
      archive
        .entry({ name }, content, (error) => (error ? reject(error) : resolve()))
        // It fails when the reader leaves, which would end the process if nobody listened.
        .on("error", reject);
    });
  async function fill() {
    for await (const { record, version } of exportedCases(db, cases, "key")) {
      for (const { path, content } of writeMarkdown(record, { version })) await add(path, content);
    }
    archive.finalize();
  }
  const compressed = createGzip();
  Promise.all([fill(), pipeline(archive, compressed)]).catch((error: Error) =>
    compressed.destroy(error),
  );
  return compressed;
}

/** Written as it is read, from the versions that the export pinned. */
export const writeExportFile = defineTask({
  name: "write_export_file",
  isSmall: ({ cases, among }: ExportTarget) => cases <= CASES_AT_ONCE && among <= SMALL_PROJECT,
  async run({ db }: { db: TenantDb }, { kind, snapshot, since }: ExportTarget): Promise<Readable> {
    const earlier = since === undefined ? undefined : await readSnapshot(db, since);
    const { changed, removed } = difference(await readSnapshot(db, snapshot), earlier);
    switch (kind) {
      case "jsonl":
        return Readable.from(writeJsonLines(records(db, changed)));
      case "testrail-csv":
        return Readable.from(
          writeTestRailCsv(records(db, changed), await fieldNamesOf(db, changed)),
        );
      case "markdown":
        return markdownArchive(db, changed);
      case "removed": {
        const names = (await namesOf(db, removed)).map(({ key, id }) => ({ key, id }));
        return Readable.from(JSON.stringify(names));
      }
    }
  },
});

const files = {
  jsonl: { ending: "cases.jsonl", mediaType: "application/x-ndjson" },
  "testrail-csv": { ending: "cases.csv", mediaType: "text/csv; charset=utf-8" },
  markdown: { ending: "cases.tar.gz", mediaType: "application/gzip" },
  removed: { ending: "removed.json", mediaType: "application/json" },
};

export async function writeExport(
  context: DownloadContext,
  target: ExportTarget,
): Promise<Download> {
  const { ending, mediaType } = files[target.kind];
  const body = await writeExportFile.perform(context, target);
  return { name: `${context.project.key}-${ending}`, mediaType, body };
}
