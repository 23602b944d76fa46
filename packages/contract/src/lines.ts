/**
 * Splits streamed JSON Lines. From Node 24 on, `readline` also breaks at U+2028 and U+2029, which a
 * JSON string may hold.
 */
export class LineSplitter {
  /** What has come since the last line ended. */
  rest = "";

  /** Gives the lines that this text completes. */
  add(text: string): string[] {
    const lines = text.split("\n");
    lines[0] = this.rest + lines[0];
    this.rest = lines.pop() ?? "";
    return lines;
  }
}

export async function* linesOf(text: AsyncIterable<string>): AsyncGenerator<string> {
  const lines = new LineSplitter();
  for await (const chunk of text) yield* lines.add(chunk);
  if (lines.rest) yield lines.rest;
}
