import { diffArrays } from "diff";
import { useMemo } from "react";
import { revealedInProse } from "./hidden-characters.ts";

/** Past this many changed words, two texts are shown whole: a diff would be slow and unreadable. */
const MAX_EDITS = 400;

/** Each word keeps the space after it, so that a changed phrase or price reads as one change. */
const wordsOf = (text: string) => text.split(/(?<=\s)(?=\S)/).filter(Boolean);

export function TextDiff({ before, after }: { before: string; after: string }) {
  const parts = useMemo(
    () =>
      diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MAX_EDITS }) ?? [
        { value: [before], added: false, removed: true },
        { value: [after], added: true, removed: false },
      ],
    [before, after],
  );
  return (
    <span className="diff">
      {parts.map(({ value, added, removed }, index) => {
        const Mark = added ? "ins" : removed ? "del" : "span";
        return <Mark key={index}>{revealedInProse(value.join(""))}</Mark>;
      })}
    </span>
  );
}
