import type { KeyObject } from "node:crypto";
import { linesOf } from "@proctor/contract/lines";
import type { Checkpoint } from "@proctor/db/audit-chain";
import { z } from "zod";
import { ChainCheck, type ChainProblem, type SealedEvent } from "./chain-check.ts";
import { checkpointShape, isSigned } from "./checkpoint.ts";

/** The event is cut out as text, because its exact bytes are what was hashed. */
const EVENT_LINE = /^\{"sequence":(\d{1,15}),"hash":"([0-9a-f]{64})","event":(.*)\}$/s;

const checkpointLine = z.strictObject({ checkpoint: checkpointShape });

function checkpointIn(line: string): Checkpoint | undefined {
  try {
    return checkpointLine.parse(JSON.parse(line)).checkpoint;
  } catch {
    return undefined;
  }
}

interface Verdict {
  ok: boolean;
  problems: ChainProblem[];
  unlistedProblems?: number;
  events?: number;
  /** The signed statement of which org and which events the export is. */
  extent?: Checkpoint;
}

/** Checks a JSON Lines export with no server and no secret. */
export async function checkExport(
  text: AsyncIterable<string>,
  publicKey: KeyObject,
): Promise<Verdict> {
  const lines = linesOf(text);
  const extent = checkpointIn(String((await lines.next()).value).trim());
  if (extent?.kind !== "export" || !isSigned(extent, publicKey)) {
    const message = extent
      ? "Line 1 is not the start of an export that was signed with this key."
      : "Line 1 is not the start of an export. Only JSON Lines with no filter can be checked.";
    return { ok: false, problems: [{ kind: "unreadable", message }] };
  }
  const start = { last: extent.first - 1, hash: extent.previous };
  const check = new ChainCheck(publicKey, extent.org, start, [extent]);
  let events: SealedEvent[] = [];
  let number = 1;
  for await (const untrimmed of lines) {
    const line = untrimmed.trim();
    number += 1;
    const [, sequence, hash, record] = EVENT_LINE.exec(line) ?? [];
    if (hash !== undefined) {
      events.push({ sequence: Number(sequence), hash, record });
      continue;
    }
    const checkpoint = checkpointIn(line);
    if (checkpoint) {
      check.add(checkpoint, events);
      events = [];
    } else if (line !== "") {
      const message = `Line ${number} is neither an event nor a checkpoint as Proctor writes them.`;
      check.report({ kind: "unreadable", message });
    }
  }
  check.finish();
  if (events[0]) {
    const message = `No checkpoint covers the events from ${events[0].sequence} on.`;
    check.report({ kind: "unsealed", first: events[0].sequence, message });
  }
  const { problems, unlisted, events: checked } = check.findings;
  return {
    ok: problems.length === 0,
    problems,
    unlistedProblems: unlisted,
    events: checked,
    extent,
  };
}
