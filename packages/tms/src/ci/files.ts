import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { text, type TenantDb } from "@proctor/contract";
import type { InputFile } from "@proctor/formats";
import { defineTask } from "@proctor/guard";
import { z } from "zod";
import { areSmall, openUpload, uploadId, type Upload } from "../uploads/store.ts";

const inlineFile = z.strictObject({ name: text(500), content: z.string().max(1_000_000) });

export const filesInput = {
  files: z.array(inlineFile).max(100).optional().describe("Small reports, as text"),
  uploads: z.array(uploadId).max(5_000).optional().describe("Ids from upload_file"),
};

/** A report as it was sent: inline, or as an upload. */
type SentFile = { name: string; size: number; content: string } | Upload;

export function inlineFiles({ files = [] }: { files?: z.output<typeof inlineFile>[] }): SentFile[] {
  return files.map((file) => ({ ...file, size: file.content.length }));
}

export function openReport(db: TenantDb, file: SentFile): InputFile {
  if ("id" in file) return openUpload(db, file);
  return { name: file.name, open: () => Readable.from([Buffer.from(file.content)]) };
}

export type ReportFile = SentFile & { digest: string };

interface Sending {
  files: SentFile[];
  shard?: string;
  configuration?: string;
}

/** Each distinct file once. Equal bytes from another shard or configuration are another report. */
export const distinctFiles = defineTask({
  name: "distinct_files",
  isSmall: ({ files }: Sending) => areSmall(files),
  async run({ db }: { db: TenantDb }, { files, shard, configuration }: Sending) {
    const distinct = new Map<string, ReportFile>();
    for (const file of files) {
      const hash = createHash("sha256").update(JSON.stringify([shard, configuration]));
      for await (const bytes of openReport(db, file).open()) hash.update(bytes);
      const digest = hash.digest().toString("base64url", 0, 18);
      if (!distinct.has(digest)) distinct.set(digest, { ...file, digest });
    }
    return [...distinct.values()];
  },
});
