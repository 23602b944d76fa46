import type { Transaction } from "@proctor/contract";
import type { Outcome } from "@proctor/db/runs";
import { afterMove } from "../runs/progress.ts";
import type { ItemState } from "./item-state.ts";

interface Move {
  item: ItemState;
  from: Outcome;
  to: Outcome;
}

const movesIn = new WeakMap<Transaction, Move[]>();

/** Counts this move, and those before it in a shared transaction, which are not stored yet. */
export function progressAfter(db: Transaction, item: ItemState, from: Outcome, to: Outcome) {
  const moves = [...(movesIn.get(db) ?? []), { item, from, to }];
  movesIn.set(db, moves);
  let [progress, suiteProgress] = item.progress;
  for (const move of moves) {
    if (move.item.run !== item.run) continue;
    progress = afterMove(progress, move.from, move.to);
    if (move.item.suite === item.suite)
      suiteProgress = afterMove(suiteProgress, move.from, move.to);
  }
  return { progress, suiteProgress };
}
