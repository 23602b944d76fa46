import { readFileSync } from "node:fs";

export function percentile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))] ?? NaN;
}

export const round = (value: number) => Number(value.toPrecision(3));

/** Milliseconds for each of `count` calls, made one after another. */
export async function timeEach(
  count: number,
  call: (index: number) => Promise<unknown>,
): Promise<number[]> {
  const times: number[] = [];
  for (let index = 0; index < count; index++) {
    const start = performance.now();
    await call(index);
    times.push(performance.now() - start);
  }
  return times;
}

function statusOf(pid: number | string | undefined) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return (field: string) => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024;
}

/** Resident memory in MB, now and at its highest. Linux only. */
export function memoryOf(pid: number | undefined): { now: number; peak: number } {
  const megabytes = statusOf(pid);
  return { now: Math.round(megabytes("VmRSS")), peak: Math.round(megabytes("VmHWM")) };
}

/** The sum of a gateway's peak and its bulk process's, with Node's own program counted once. */
export function peakWithChildren(pid: number | undefined): number {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
  const own = children.map(statusOf).map((megabytes) => megabytes("VmHWM") - megabytes("RssFile"));
  return Math.round(own.reduce((sum, peak) => sum + peak, memoryOf(pid).peak));
}

/** The processor time that a process has used, in milliseconds. Linux only. */
export function cpuTimeOf(pid: number | undefined): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
  return (Number(fields[11]) + Number(fields[12])) * 10;
}
