import { applyPatch, reversePatch, type StructuredPatch } from "diff";
import { DiffError, type FileChange } from "./read-diff.ts";

const BOM = "\uFEFF";

/** Every line of context must match. A byte order mark that the diff does not speak of stays. */
function patched(text: string, patch: StructuredPatch): string | false {
  const speaksOfMark = patch.hunks.some(({ lines }) => lines.some((line) => line[1] === BOM));
  const mark = text.startsWith(BOM) && !speaksOfMark ? BOM : "";
  const result = applyPatch(text.slice(mark.length), patch);
  return result === false ? false : mark + result;
}

/** Whether the lines that a patch starts from stand at the very line numbers that it gives. */
function fitsInPlace(text: string, { hunks }: StructuredPatch): boolean {
  const bare = (line: string) => line.replace(BOM, "").replace(/\r$/, "");
  const lines = text.split("\n").map(bare);
  return hunks.every((hunk) =>
    hunk.lines
      .filter((line) => !/^[+\\]/.test(line))
      .every((line, offset) => lines[hunk.oldStart - 1 + offset] === bare(line.slice(1))),
  );
}

/**
 * A file's text after a change, where undefined is no file. A file that already has the change
 * comes back as it is, so that a fix can be verified again.
 */
export function applyChange(change: FileChange, text: string | undefined): string | undefined {
  const { path, kind, patch, removed } = change;
  const misfit = new DiffError(`${path} is not as the diff expects. Ask for a new fix.`);
  if (kind === "added") {
    const whole = patched("", patch);
    if (whole === false || (text ?? whole) !== whole) throw misfit;
    return whole;
  }
  if (kind === "deleted") {
    const rest = text === undefined ? "" : patched(text, patch);
    if (rest !== "" && rest !== BOM) throw misfit;
    return undefined;
  }
  if (text === undefined) throw new DiffError(`${path} is not here. Is this the checkout's root?`);
  const after = patched(text, patch);
  const reverse = reversePatch(patch);
  if (patched(text, reverse) === false) {
    if (after === false) throw misfit;
    return after;
  }
  if (after === false) return text;
  // It fits both ways where a file has two blocks that read alike, or at a file's edge.
  const [lacksIt, hasIt] = [fitsInPlace(text, patch), fitsInPlace(text, reverse)];
  return (lacksIt === hasIt ? removed === 0 : hasIt) ? text : after;
}
