import { isSpecType, type CallToolResult, type ContentBlock } from "@modelcontextprotocol/server";
import type { ProxiedAnswer } from "@proctor/contract";
import { UpstreamFault } from "../protocol/faults.ts";
import { isNestedWithin } from "../protocol/list-tools.ts";
import { isFields, NO_INPUT } from "../protocol/messages.ts";
import type { Reply } from "../protocol/peer.ts";
import { textWithoutSecrets, withoutSecrets } from "./secrets.ts";

/** The protocol's errors for a missing client capability, and for a page that a person must open. */
const ASKS_FOR_INPUT = [-32021, -32042];
const MAX_BLOCKS = 200;
/** Scrubbed beyond the cut, so that the cut cannot leave half of a secret unrecognised. */
const OVERLAP = 10_000;

interface Screening {
  maxCharacters: number;
  /** The upstream's own credentials. */
  known: string[];
  /** Gets the kind of each secret that was removed. */
  found: Set<string>;
}

export type Answer = Omit<ProxiedAnswer, "content"> & Pick<CallToolResult, "content">;

export const note = (text: string): ContentBlock => ({ type: "text", text: `[Proctor] ${text}` });

function parsedJson(text: string): unknown {
  try {
    const value: unknown = /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
    return isNestedWithin(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Text that is JSON is scrubbed value by value, so that it stays JSON. */
function cleanText(text: string, { found, known }: Screening): string {
  const json = parsedJson(text);
  if (json === undefined) return textWithoutSecrets(text, found, known);
  const here = new Set<string>();
  const scrubbed = withoutSecrets(json, here, known);
  for (const kind of here) found.add(kind);
  return here.size === 0 ? text : JSON.stringify(scrubbed, null, text.includes("\n") ? 2 : 0);
}

/** Takes the text or the bytes out of a block, to treat apart, and says how to put them back. */
function split(block: ContentBlock) {
  if (block.type === "text") {
    const { text, ...rest } = block;
    return { rest, text, join: (clean: object, text?: string) => Object.assign(clean, { text }) };
  }
  if (block.type === "image" || block.type === "audio") {
    const { data, ...rest } = block;
    return { rest, join: (clean: object) => Object.assign(clean, { data }) };
  }
  if (block.type === "resource_link") return { rest: block, join: (clean: object) => clean };
  const { text, blob, ...resource } = block.resource as { text?: unknown; blob?: unknown };
  return {
    rest: { ...block, resource },
    text: typeof text === "string" ? text : undefined,
    join: (clean: { resource?: object }, text?: string) => ({
      ...clean,
      resource: { ...clean.resource, ...(text === undefined ? { blob } : { text }) },
    }),
  };
}

function screenContent(blocks: ContentBlock[], screening: Screening): ContentBlock[] {
  const { maxCharacters, found, known } = screening;
  const kept: ContentBlock[] = [];
  let room = maxCharacters;
  for (const block of blocks.slice(0, MAX_BLOCKS)) {
    const { rest, text, join } = split(block);
    room -= JSON.stringify(rest).length;
    if (room <= 0) break;
    const isCut = text !== undefined && text.length > room;
    const whole = text && cleanText(text.slice(0, room + OVERLAP), screening);
    const shown = isCut ? whole?.slice(0, room).toWellFormed() : whole;
    kept.push(join(withoutSecrets(rest, found, known) as object, shown) as ContentBlock);
    room -= text?.length ?? 0;
  }
  if (room >= 0 && kept.length === blocks.length) return kept;
  const limit = `${maxCharacters} characters and ${MAX_BLOCKS} parts`;
  return [
    ...kept,
    note(`The result was cut here: this upstream's limit is ${limit}. Ask for less.`),
  ];
}

function screenResult(result: CallToolResult, screening: Screening): Answer {
  const { maxCharacters, found, known } = screening;
  const answer: Answer = { content: screenContent(result.content ?? [], screening) };
  if (result.isError !== undefined) answer.isError = result.isError;
  const fits = (value: unknown) => JSON.stringify(value).length <= maxCharacters;
  if (result.structuredContent !== undefined) {
    if (fits(result.structuredContent)) {
      answer.structuredContent = withoutSecrets(result.structuredContent, found, known);
    } else {
      // Only an error may lack what the tool's output schema promises.
      answer.isError = true;
      if (!result.isError) answer.tookEffect = true;
      answer.content.push(
        note(`The call ran, but its data of over ${maxCharacters} characters is left out.`),
      );
    }
  }
  // The protocol's own keys describe the hop from the upstream, not the one to the caller.
  const meta = Object.entries(result._meta ?? {}).filter(
    ([key]) => !key.includes("modelcontextprotocol"),
  );
  if (meta.length > 0 && fits(meta)) {
    answer._meta = withoutSecrets(Object.fromEntries(meta), found, known) as Answer["_meta"];
  }
  return answer;
}

/** Most results are, and the SDK's full check would cost more than the screening of their text. */
function isOneShortText(
  result: unknown,
  { maxCharacters }: Screening,
): result is { content: [{ text: string }] } {
  if (!isFields(result) || Object.keys(result).length > 1 || !Array.isArray(result.content))
    return false;
  const block: unknown = result.content[0];
  return (
    result.content.length === 1 &&
    isFields(block) &&
    block.type === "text" &&
    typeof block.text === "string" &&
    Object.keys(block).length === 2 &&
    block.text.length < maxCharacters / 2
  );
}

/** The upstream's own result or error, with secrets removed and its size capped. */
export function answerFrom(reply: Reply, screening: Screening): Answer {
  const { result, error } = reply;
  const malformed = () => new UpstreamFault("broken", "Its answer is not a tool result.", true);
  if (error === undefined && isOneShortText(result, screening)) {
    return { content: [{ type: "text", text: cleanText(result.content[0].text, screening) }] };
  }
  if (!isNestedWithin(reply)) throw malformed();
  const asksForInput = isFields(error)
    ? ASKS_FOR_INPUT.includes(Number(error.code))
    : isFields(result) && result.resultType === "input_required";
  if (asksForInput)
    return { isError: true, content: [note(`The tool asked for input. ${NO_INPUT}`)] };
  if (isFields(error) && Number.isSafeInteger(error.code) && typeof error.message === "string") {
    const content = [{ type: "text" as const, text: error.message }];
    const screened = screenResult({ content, structuredContent: error.data }, screening);
    const message = screened.content.map((block) => ("text" in block ? block.text : "")).join(" ");
    const protocolError = { code: Number(error.code), message, data: screened.structuredContent };
    return { isError: true, content: screened.content, protocolError };
  }
  if (!isSpecType.CallToolResult(result)) throw malformed();
  return screenResult(result as CallToolResult, screening);
}
