import { distinctFiles } from "./ci/files.ts";
import { storeReports } from "./ci/store-reports.ts";
import { diagnoseBatch } from "./diagnosis/diagnose-batch.ts";
import { snapshotCases } from "./exports/snapshots.ts";
import { writeExportFile } from "./exports/write.ts";
import { importUploads } from "./imports/import-cases.ts";
import { previewUpload } from "./imports/preview-import.ts";
import { writeReportFile } from "./reports/download.ts";
import { snapshotFindings } from "./reports/snapshot.ts";
import { mergePulledCases } from "./testrail/pull/merge-cases.ts";

export const tmsTasks = [
  previewUpload,
  importUploads,
  snapshotCases,
  writeExportFile,
  distinctFiles,
  storeReports,
  diagnoseBatch,
  snapshotFindings,
  writeReportFile,
  mergePulledCases,
];
