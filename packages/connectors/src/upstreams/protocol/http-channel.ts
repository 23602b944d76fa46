import type { Outbound } from "../../outbound/outbound.ts";
import { asUpstreamFault, UpstreamFault } from "./faults.ts";
import { HttpAnswer } from "./http-answer.ts";
import { headerValue } from "./http-headers.ts";
import {
  announcesNewTools,
  cancellationOf,
  MAX_ANSWER_BYTES,
  MODERN_VERSION,
  parseMessage,
  progressIn,
  replyTo,
  type Asking,
  type Channel,
  type Message,
  type Request,
} from "./messages.ts";
import { ignoreDrop, resume } from "./resume.ts";

const LISTEN_MS = 12 * 3_600_000;
const STREAM_OPENING_MS = 500;
const LONGEST_DEAF_MS = 30_000;
const MAX_REPLIES_AT_ONCE = 8;

/** Streamable HTTP, straight on the outbound client: web streams would cost more than the call. */
export class HttpChannel implements Channel {
  version: string | undefined;
  sessionId: string | undefined;
  #listening: AbortController | undefined;
  /** Those of the latest request, for what Proctor sends of its own accord. */
  #credentials: Asking["headers"];
  #replying = 0;

  constructor(
    private readonly outbound: Outbound,
    private readonly url: URL,
    private readonly onNewTools: () => void = () => {},
  ) {}

  ask(request: Request, asking: Asking): Promise<Message> {
    this.#credentials = asking.headers;
    // The reply counts at once, even if the server keeps its stream open after it.
    return new Promise((resolve, reject) => {
      this.#exchange(request, asking, resolve).catch((error) => reject(asUpstreamFault(error)));
    });
  }

