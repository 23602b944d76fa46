import { Readable } from "node:stream";
import { Refusal, type Change } from "@proctor/contract";
import { handleThrough, type Closing } from "@proctor/db";
import { connect, type Lender, type Order, type Outcome, type Performer } from "./channel.ts";
import type { Lent, Task } from "./task.ts";

const PIECE_BYTES = 64 * 1024;

function refusalOf(error: unknown): Outcome {
  if (!(error instanceof Refusal)) throw error;
  const { code, message, details } = error;
  return { refusal: { code, message, details } };
}

/** Many short lines make one message. */
async function* inPieces(stream: Readable): AsyncGenerator<Buffer, null> {
  let [parts, size] = [[] as Buffer[], 0];
  for await (const part of stream as AsyncIterable<string | Uint8Array>) {
    const bytes = Buffer.from(part);
    parts.push(bytes);
    if ((size += bytes.length) < PIECE_BYTES) continue;
    yield Buffer.concat(parts);
    [parts, size] = [[], 0];
  }
  if (size > 0) yield Buffer.concat(parts);
  return null;
}

interface UnderWay {
  cancellation: AbortController;
  stream?: Readable;
  pieces?: AsyncGenerator<Buffer, null>;
}

/** All that the bulk process does. */
export function performTasks(tasks: Task[]): void {
  const underWay = new Map<number, UnderWay>();

  async function run(number: number, { name, input, tenant, facts }: Order): Promise<Outcome> {
    const task = tasks.find((candidate) => candidate.name === name);
    if (!task) throw new Error(`There is no task named ${name}`);
    const state: UnderWay = { cancellation: new AbortController() };
    underWay.set(number, state);
    const [closing, changes]: [Closing, Change[]] = [[], []];
    const context: Lent = {
      ...facts,
      db: handleThrough((...statement) => lender.query(number, ...statement), tenant, closing),
      signal: () => state.cancellation.signal,
      progress: (progress) => void lender.progress.asEvent(number, progress),
      changed: (change) => void changes.push(change),
    };
    const value = await task.run(context, input);
    // The commit is the caller's, so these go at the last moment that the task has.
    for (const send of closing) await send();
    if (!(value instanceof Readable)) return { value, changes };
    // Its reader hears of an error. Once that has gone, nobody needs to.
    state.stream = value.on("error", () => {});
    state.pieces = inPieces(value);
    return { isStream: true };
  }

  const lender = connect<Lender, Performer>(process, {
    run: (number, order) => run(number, order).catch(refusalOf),
    read: async (number) => (await underWay.get(number)?.pieces?.next())?.value ?? null,
    cancel: (number) => underWay.get(number)?.cancellation.abort(),
    forget(number) {
      underWay.get(number)?.stream?.destroy();
      underWay.delete(number);
    },
  });

  // A signal to the whole group must not cut short what the gateway is draining.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
  process.on("disconnect", () => process.exit());
}
