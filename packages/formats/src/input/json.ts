import { Tokenizer, TokenParser, TokenType } from "@streamparser/json";
import { FormatError, messageOf, quoted, tooLarge, type Where } from "./format-error.ts";
import { limits, megabytes } from "./limits.ts";
import { textChunks, type InputFile } from "./text.ts";

interface JsonValue {
  value: unknown;
  /** The keys and indexes that lead to the value. */
  path: (string | number)[];
  where: Where;
}

/** What holding a parsed token costs beside its text. */
const TOKEN_COST = 8;
const LINE_FEED = 10;

/** For a file that no reader knows: says so if it is JSON under a comment or a code fence. */
export function refuseWrappedJson(head: string, file: InputFile): void {
  const [, opening] = /^(\/\/.*|```.*)\n\s*\{/.exec(head) ?? [];
  if (opening === undefined) return;
  const why = `Remove ${quoted(opening)}, as nothing may stand before the JSON.`;
  throw new FormatError({ file: file.name, line: 1 }, why);
}

/**
 * Yields the values at paths such as `$.results.tests.*`, holding one at a time. `onList` is told
 * the name of each list that opens, even an empty one.
 */
export async function* jsonValues(
  file: InputFile,
  paths: string[],
  onList?: (name: unknown, depth: number) => void,
): AsyncGenerator<JsonValue> {
  const tokenizer = new Tokenizer({ stringBufferSize: 64 * 1024 });
  const parser = new TokenParser({ paths, keepStack: false, separator: "" });
  const ready: JsonValue[] = [];
  const openedAt: number[] = [];
  let line = 1;
  let valueLine = 1;
  let held = 0;
  let lastString: unknown;
  const here = () => ({ file: file.name, line });

  tokenizer.onToken = (parsed) => {
    const { token } = parsed;
    held += TOKEN_COST;
    valueLine = line;
    if (token === TokenType.STRING) lastString = parsed.value;
    if (token === TokenType.LEFT_BRACKET) onList?.(lastString, openedAt.length);
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) {
      if (openedAt.push(line) > limits.nesting) {
        throw tooLarge(here(), `The JSON nests deeper than ${limits.nesting} levels.`);
      }
    } else if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) {
      valueLine = openedAt.pop() ?? line;
    }
    parser.write(parsed);
  };
  parser.onValue = ({ value, key, stack }) => {
    const path = [...stack.map((outer) => outer.key), key].filter((step) => step !== undefined);
    ready.push({ value, path, where: { file: file.name, line: valueLine } });
    held = 0;
  };
  const write = (bytes: Uint8Array) => {
    held += bytes.length;
    try {
      tokenizer.write(bytes);
    } catch (error) {
      if (error instanceof FormatError) throw error;
      const cause = messageOf(error).replace(/ (at (chunk )?position|in state) .*/s, "");
      throw new FormatError(here(), `The JSON is broken: ${cause.slice(0, 100)}.`);
    }
    if (held > limits.elementCharacters) {
      throw tooLarge(here(), `One value holds over ${megabytes(limits.elementCharacters)}.`);
    }
  };

  // The tokenizer does not count lines, so it is fed one at a time.
  for await (const chunk of textChunks(file)) {
    const bytes = Buffer.from(chunk);
    let start = 0;
    for (let end; (end = bytes.indexOf(LINE_FEED, start)) >= 0; start = end + 1, line++) {
      write(bytes.subarray(start, end + 1));
    }
    write(bytes.subarray(start));
    yield* ready.splice(0);
  }
  if (openedAt.length > 0) throw new FormatError(here(), "The JSON ends before it is complete.");
}