  async tell(message: Message): Promise<void> {
    const request = { method: "POST", headers: this.#headers(this.#credentials) };
    await this.outbound
      .request(this.url, { ...request, body: JSON.stringify(message) })
      .catch((error: unknown) => Promise.reject(asUpstreamFault(error)));
  }

  /** In the 2026 revision, closing the request's stream has already said it. */
  cancel(requestId: string): void {
    if (this.version !== MODERN_VERSION) this.tell(cancellationOf(requestId)).catch(() => {});
  }

  /** Opens the stream on which a 2025 server announces changes and makes its own requests. */
  listen(credentials: Asking["headers"]): Promise<void> {
    this.#credentials = credentials;
    const { signal } = (this.#listening = new AbortController());
    const deadline = performance.now() + LISTEN_MS;
    return new Promise((opened) => {
      setTimeout(opened, STREAM_OPENING_MS).unref();
      const answer = new HttpAnswer((message) => this.#hear(message), opened);
      const reopen = (timeoutMs: number) => this.#openStream(answer, timeoutMs, signal);
      reopen(LISTEN_MS)
        .catch(ignoreDrop)
        .then(() => resume(answer, { deadline, signal, reopen, longestWaitMs: LONGEST_DEAF_MS }))
        // The stream is optional for a server, and calls work without it.
        .then(opened, () => opened());
    });
  }

  stopListening(): void {
    this.#listening?.abort();
  }

  /** Asks the server to forget the session. One that does not is left to its own timeout. */
  async endSession(credentials: Asking["headers"]): Promise<void> {
    this.stopListening();
    if (!this.sessionId) return;
    const request = { method: "DELETE", headers: this.#headers(credentials), timeoutMs: 5_000 };
    await this.outbound.request(this.url, request).catch(() => {});
  }

  #headers(given: Asking["headers"], request?: Request): Record<string, string> {
    const headers: Record<string, string> = {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...given,
    };
    if (this.version) headers["mcp-protocol-version"] = this.version;
    if (this.sessionId) headers["mcp-session-id"] = this.sessionId;
    if (request && this.version === MODERN_VERSION) {
      const name = request.params?.name;
      headers["mcp-method"] = request.method;
      if (typeof name === "string") headers["mcp-name"] = headerValue(name);
    }
    return headers;
  }

  #openStream(answer: HttpAnswer, timeoutMs: number, signal: AbortSignal): Promise<void> {
    const headers = this.#headers(this.#credentials);
    if (answer.lastEventId) headers["last-event-id"] = answer.lastEventId;
    const request = { headers, timeoutMs, maxBytes: MAX_ANSWER_BYTES, signal };
    return this.outbound.stream(this.url, request, answer);
  }

  async #exchange(request: Request, asking: Asking, resolve: (reply: Message) => void) {
    const { timeoutMs, signal } = asking;
    const deadline = performance.now() + timeoutMs;
    let isAnswered = false;
    let resumed: AbortController | undefined = undefined;
    const hear = (message: Message) => {
      if (message.id !== request.id || message.method !== undefined) {
        return this.#hear(message, asking);
      }
      isAnswered = true;
      resolve(message);
      // Servers often leave a resumed stream open after its reply.
      resumed?.abort();
    };
    const answer = new HttpAnswer(hear, () => this.#adoptSession(request, answer));
    const canResume = () =>
      answer.isStream && Boolean(answer.lastEventId) && this.version !== MODERN_VERSION;
    const headers = this.#headers(asking.headers, request);
    const limits = { timeoutMs, maxBytes: MAX_ANSWER_BYTES, signal };
    const body = JSON.stringify(request);
    try {
      await this.outbound.stream(this.url, { method: "POST", headers, body, ...limits }, answer);
    } catch (error) {
      if (!canResume()) throw error;
      ignoreDrop(error);
    }
    if (isAnswered) return;
    if (!canResume()) return resolve(this.#replyInBody(request, answer));
    resumed = new AbortController();
    await this.#collectRest(answer, deadline, resumed, signal);
  }

  /** Only ever throws, which counts for nothing once the reply has come. */
  async #collectRest(
    answer: HttpAnswer,
    deadline: number,
    resumed: AbortController,
    cancellation: Asking["signal"],
  ): Promise<never> {
    const { signal } = resumed;
    const cancel = () => resumed.abort();
    cancellation?.addEventListener("abort", cancel);
    const reopen = (timeoutMs: number) => this.#openStream(answer, timeoutMs, signal);
    try {
      await resume(answer, { deadline, signal, reopen });
    } catch (error) {
      // Whatever became of this request, the first one has reached the server.
      throw asUpstreamFault(error, { followsSent: true });
    } finally {
      cancellation?.removeEventListener("abort", cancel);
    }
    throw new UpstreamFault("broken", "Its answer broke off.", true);
  }

  #adoptSession({ method }: Request, { status, headers }: HttpAnswer): void {
    if (method !== "initialize" || status !== 200) return;
    this.sessionId ??= headers["mcp-session-id"]?.toString();
  }

  #replyInBody(request: Request, answer: HttpAnswer): Message {
    const { status } = answer;
    const body = answer.body();
    if (status === 401 || status === 403) {
      const kind = status === 401 ? "unauthorized" : "forbidden";
      throw new UpstreamFault(kind, `It turned the request away with HTTP ${status}.`);
    }
    // The protocol says 404, and many servers say 400.
    if (this.sessionId && (status === 404 || (status === 400 && /session/i.test(body)))) {
      throw new UpstreamFault("session_lost", "It no longer knows this connection.");
    }
    const reply = parseMessage(body);
    if (reply?.id === request.id && status < 500) return reply;
    if (status >= 300 && status < 400) {
      const remedy = "Give the address that it redirects to: often only a final slash differs.";
      throw new UpstreamFault(
        "broken",
        `It redirects, and Proctor follows no redirect. ${remedy}`,
        true,
      );
    }
    const what = status < 300 ? "no MCP reply" : `HTTP ${status}`;
    const mayHaveRun = status < 400 || status >= 500;
    throw new UpstreamFault("broken", `It answered with ${what}.`, mayHaveRun, status);
  }

  #hear(message: Message, asking?: Asking): void {
    if (announcesNewTools(message)) return this.onNewTools();
    const progress = progressIn(message);
    if (progress) return asking?.progress?.(progress);
    const isRequest = message.method !== undefined && message.id !== undefined;
    if (!isRequest || this.#replying >= MAX_REPLIES_AT_ONCE) return;
    this.#replying += 1;
    const done = () => (this.#replying -= 1);
    this.tell(replyTo(message)).then(done, done);
  }
}
