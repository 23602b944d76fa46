import { randomFillSync } from "node:crypto";
import {
  callerOf,
  proxiedOf,
  type Caller,
  type Change,
  type Grant,
  type Operation,
  type ProxiedAnswer,
  type RefusalCode,
} from "@proctor/contract";
import type { auditOutcomes } from "@proctor/db/audit";
import { v7 } from "uuid";
import { scrubLabel, scrubValue } from "../secrets/scrub.ts";

/** A row of `audit_events` as JSON, already scrubbed. */
export type SerialisedEvent = string & { readonly isEvent: true };

type Outcome = (typeof auditOutcomes)[number];

/** The largest page. */
interface Result {
  code?: RefusalCode;
  replayed?: true;
  returned?: string[];
  changed?: string[];
}

const MAX_RETURNED = 1_000;
const KEY_FIELDS = new Set(["key", "id", "case", "run", "draft"]);

const randomness = Buffer.alloc(4_096);
let used = randomness.length;
let sequence = 0;

/** Sorts by time, and within one process by order of arrival. */
export function eventId(now: Date): string {
  // Asking the system for each id's random bytes would cost more than the rest of the event.
  if (used === randomness.length) {
    randomFillSync(randomness);
    used = 0;
  }
  const random = randomness.subarray(used, (used += 16));
  return v7({ msecs: now.getTime(), seq: (sequence = (sequence + 1) >>> 0), random });
}

/** The keys in an answer and in the lists directly under it. */
function keysIn(answer: object): string[] {
  const keys = new Set<string>();
  const collect = (holder: unknown, isTop: boolean) => {
    if (typeof holder !== "object" || holder === null) return;
    for (const [name, value] of Object.entries(holder)) {
      if (typeof value === "string" && KEY_FIELDS.has(name)) keys.add(value);
      if (isTop && Array.isArray(value)) for (const item of value) collect(item, false);
    }
  };
  collect(answer, true);
  const named = [...keys].slice(0, MAX_RETURNED).map((key) => scrubLabel(key, 100));
  return keys.size > named.length ? [...named, `[${keys.size - named.length} more]`] : named;
}

let lastTime = { ms: NaN, text: "" };

/** Formatting is slow, and a busy process has many events to the millisecond. */
function timeText(time: Date): string {
  if (time.getTime() !== lastTime.ms) lastTime = { ms: time.getTime(), text: time.toISOString() };
  return lastTime.text;
}

const lastCallers = new WeakMap<Grant, { caller: Caller; fields: string }>();

const isAlike = (one: Caller, other: Caller) =>
  one.project?.id === other.project?.id &&
  one.sessionId === other.sessionId &&
  one.conversation === other.conversation &&
  one.client === other.client &&
  one.ip === other.ip &&
  one.face === other.face;

/** The start of an event's JSON. It is most of the event, and seldom changes between calls. */
function fieldsOf(caller: Caller): string {
  const last = lastCallers.get(caller.grant);
  if (last && isAlike(last.caller, caller)) return last.fields;
  const fields = JSON.stringify({
    org_id: caller.org.id,
    project_id: caller.project?.id,
    project: caller.project?.key,
    person: caller.person.email,
    grant_id: caller.grant.id,
    grant_label: scrubLabel(caller.grant.label, 200),
    session_id: caller.sessionId,
    conversation: caller.conversation,
    client: caller.client,
    ip: caller.ip,
    face: caller.face,
  }).slice(0, -1);
  lastCallers.set(caller.grant, { caller, fields });
  return fields;
}

/** What is known of a call so far. Whichever way the call ends, this becomes its audit event. */
export class Attempt {
  id: string;
  readonly caller: Caller;
  name: string;
  input: unknown;
  operation: Operation | undefined;
  readonly changes: Change[] = [];
  /** Whether the call has already cost its session something. */
  isCharged = false;
  /** Whether the input may have reached another system, where the handler knows. */
  wasSent: boolean | undefined;
  /** The kinds of secret that were removed from another system's answer. */
  readonly withheld: string[] = [];
  #intentId: string | undefined;
  readonly #startedAt = performance.now();

  constructor(
    caller: Caller,
    request: { name: string; input: unknown },
    readonly now: Date,
  ) {
    const { client, conversation } = caller;
    this.id = eventId(now);
    this.caller = callerOf(caller, caller);
    this.caller.sessionId = caller.sessionId;
    this.caller.client = client && scrubLabel(client, 100);
    this.caller.conversation = conversation && scrubLabel(conversation, 200);
    this.name = request.name;
    this.input = request.input;
  }

  succeeded(answer: object, extra?: { replayed: true }): SerialisedEvent {
    const isProxied = proxiedOf(this.operation) !== undefined;
    const outcome = isProxied && (answer as ProxiedAnswer).isError ? "error" : "ok";
    if (this.changes.length === 0) {
      return this.#event(outcome, { returned: isProxied ? undefined : keysIn(answer), ...extra });
    }
    const changed = new Set(this.changes.map(({ key }) => scrubLabel(key, 300)));
    return this.#event(outcome, { changed: [...changed] });
  }

  failed(outcome: Outcome, code: RefusalCode): SerialisedEvent {
    // A commit whose answer was lost may have stored an event under the first id.
    if (outcome === "error") this.id = eventId(this.now);
    return this.#event(outcome, { code });
  }

  intended(): SerialisedEvent {
    return this.#event("unknown", {});
  }

  /** From here on, this attempt describes the outcome of the intent that was just stored. */
  followIntent(): void {
    this.#intentId = this.id;
    this.id = eventId(this.now);
    this.isCharged = true;
  }

  #recordedInput(): unknown {
    const { input, operation } = this;
    if (!operation?.unaudited || typeof input !== "object" || input === null) return input;
    const hidden = operation.unaudited.filter((name) => name in input);
    return { ...input, ...Object.fromEntries(hidden.map((name) => [name, "[not recorded]"])) };
  }

  #event(outcome: Outcome, result: Result): SerialisedEvent {
    const { caller, operation } = this;
    const secrets = new Set<string>();
    const recorded = scrubValue(this.#recordedInput(), secrets);
    const left = this.wasSent ?? (this.#intentId !== undefined || outcome === "unknown");
    const redactions = this.withheld.map((kind) => ({ kind, left: false }));
    if (secrets.size > 0) redactions.unshift(...Array.from(secrets, (kind) => ({ kind, left })));
    const own = JSON.stringify({
      id: this.id,
      time: timeText(this.now),
      server: proxiedOf(operation)?.server ?? "proctor",
      tool: operation?.name ?? scrubLabel(this.name, 100),
      tier: operation?.tier,
      outcome,
      duration_ms: Math.round((performance.now() - this.#startedAt) * 10) / 10,
      arguments: recorded,
      redactions: redactions.length > 0 ? redactions : undefined,
      intent_id: this.#intentId,
      code: result.code,
      replayed: result.replayed,
      returned: result.returned,
      changed: result.changed,
    });
    return `${fieldsOf(caller)},${own.slice(1)}` as SerialisedEvent;
  }
}
