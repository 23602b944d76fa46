import { setFlagsFromString } from "node:v8";

/**
 * How far the heap may grow past what is live before a full collection. Left alone, V8 allows four
 * times as much, which an import soon fills. But each collection holds up a call, so the tight
 * limit is kept for bulk work.
 */
const PERCENT = { ordinary: 80, bulk: 30 };

let isLimited = false;
let bulkWorks = 0;

function applyLimit(): void {
  if (!isLimited) return;
  setFlagsFromString(`--heap-growing-percent=${bulkWorks > 0 ? PERCENT.bulk : PERCENT.ordinary}`);
}

/** For a process that serves. It applies to the whole process. */
export function limitHeapGrowth(): void {
  isLimited = true;
  // The young space shrinks in a lull, and would take many collections to grow back.
  setFlagsFromString("--semi-space-growth-factor=16");
  applyLimit();
}

/** For work that can hold a whole suite or report in memory. */
export async function asBulkWork<Result>(work: () => Promise<Result>): Promise<Result> {
  if (++bulkWorks === 1) applyLimit();
  try {
    return await work();
  } finally {
    if (--bulkWorks === 0) applyLimit();
  }
}
