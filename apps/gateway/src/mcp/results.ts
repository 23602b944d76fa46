import {
  ProtocolError,
  ProtocolErrorCode,
  type CallToolResult,
} from "@modelcontextprotocol/server";
import type { ProxiedAnswer, Refusal } from "@proctor/contract";

const REPLAYED =
  "This call was sent just before. This is its first outcome, and nothing ran again.";

const textBlock = (text: string) => ({ type: "text" as const, text });

export function ownResult(answer: object): CallToolResult {
  return { content: [textBlock(JSON.stringify(answer))], structuredContent: answer };
}

/** Text only: a 1.x client checks an error's structured content against the output schema. */
export function refusalResult({ code, message }: Refusal): CallToolResult {
  return { isError: true, content: [textBlock(`${code}: ${message}`)] };
}

/** MCP keeps these codes for itself, so a client would take one as about its own request. */
const isReserved = (code: number) => code === -32002 || (code <= -32020 && code >= -32099);

function relayedError({ code, message, data }: NonNullable<ProxiedAnswer["protocolError"]>) {
  if (!isReserved(code)) return new ProtocolError(code, message, data);
  const told = `${message} (the upstream's error ${code})`;
  return new ProtocolError(ProtocolErrorCode.InternalError, told, data);
}

/** The upstream's result or error as it gave it. What the guard has to add follows as text. */
export function proxiedResult(answer: object): CallToolResult {
  const { protocolError, tookEffect, replayed, budgetWarning, ...result } =
    answer as ProxiedAnswer & {
      replayed?: boolean;
      budgetWarning?: string;
    };
  if (protocolError) throw relayedError(protocolError);
  const notes = [replayed && REPLAYED, budgetWarning].filter((text) => typeof text === "string");
  if (notes.length === 0) return result as CallToolResult;
  const content = [...result.content, ...notes.map((text) => textBlock(`[Proctor] ${text}`))];
  return { ...result, content } as CallToolResult;
}

/** `use_tool` has an output schema, so clients reject a result of it that holds no object. */
export function withStructure(result: CallToolResult): CallToolResult {
  const { isError, content, structuredContent: data } = result;
  if (isError || (typeof data === "object" && data !== null && !Array.isArray(data))) return result;
  const text = content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
  return { ...result, structuredContent: { text, result: data } };
}
