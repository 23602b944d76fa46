import { randomBytes } from "node:crypto";
import { METHOD_NOT_FOUND } from "@modelcontextprotocol/server";
import type { Progress, StopSignal } from "@proctor/contract";

/** The most that one answer may weigh on the wire, images and progress included. */
export const MAX_ANSWER_BYTES = 10 * 1024 * 1024;

export const MODERN_VERSION = "2026-07-28";

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A JSON-RPC message. One from a server is trusted no further than these types. */
export interface Message {
  jsonrpc: "2.0";
  id?: unknown;
  method?: unknown;
  params?: Fields;
  result?: unknown;
  error?: unknown;
}

export interface Request extends Message {
  id: string;
  method: string;
}

export interface Asking {
  timeoutMs: number;
  signal?: StopSignal;
  progress?(progress: Progress): void;
  /** Credentials, and what the tool's schema mirrors into headers. */
  headers?: Record<string, string>;
}

/** Carries messages to one server and back. */
export interface Channel {
  /** The revision that was agreed on, or is being offered. */
  version: string | undefined;
  ask(request: Request, asking: Asking): Promise<Message>;
  tell(message: Message): Promise<void>;
  /** Tells the server to stop work on a request that nobody waits for any more. */
  cancel(requestId: string): void;
}

// Several processes may speak in one session, so their ids must not meet.
const idPrefix = randomBytes(6).toString("base64url");
let lastId = 0;
export const nextRequestId = () => `${idPrefix}-${++lastId}`;

export function parseMessage(text: string): Message | undefined {
  try {
    const message: unknown = JSON.parse(text);
    return isFields(message) ? (message as unknown as Message) : undefined;
  } catch {
    return undefined;
  }
}

export const NO_INPUT =
  "Proctor does not pass on sampling, elicitation or roots requests: no model or person is asked.";

/** What Proctor says to a request of the server's own. */
export function replyTo({ id, method }: Message): Message {
  if (method === "ping") return { jsonrpc: "2.0", id, result: {} };
  return { jsonrpc: "2.0", id, error: { code: METHOD_NOT_FOUND, message: NO_INPUT } };
}

export function progressIn({ method, params }: Message): Progress | undefined {
  if (method !== "notifications/progress" || typeof params?.progress !== "number") return undefined;
  const { progress, total, message } = params;
  return {
    done: progress,
    total: typeof total === "number" ? total : undefined,
    message: typeof message === "string" ? message : undefined,
  };
}

export function cancellationOf(requestId: string): Message {
  return { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } };
}

export const announcesNewTools = ({ method }: Message) =>
  method === "notifications/tools/list_changed";
