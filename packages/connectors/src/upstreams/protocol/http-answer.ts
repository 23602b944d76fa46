import { StringDecoder } from "node:string_decoder";
import { createParser, type EventSourceParser } from "eventsource-parser";
import type { Receiver, ResponseHeaders } from "../../outbound/exchange.ts";
import { parseMessage, type Message } from "./messages.ts";

/** One HTTP answer of an MCP server: a stream of events, or a body. */
export class HttpAnswer implements Receiver {
  status = 0;
  headers: ResponseHeaders = {};
  isStream = false;
  /** Where a stream that the server closed early can be picked up, and how soon. */
  lastEventId: string | undefined;
  retryMs: number | undefined;
  readonly #chunks: Buffer[] = [];
  #events: { parser: EventSourceParser; decoder: StringDecoder } | undefined;

  constructor(
    private readonly onEvent: (message: Message) => void,
    private readonly onStart?: () => void,
  ) {}

  start(status: number, headers: ResponseHeaders): void {
    this.status = status;
    this.headers = headers;
    this.onStart?.();
    this.isStream = status === 200 && /text\/event-stream/i.test(String(headers["content-type"]));
    if (!this.isStream) return;
    const parser = createParser({
      onRetry: (ms) => (this.retryMs = ms),
      onEvent: ({ id, data }) => {
        this.lastEventId = id ?? this.lastEventId;
        const message = data && parseMessage(data);
        if (message) this.onEvent(message);
      },
    });
    this.#events = { parser, decoder: new StringDecoder() };
  }

  data(chunk: Buffer): void {
    if (this.isStream) this.#events?.parser.feed(this.#events.decoder.write(chunk));
    else this.#chunks.push(chunk);
  }

  /** Empty for a stream. */
  body(): string {
    return Buffer.concat(this.#chunks).toString();
  }
}
