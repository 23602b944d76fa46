import { defineOrgOperation, defineSetting } from "@proctor/contract";
import { updateOrgSetting } from "@proctor/db";
import { webhooks } from "@proctor/db/webhooks";
import { min } from "drizzle-orm";
import { z } from "zod";
import { defineOrgJob } from "../jobs/job.ts";
import { readHead } from "./chain.ts";
import { chainStart } from "./read-chain.ts";

/** Never so short that an admin could have last week's events forgotten. */
const days = z.int().min(30).max(36_500).nullable();

const retention = defineSetting("auditRetention", z.object({ days: days.default(null) }));

export const getAuditStatus = defineOrgOperation({
  name: "get_audit_status",
  description:
    "Show the audit chain's extent, its retention, and the public key that checks an export.",
  tier: "read",
  toolset: "audit",
  role: "auditor",
  input: z.strictObject({}),
  output: z.object({
    publicKey: z.string(),
    retentionDays: z.int().nullable(),
    sealedThrough: z.int(),
    removedByRetention: z.int(),
  }),
  async run(context) {
    const { db, caller, services } = context;
    const { publicKey } = services.auditChain.key;
    return {
      publicKey: publicKey.export({ type: "spki", format: "der" }).toString("base64"),
      retentionDays: retention.of(caller.org).days,
      sealedThrough: (await readHead(db, caller.org.id))?.last ?? 0,
      removedByRetention: (await chainStart(context)).last,
    };
  },
});

export const setAuditRetention = defineOrgOperation({
  name: "set_audit_retention",
  description: "Have audit events deleted after this many days, or with null keep them for ever.",
  tier: "contained",
  toolset: "audit",
  input: z.strictObject({ days }),
  output: z.object({ days: z.int().nullable() }),
  run({ db, caller, changed }, input) {
    changed({ kind: "audit_retention", key: caller.org.key });
    return updateOrgSetting(db, retention, () => input);
  },
});

export const applyAuditRetention = defineOrgJob({
  name: "apply_audit_retention",
  everySeconds: 3_600,
  scheduledFor: (org) => retention.of(org).days !== null,
  async run({ db, org, services, now, signal }) {
    const kept = retention.of(org).days;
    if (kept === null) return;
    // An event that a SIEM has yet to receive stays, however old it is.
    const [slowest] = await db.select({ through: min(webhooks.deliveredThrough) }).from(webhooks);
    const limits = {
      sealedBefore: new Date(now.getTime() - kept * 86_400_000),
      through: slowest?.through ?? Infinity,
    };
    await services.auditChain.removeDue(org.id, limits, signal);
  },
});
