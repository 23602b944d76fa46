import type { Db } from "@proctor/contract";
import { openVault, type Secrets } from "@proctor/guard";
import { auditOperator } from "@proctor/identity";

/** Opening the vault is what changes the secret, so this is where a change is audited. */
export function openAuditedVault(transaction: Db, secrets: Secrets, now: Date) {
  const auditChange = () => auditOperator(transaction, { tool: "change_secret" }, now);
  return openVault(transaction, secrets, auditChange);
}
