export { applyChange } from "./fixes/apply-change.ts";
export { DiffError, digestOf, hiddenCharacter, readDiff } from "./fixes/read-diff.ts";
