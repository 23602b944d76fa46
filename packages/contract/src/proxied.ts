import type { OutsideContext } from "./context.ts";
import { Refusal, type RefusalCode } from "./refusal.ts";

/** What the guard and the faces need to know of a tool that an upstream server runs. */
export interface Proxied {
  server: string;
  title?: string;
  /** The pinned JSON Schemas, shown as they are. */
  inputSchema: Record<string, unknown>;
  outputSchema?: Record<string, unknown>;
  timeoutMs: number;
  /** Whether an identical write may run again as soon as the first has finished. */
  repeatable: boolean;
  /** The untrusted sources that a call reads from. */
  sources(input: unknown): string[];
  /** For a call that sends data out: which untrusted sources, once read, make it need approval. */
  sendsOutAfter(input: unknown): ((source: string) => boolean) | undefined;
  /** Makes sure that a write can be sent, before it uses up an approval or a budget. */
  prepare(context: OutsideContext): Promise<void>;
}

/** A proxied tool answers with the upstream's own MCP result. */
export type ProxiedAnswer = {
  /** The tool succeeded, and this is an error only because Proctor left its data out. */
  tookEffect?: true;
  content: object[];
  structuredContent?: unknown;
  isError?: boolean;
  _meta?: Record<string, unknown>;
  /** The upstream answered with this JSON-RPC error instead of a result. */
  protocolError?: { code: number; message: string; data?: unknown };
};

/** The call was let through, and the other system failed it or left its outcome in doubt. */
export class OutsideFailure extends Refusal {
  constructor(
    readonly outcome: "error" | "unknown",
    code: RefusalCode,
    message: string,
  ) {
    super(code, message, { details: { outcome } });
  }
}
