import { cutPage, decodeCursor, encodeCursor, Refusal, type Caller } from "@proctor/contract";
import type { CaseContent, Step } from "@proctor/db/cases";
import { z } from "zod";
import { bytesOf } from "../fitted.ts";
import { versionNumber } from "./inputs.ts";

/** As on a page, which leaves room for the rest of the answer. */
const MOST_BYTES_WHOLE = 15_000;
const MOST_BYTES_IN_A_PIECE = 12_000;
/** JSON writes no character in more than this many bytes. */
const WIDEST_CHARACTER = 6;
const STEP_OVERHEAD = 60;
const STRETCH = /[^]{1,2000}/gu;

/** What `partFor` fits. */
export const caseText = ["description", "preconditions", "steps"];

export const partFields = {
  /** Only on a case that is too long for one answer over MCP. */
  part: z.object({ firstStep: z.number(), stepCount: z.number(), note: z.string() }).optional(),
  cursor: z.string().optional(),
};
type Part = z.output<z.ZodObject<typeof partFields>>;

/** The version is in it, so that an edit between two calls cannot mix two versions. */
const position = z.object({ version: versionNumber, piece: z.int32().min(0) });

export function partAskedFor({ version, cursor }: { version?: number; cursor?: string }) {
  const at = decodeCursor(cursor, position);
  if (at && version !== undefined && version !== at.version) {
    throw new Refusal("invalid_input", `version: the cursor is for version ${at.version}.`);
  }
  return at ?? { version, piece: undefined };
}

type Texts = Partial<Step & Pick<CaseContent, "description" | "preconditions">>;

/** What no part ends inside of: a step, or a stretch of a text that is too long. */
interface Piece {
  /** Counted from 1. The description and the preconditions are 0. */
  step: number;
  texts: Texts;
}

/** Nearly every case is told by its length, without being written out. */
function isSurelyShort({ description = "", preconditions = "", steps }: CaseContent): boolean {
  let characters = description.length + preconditions.length;
  for (const { action, expected, data = "" } of steps) {
    characters += action.length + expected.length + data.length;
  }
  return characters * WIDEST_CHARACTER + steps.length * STEP_OVERHEAD <= MOST_BYTES_WHOLE;
}

function piecesOf(texts: Texts, step: number): Piece[] {
  if (bytesOf(texts) <= MOST_BYTES_IN_A_PIECE) return [{ step, texts }];
  return Object.entries<string | undefined>(texts).flatMap(([name, text = ""]) =>
    (text.match(STRETCH) ?? []).map((stretch) => ({ step, texts: { [name]: stretch } })),
  );
}

function joined(pieces: Piece[], wanted: number): Texts {
  const all: Record<string, string> = {};
  for (const { texts } of pieces.filter(({ step }) => step === wanted)) {
    for (const [name, text] of Object.entries<string | undefined>(texts)) {
      if (text !== undefined) all[name] = (all[name] ?? "") + text;
    }
  }
  return all;
}

function noteOn(last: Piece | undefined, next: Piece | undefined): string {
  if (!next) return "This is the last part of a long case.";
  const place = next.step === 0 ? "the text before the steps" : `step ${next.step}`;
  const cut = next.step === last?.step ? `, and it ends in the middle of ${place}` : "";
  return `This is only a part of a long case${cut}. Call get_case with its key and cursor for the next.`;
}

/** Takes the place of the text in an answer that has no room for it. get_case gives it all. */
export function textToFollow({ steps }: Pick<CaseContent, "steps">, version: number) {
  const note =
    "The description, preconditions and steps are left out for length. " +
    "Call get_case with this key and cursor for them.";
  return {
    description: undefined,
    preconditions: undefined,
    steps: [],
    part: { firstStep: 1, stepCount: steps.length, note },
    cursor: encodeCursor({ version, piece: 0 }),
  };
}

/** The content whole or, if an MCP client might cut that, the part that starts at `piece`. */
export function partFor(
  caller: Caller,
  content: CaseContent,
  version: number,
  piece?: number,
): CaseContent & Part {
  if (piece === undefined && (caller.face !== "mcp" || isSurelyShort(content))) return content;
  const { description, preconditions, steps, ...labels } = content;
  const start = piece ?? 0;
  const rest = [{ description, preconditions }, ...steps].flatMap(piecesOf).slice(start);
  const { items, cursor } = cutPage(caller, rest, Infinity, (_, index) => ({
    version,
    piece: start + index + 1,
  }));
  if (piece === undefined && cursor === undefined) return content;
  const shown = [...new Set(items.map(({ step }) => step))].filter((step) => step > 0);
  return {
    ...labels,
    ...joined(items, 0),
    steps: shown.map((step) => ({ action: "", expected: "", ...joined(items, step) })),
    part: {
      firstStep: shown[0] ?? 1,
      stepCount: steps.length,
      note: noteOn(items.at(-1), rest[items.length]),
    },
    cursor,
  };
}
