import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Shuttle } from "./shuttle.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function shuttleByHand(onIdle) {
  const trips = [];
  const send = (questions) =>
    new Promise((resolve, fail) => {
      const land = () => resolve(questions.map((question) => question.toUpperCase()));
      trips.push({ questions, land, fail });
    });
  return { trips, shuttle: new Shuttle(send, onIdle) };
}

const nextTurn = () => vi.advanceTimersByTimeAsync(1);

test("those who ask while a trip is away share the next, and never the one that left", async () => {
  const onIdle = vi.fn();
  const { trips, shuttle } = shuttleByHand(onIdle);
  const answers = [shuttle.ask("a"), shuttle.ask("b")];
  await nextTurn();
  answers.push(shuttle.ask("c"));
  await nextTurn();
  answers.push(shuttle.ask("d"));
  expect(trips).toHaveLength(1);

  trips[0].land();
  await nextTurn();
  expect(onIdle).not.toHaveBeenCalled();
  trips[1].land();

  expect(await Promise.all(answers)).toEqual(["A", "B", "C", "D"]);
  expect(trips.map(({ questions }) => questions.join(""))).toEqual(["ab", "cd"]);
  expect(onIdle).toHaveBeenCalledOnce();
});

test("a trip that stalls or fails affects only those on it", async () => {
  const { trips, shuttle } = shuttleByHand();
  const stalled = shuttle.ask("a");
  await nextTurn();
  const later = shuttle.ask("b");
  await vi.runAllTimersAsync();

  trips[1].land();
  expect(await later).toBe("B");
  trips[0].fail(new Error("Cut"));
  await expect(stalled).rejects.toThrow("Cut");
});
