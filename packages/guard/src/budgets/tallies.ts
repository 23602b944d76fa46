import { Shuttle } from "@proctor/db";

interface Count {
  key: string | object;
  command(count: number): Promise<number[]>;
}

interface Tally {
  command: Count["command"];
  count: number;
  /** Nothing, if Redis gave none. */
  answer: number[] | undefined;
}

/** Counts of the same thing that travel together become one command. Places count from 1. */
export function tallies(inOnePacket: <T>(send: () => T) => T) {
  return new Shuttle<Count, { tally: Tally; place: number }>(async (counts) => {
    const byKey = new Map<Count["key"], Tally>();
    const places = counts.map(({ key, command }) => {
      const tally = byKey.get(key) ?? { command, count: 0, answer: undefined };
      byKey.set(key, tally);
      return { tally, place: ++tally.count };
    });
    const send = async (tally: Tally) => (tally.answer = await tally.command(tally.count));
    await Promise.allSettled(inOnePacket(() => Array.from(byKey.values(), send)));
    return places;
  });
}
