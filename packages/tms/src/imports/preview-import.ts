import { defineOperation, type TenantDb } from "@proctor/contract";
import { onlyRow } from "@proctor/db";
import { columnTargets, FormatError, openCases, type CaseFile } from "@proctor/formats";
import type { CaseRecord, ColumnMapping } from "@proctor/formats";
import { defineTask } from "@proctor/guard";
import { z } from "zod";
import { caseContentOutput } from "../cases/output.ts";
import {
  areSmall,
  finishedUploads,
  openUpload,
  refuseUnreadable,
  uploadId,
  type Upload,
} from "../uploads/store.ts";
import { mappingInput } from "./import-cases.ts";

const SAMPLE_CASES = 5;

/** The columns are worth showing even when they give no cases, since a mapping may mend that. */
async function sampleOf(file: CaseFile): Promise<{ cases: CaseRecord[]; problem?: string }> {
  const cases: CaseRecord[] = [];
  try {
    for await (const entry of file.entries()) {
      if (entry.kind === "case" && cases.push(entry.record) === SAMPLE_CASES) break;
    }
    return { cases };
  } catch (error) {
    if (error instanceof FormatError) return { cases, problem: error.message };
    throw error;
  }
}

interface Request {
  file: Upload;
  mapping?: ColumnMapping;
}

export const previewUpload = defineTask({
  name: "preview_upload",
  isSmall: ({ file }: Request) => areSmall([file]),
  async run({ db }: { db: TenantDb }, { file, mapping }: Request) {
    const opened = await openCases(openUpload(db, file), { mapping }).catch(refuseUnreadable);
    return { format: opened.format, columns: opened.columns, ...(await sampleOf(opened)) };
  },
});

export const previewImport = defineOperation({
  name: "preview_import",
  description:
    "Show an uploaded file's format, how its columns were understood, and its first cases. " +
    "For what an import would change, call import_cases with dryRun.",
  tier: "read",
  role: "lead",
  toolset: "files",
  input: z.strictObject({ upload: uploadId, mapping: mappingInput }),
  output: z.object({
    format: z.string(),
    columns: z.array(
      z.object({
        sheet: z.string().optional(),
        name: z.string(),
        target: z.enum(columnTargets),
        samples: z.array(z.string()),
      }),
    ),
    cases: z.array(
      caseContentOutput.extend({
        id: z.string().optional(),
        aliases: z.array(z.string()).optional(),
        suite: z.string(),
      }),
    ),
    problem: z.string().optional(),
  }),
  async run(context, { upload, mapping }) {
    const file = onlyRow(await finishedUploads(context, [upload]));
    return previewUpload.perform(context, { file, mapping });
  },
});
