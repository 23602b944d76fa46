import type { AuditChain } from "./audit/chain.ts";
import type { AuditLog } from "./audit/log.ts";
import type { Counters } from "./budgets/counters.ts";
import type { BulkProcess } from "./bulk/bulk-process.ts";
import type { Registry } from "./catalogue/registry.ts";
import type { Vault } from "./secrets/vault.ts";
import type { Sessions } from "./sessions/sessions.ts";
import type { UntrustedReads } from "./untrusted/untrusted-reads.ts";

declare module "@proctor/contract" {
  interface Services {
    audit: AuditLog;
    auditChain: AuditChain;
    bulk: BulkProcess;
    counters: Counters;
    registry: Registry;
    sessions: Sessions;
    untrusted: UntrustedReads;
    vault: Vault;
  }
}

export { accessEvent, type Access } from "./audit/access-event.ts";
export * from "./audit/exports.ts";
export { jobEvent, type JobAction } from "./audit/job-event.ts";
export { AuditLog, storeEvent, storeEvents } from "./audit/log.ts";
export { LocalCounters, type Counters, type ReadMeter } from "./budgets/counters.ts";
export { connectRedis } from "./budgets/redis-counters.ts";
export { upcomingRead } from "./budgets/upcoming-read.ts";
export { BulkProcess } from "./bulk/bulk-process.ts";
export { performTasks } from "./bulk/perform.ts";
export { defineTask, type TaskContext } from "./bulk/task.ts";
export { Registry, type ProjectTools } from "./catalogue/registry.ts";
export * from "./catalogue/schemas.ts";
export { USE_TOOL } from "./catalogue/use-tool.ts";
export { freeDeadBuffers, limitHeapGrowth } from "./heap.ts";
export { removeOldRows, vacuumEmbedded } from "./jobs/housekeeping.ts";
export * from "./jobs/job.ts";
export { JobRunner } from "./jobs/runner.ts";
export { projectLeads } from "./notifications/leads.ts";
export { ANNOUNCE_JOB, consolePath, notify, type Announcement } from "./notifications/notify.ts";
export { guardOperations } from "./operations.ts";
export { pauseOperations } from "./pause/pause-agents.ts";
export type { CallRequest } from "./pipeline/call.ts";
export { Failure, Guard } from "./pipeline/guard.ts";
export { fingerprint } from "./pipeline/replay.ts";
export { validate } from "./pipeline/validate.ts";
export { assertOwnerOrLead, isAgentTool, mayCall, roleNeeded } from "./policy/access.ts";
export { policySetting } from "./policy/policy.ts";
export { openVault, WrongSecret, type Secrets } from "./secrets/keyring.ts";
export { scrubLabel, scrubText } from "./secrets/scrub.ts";
export type { Vault } from "./secrets/vault.ts";
export { IDLE_MS, LIFETIME_MS, Sessions, sessionSummary } from "./sessions/sessions.ts";
export { UntrustedReads, type StoredSource } from "./untrusted/untrusted-reads.ts";
export { undoSession } from "./undo/undo-session.ts";
