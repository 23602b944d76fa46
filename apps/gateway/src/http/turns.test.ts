import { EventEmitter } from "node:events";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Turns } from "./turns.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Sends calls of one org. `ends` gets one entry for each that has begun. */
async function flood(turns, org, count, { destroyed = false } = {}) {
  const ends = [];
  for (let sent = 0; sent < count; sent++) {
    const response = Object.assign(new EventEmitter(), { destroyed });
    Promise.resolve(turns.take(org, response)).then(() => ends.push(() => response.emit("close")));
  }
  await vi.advanceTimersByTimeAsync(0);
  return ends;
}

test("an org that is alone never waits, also after its neighbour has left", async () => {
  const turns = new Turns();
  expect(await flood(turns, "busy", 100)).toHaveLength(100);
  await flood(turns, "quiet", 1);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(await flood(turns, "busy", 100)).toHaveLength(100);
});

test("beside a neighbour, a flood goes in turn and the neighbour does not wait", async () => {
  const turns = new Turns();
  await flood(turns, "quiet", 1);
  const ends = await flood(turns, "busy", 100);
  const places = ends.length;
  expect(places).toBeLessThan(10);
  expect(await flood(turns, "quiet", 1)).toHaveLength(1);

  ends[0]();
  ends[0]();
  await vi.advanceTimersByTimeAsync(0);
  expect(ends).toHaveLength(places + 1);
});

test("calls that never end hold up the org's others only briefly", async () => {
  const turns = new Turns();
  await flood(turns, "quiet", 1);
  const ends = await flood(turns, "stuck", 100);
  await vi.advanceTimersByTimeAsync(500);
  expect(ends).toHaveLength(100);
});

test("calls whose clients left while they waited hold up nobody", async () => {
  const turns = new Turns();
  await flood(turns, "quiet", 1);
  await flood(turns, "busy", 10_000, { destroyed: true });
  expect(await flood(turns, "busy", 1)).toHaveLength(1);
});
