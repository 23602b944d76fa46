import { z } from "zod";
import { FormatError, messageOf, type Where } from "../input/format-error.ts";
import { parseShape } from "../input/shape.ts";
import { textChunks, type InputFile } from "../input/text.ts";
import { assertCaseFits } from "./checked.ts";
import type { CaseEntry, CaseRecord } from "./record.ts";

/** The case, its list of steps, and a step. */
const CASE_LEVELS = 3;

const name = z.string().regex(/\S/, "must not be blank");
const fieldValue = z.union([z.string(), z.number(), z.boolean(), z.array(z.string())], {
  error: "must be text, a number, true, false or a list of texts",
});

const caseLine = z.strictObject({
  id: name.optional(),
  aliases: z.array(name).optional(),
  title: name,
  suite: name,
  description: z.string().optional(),
  preconditions: z.string().optional(),
  steps: z
    .array(
      z.strictObject({
        action: z.string().default(""),
        expected: z.string().default(""),
        data: z.string().optional(),
      }),
    )
    .default(() => []),
  priority: z.string().optional(),
  tags: z.array(z.string()).optional(),
  requirements: z.array(z.string()).optional(),
  fields: z
    .unknown()
    // The record schema would drop this one name without a word.
    .refine((fields) => !Object.hasOwn(Object(fields), "__proto__"), "cannot hold __proto__")
    .pipe(z.record(z.string(), fieldValue))
    .optional(),
});

/** Proctor's own format, read exactly as written: nothing is trimmed or tidied. */
export async function* readJsonLines(file: InputFile): AsyncGenerator<CaseEntry> {
  let line = 0;
  for await (const text of lines(file)) {
    const where = { file: file.name, line: ++line };
    if (text.trim()) yield { kind: "case", where, record: parseLine(text, where) };
  }
}

async function* lines(file: InputFile): AsyncGenerator<string> {
  let line = 1;
  let unfinished = "";
  for await (const chunk of textChunks(file)) {
    const pieces = chunk.split("\n");
    pieces[0] = unfinished + pieces[0];
    unfinished = pieces.pop() ?? "";
    yield* pieces;
    line += pieces.length;
    // An escape such as \u00e9 spends six characters on one.
    assertCaseFits(unfinished.length / 6, { file: file.name, line });
  }
  yield unfinished;
}

function parseLine(text: string, where: Where): CaseRecord {
  if (text.trimStart().startsWith("[")) {
    throw new FormatError(where, "This is a JSON array. Write one case a line, without brackets.");
  }
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new FormatError(where, `Each line must be one whole case in JSON: ${messageOf(error)}`);
  }
  return parseShape(caseLine, withoutNulls(value, CASE_LEVELS), where);
}

/** Scripts and data frames write `null` for what a case does not have. */
function withoutNulls(value: unknown, levels: number): unknown {
  if (typeof value !== "object" || value === null || levels === 0) return value;
  if (Array.isArray(value)) return value.map((inner) => withoutNulls(inner, levels - 1));
  const present = Object.entries(value).filter(([, inner]) => inner !== null);
  return Object.fromEntries(present.map(([key, inner]) => [key, withoutNulls(inner, levels - 1)]));
}
