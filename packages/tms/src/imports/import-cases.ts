import { defineOperation, Refusal, withMost } from "@proctor/contract";
import { columnTargets, limits, openCases, type ColumnMapping } from "@proctor/formats";
import { defineTask, type TaskContext } from "@proctor/guard";
import { z } from "zod";
import {
  areSmall,
  discardUploads,
  finishedUploads,
  MEGABYTE,
  openUpload,
  refuseUnreadable,
  sizeOf,
  uploadId,
  type Upload,
} from "../uploads/store.ts";
import { importCases, type ImportOptions } from "./importer.ts";
import { importReport } from "./report.ts";

export const mappingInput = withMost(
  limits.columns,
  z.record(z.string().max(1000), z.enum(columnTargets)),
)
  .optional()
  .describe("What each named column of a sheet holds. The others are detected.");

interface Request extends ImportOptions {
  files: Upload[];
  mapping?: ColumnMapping;
}

export const importUploads = defineTask({
  name: "import_uploads",
  isSmall: ({ files }: Request) => areSmall(files),
  run(context: TaskContext, { files, mapping, ...options }: Request) {
    const sources = files.map((file) => ({
      name: file.name,
      open: () => openCases(openUpload(context.db, file), { mapping }),
    }));
    return importCases(context, sources, options).catch(refuseUnreadable);
  },
});

export const importFiles = defineOperation({
  name: "import_cases",
  description:
    "Create and update cases from files sent with upload_file, all or nothing. " +
    "A case that was edited in Proctor is kept, unless overwrite is set.",
  tier: "contained",
  role: "lead",
  toolset: "files",
  input: z.strictObject({
    uploads: z.array(uploadId).min(1).max(5000),
    mapping: mappingInput,
    dryRun: z.boolean().optional(),
    overwrite: z.boolean().optional(),
  }),
  output: importReport,
  async run(context, { uploads, ...options }) {
    const files = await finishedUploads(context, [...new Set(uploads)]);
    if (sizeOf(files) > limits.fileBytes) {
      const limit = `${limits.fileBytes / MEGABYTE} MB`;
      throw new Refusal("too_large", `The files hold over ${limit}. Import fewer at a time.`);
    }
    const report = await importUploads.perform(context, { files, ...options });
    if (options.dryRun) return report;
    await discardUploads(context.db, uploads);
    if (report.created + report.updated > 0) {
      for (const { name } of files) context.changed({ kind: "import", key: name });
    }
    return report;
  },
});
