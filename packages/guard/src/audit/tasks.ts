import { writeAuditFile } from "./export-audit.ts";
import { checkPart } from "./verify-audit.ts";

export const auditTasks = [writeAuditFile, checkPart];
