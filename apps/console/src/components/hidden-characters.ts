const HIDDEN = /[\p{Cf}\p{Co}\p{Default_Ignorable_Code_Point}]/gu;
/** Emoji, and scripts such as Persian, are written with one joiner or selector after a character. */
const IN_WRITING =
  /(?<=[^\p{ASCII}\p{C}\p{Default_Ignorable_Code_Point}])(\ufe0f\u200d|\ufe0f|\u200c|\u200d)/u;

/** A model reads characters that a person cannot see, so they are spelled out. */
export function revealed(text: string): string {
  return text.replace(HIDDEN, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
}

/** The same for prose, which stays readable in every script. */
export function revealedInProse(text: string): string {
  return text
    .split(IN_WRITING)
    .map((part, index) => (index % 2 === 0 ? revealed(part) : part))
    .join("");
}
