/**
 * The lines of streamed JSON Lines. From Node 24 on, `readline` also breaks at U+2028 and U+2029,
 * which a JSON string may hold.
 */
export async function* linesOf(text: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of text) {
    const [first = "", ...lines] = chunk.split("\n");
    rest += first;
    for (const line of lines) {
      yield rest;
      rest = line;
    }
  }
  if (rest) yield rest;
}
