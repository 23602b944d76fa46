import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

let collect: ((options: { type: "minor" }) => void) | undefined;

/** For a process that serves. It applies to the whole process. */
export function limitHeapGrowth(): void {
  // The young space shrinks in a lull, and would take many collections to grow back.
  setFlagsFromString("--semi-space-growth-factor=16");
  // Past what is live, before a full collection. Left alone, V8 allows four times as much.
  setFlagsFromString("--heap-growing-percent=80");
  // V8 would make some of a call's objects old from birth, and those keep its buffers alive.
  setFlagsFromString("--no-allocation-site-pretenuring");
  setFlagsFromString("--expose-gc");
  collect = runInNewContext("gc") as typeof collect;
}

/**
 * Buffers take no room in the heap, so V8 lets some 40 MB of dead ones gather before it collects,
 * and the allocator keeps all that it once had. This takes a millisecond or two.
 */
export function freeDeadBuffers(): void {
  collect?.({ type: "minor" });
}
