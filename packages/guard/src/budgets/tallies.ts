import { Shuttle } from "@proctor/db";

interface Count {
  key: string;
  command(count: number): Promise<number[]>;
}

/** A command's answer, and the caller's place among those who shared it, from 1. */
export interface Tallied {
  answer: Promise<number[]>;
  place: number;
}

/** Counts of the same thing that travel together become one command. */
export function tallies(inOnePacket: (send: () => void) => void): Shuttle<Count, Tallied> {
  return new Shuttle(async (counts) => {
    const totals = new Map<string, { total: number; answer?: Promise<number[]> }>();
    const placed = counts.map(({ key, command }) => {
      const tally = totals.get(key) ?? { total: 0, answer: undefined };
      totals.set(key, tally);
      return { tally, command, place: ++tally.total };
    });
    let tallied: Tallied[] = [];
    inOnePacket(() => {
      tallied = placed.map(({ tally, command, place }) => ({
        answer: (tally.answer ??= command(tally.total)),
        place,
      }));
    });
    await Promise.allSettled(Array.from(totals.values(), ({ answer }) => answer));
    return tallied;
  });
}
