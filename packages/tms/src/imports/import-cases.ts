import { defineOperation, Refusal, withMost } from "@proctor/contract";
import { columnTargets, limits, openCases } from "@proctor/formats";
import { z } from "zod";
import { asBulkWork } from "../heap-growth.ts";
import {
  discardUploads,
  MEGABYTE,
  openUploads,
  refuseUnreadable,
  uploadId,
} from "../uploads/store.ts";
import { importCases } from "./importer.ts";
import { importReport } from "./report.ts";

export const mappingInput = withMost(
  limits.columns,
  z.record(z.string().max(1000), z.enum(columnTargets)),
)
  .optional()
  .describe("What each named column of a sheet holds. The others are detected.");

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
  async run(context, { uploads, mapping, ...options }) {
    const files = await openUploads(context, [...new Set(uploads)]);
    if (files.reduce((sum, { size }) => sum + size, 0) > limits.fileBytes) {
      const limit = `${limits.fileBytes / MEGABYTE} MB`;
      throw new Refusal("too_large", `The files hold over ${limit}. Import fewer at a time.`);
    }
    const sources = files.map((file) => ({
      name: file.name,
      open: () => openCases(file, { mapping }),
    }));
    const report = await asBulkWork(() => importCases(context, sources, options)).catch(
      refuseUnreadable,
    );
    if (options.dryRun) return report;
    await discardUploads(context.db, uploads);
    if (report.created + report.updated > 0) {
      for (const { name } of files) context.changed({ kind: "import", key: name });
    }
    return report;
  },
});
