import { isIP } from "node:net";
import { isWrite } from "@proctor/contract";
import type { Checkpoint } from "@proctor/db/audit-chain";
import type { AuditRecord } from "./record.ts";

const API_ACTIVITY = 6003;

const READ = { id: 2, name: "Read" };
const UPDATE = { id: 3, name: "Update" };
const UNKNOWN = { id: 0, name: "Unknown" };

const statuses = {
  ok: { status_id: 1, status: "Success", severity_id: 1 },
  refused: { status_id: 2, status: "Failure", severity_id: 2 },
  error: { status_id: 2, status: "Failure", severity_id: 2 },
  unknown: { status_id: 0, status: "Unknown", severity_id: 1 },
};

interface Place {
  org: string;
  sequence: number;
  hash: string;
  checkpoint?: Checkpoint;
}

/** An event in the API Activity class of OCSF 1.2. Nulls are left out when it is written. */
function apiActivity(event: AuditRecord, { org, sequence, hash, checkpoint }: Place) {
  const { tier, session, grant, ip, outcome } = event;
  const activity = tier === null ? UNKNOWN : isWrite({ tier }) ? UPDATE : READ;
  const { project, conversation, face, replayed, redactions } = event;
  return {
    category_uid: 6,
    category_name: "Application Activity",
    class_uid: API_ACTIVITY,
    class_name: "API Activity",
    activity_id: activity.id,
    activity_name: activity.name,
    type_uid: API_ACTIVITY * 100 + activity.id,
    time: Date.parse(event.time),
    duration: Math.round(event.durationMs),
    message: `${event.person} called ${event.tool}: ${outcome}`,
    ...statuses[outcome],
    status_code: event.code,
    metadata: {
      version: "1.2.0",
      product: { name: "Proctor", vendor_name: "Proctor" },
      uid: event.id,
      correlation_uid: event.intent ?? event.id,
      tenant_uid: org,
      sequence,
    },
    actor: {
      user: {
        name: event.person,
        // The operator has no address, and the schema takes nothing else here.
        email_addr: event.person.includes("@") ? event.person : undefined,
        credential_uid: grant?.id,
      },
      session: session && { uid: session },
      app_name: event.client,
    },
    api: {
      operation: event.tool,
      service: { name: event.server },
      request: { uid: event.id, data: JSON.stringify(event.arguments) },
    },
    src_endpoint: isIP(ip) ? { ip } : { name: ip || "unknown" },
    resources: [
      ...event.changed.map((uid) => ({ uid, labels: ["changed"] })),
      ...event.returned.map((uid) => ({ uid, labels: ["returned"] })),
    ],
    unmapped: {
      project,
      grant,
      conversation,
      face,
      tier,
      outcome,
      replayed,
      redactions,
      hash,
      checkpoint,
    },
  };
}

export function ocsfText(event: AuditRecord, place: Place): string {
  return JSON.stringify(apiActivity(event, place), (_name, value: unknown) => value ?? undefined);
}
