import type { KeyObject } from "node:crypto";
import type { Checkpoint } from "@proctor/db/audit-chain";
import { z } from "zod";
import { extend, isSigned, sha256, type Position } from "./checkpoint.ts";

const MAX_PROBLEMS = 100;

export interface SealedEvent {
  id?: string;
  sequence: number;
  /** The chain's hash after this event. */
  hash: string;
  record?: string;
}

const faults = {
  changed: "changed, or moved from another place",
  missing: "missing",
  reordered: "out of order",
  rewritten: "not what was signed",
  forged: "under a checkpoint whose signature is wrong",
  cut_off: "cut off the end",
};

export const chainProblem = z.object({
  kind: z.enum([...(Object.keys(faults) as (keyof typeof faults)[]), "unsealed", "unreadable"]),
  /** The places in the chain, counted from 1. */
  first: z.int().optional(),
  last: z.int().optional(),
  event: z.string().optional(),
  message: z.string(),
});
export type ChainProblem = z.output<typeof chainProblem>;

export interface Findings {
  problems: ChainProblem[];
  /** Problems past the first hundred are only counted. */
  unlisted: number;
  events: number;
}

/** Follows a chain with nothing but the public key. The server and the offline check share it. */
export class ChainCheck {
  constructor(
    private readonly publicKey: KeyObject,
    private readonly org: string,
    /** How far the chain has been followed. */
    public position: Position,
    /** Signed checkpoints from elsewhere, which the chain has to pass through. */
    private readonly known: Position[],
    readonly findings: Findings = { problems: [], unlisted: 0, events: 0 },
  ) {}

  add(checkpoint: Checkpoint, events: SealedEvent[]): void {
    const { last: reached, hash } = this.position;
    const isOurs = checkpoint.org === this.org && checkpoint.kind === "seal";
    if (!isOurs || !isSigned(checkpoint, this.publicKey)) {
      const last = reached + events.length;
      this.position = { last, hash: events.at(-1)?.hash ?? hash };
      return this.#fault("forged", reached + 1, Math.max(last, reached + 1));
    }
    const { first, last } = checkpoint;
    if (first <= reached) return this.#fault("reordered", first, last);
    if (first > reached + 1) this.#fault("missing", reached + 1, first - 1);
    else if (checkpoint.previous !== hash) this.#fault("rewritten", first, last);
    this.#follow(checkpoint, events);
    this.position = checkpoint;
  }

  finish(): void {
    const end = Math.max(...this.known.map(({ last }) => last));
    if (end > this.position.last) this.#fault("cut_off", this.position.last + 1, end);
  }

  report(problem: ChainProblem): void {
    const { findings } = this;
    if (findings.problems.length < MAX_PROBLEMS) findings.problems.push(problem);
    else findings.unlisted += 1;
  }

  #follow({ first, last, previous, hash }: Checkpoint, events: SealedEvent[]): void {
    const bySequence = new Map<number, SealedEvent>();
    let latest = first - 1;
    for (const event of events) {
      const { sequence } = event;
      if (sequence <= latest || sequence > last) this.#fault("reordered", sequence, sequence);
      else latest = sequence;
      bySequence.set(sequence, event);
    }
    let before: string | undefined = previous;
    for (let sequence = first; sequence <= last; sequence++) {
      const event = bySequence.get(sequence);
      if (event?.record === undefined) {
        this.#fault("missing", sequence, sequence, event?.id);
      } else if (before !== undefined && extend(before, sha256(event.record)) !== event.hash) {
        this.#fault("changed", sequence, sequence, event.id);
      } else if (this.known.some((seen) => seen.last === sequence && seen.hash !== event.hash)) {
        this.#fault("rewritten", sequence, sequence, event.id);
      }
      before = event?.hash;
    }
    // Each hash can be made to fit an edit, but the last one is signed.
    if (before !== undefined && before !== hash) this.#fault("rewritten", first, last);
    this.findings.events += events.length;
  }

  #fault(kind: keyof typeof faults, from: number, last: number, event?: string): void {
    const { problems } = this.findings;
    const latest = problems.at(-1);
    const goesOn = latest?.kind === kind && latest.last === from - 1;
    const first = (goesOn ? problems.pop()?.first : undefined) ?? from;
    const place = first === last ? `Event ${first} is` : `Events ${first} to ${last} are`;
    const message = `${place} ${faults[kind]}.`;
    this.report({ kind, first, last, event: goesOn ? latest.event : event, message });
  }
}
