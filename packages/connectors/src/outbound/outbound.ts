import type { Agent } from "undici";
import { endpointOf, hasPrivateLiteral } from "./addresses.ts";
import { openConnections } from "./connections.ts";
import { OutboundError, privateAddress } from "./errors.ts";
import { Exchange, type Limits, type Receiver, type ResponseHeaders } from "./exchange.ts";

const DEFAULT_TIMEOUT_MS = 15_000;
const DEFAULT_MAX_BYTES = 5 * 1024 * 1024;

interface OutboundRequest extends Partial<Limits> {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
}

export interface OutboundResponse {
  status: number;
  ok: boolean;
  headers: ResponseHeaders;
  body: Buffer;
}

/**
 * The only way out of the gateway over HTTP. It reaches public addresses and the private ones that
 * the operator named, follows no redirect, retries nothing, and caps each answer's time and size.
 */
export class Outbound {
  readonly #connections: Agent;

  constructor(private readonly allowed: ReadonlySet<string>) {
    this.#connections = openConnections(allowed);
  }

  /** Refuses what the URL's text alone rules out, with no lookup and no connection. */
  check(address: string | URL): URL {
    const url = typeof address === "string" ? URL.parse(address) : address;
    if (url?.protocol !== "http:" && url?.protocol !== "https:")
      throw new OutboundError("refused", "The address must be a whole http or https URL.");
    if (url.username || url.password)
      throw new OutboundError("refused", "The address must hold no user name or password.");
    const endpoint = endpointOf(url);
    if (!this.allowed.has(endpoint) && hasPrivateLiteral(url)) throw privateAddress(endpoint);
    return url;
  }

  /** As `check`, and plain HTTP only to where the operator vouches for the network. */
  checkConfidential(address: string | URL): void {
    const url = this.check(address);
    const endpoint = endpointOf(url);
    if (url.protocol === "https:" || this.allowed.has(endpoint)) return;
    const remedy = "Use https, or have the operator add it to PROCTOR_OUTBOUND_ALLOW.";
    throw new OutboundError("refused", `${endpoint} would be reached without TLS. ${remedy}`);
  }

  /** Hands the answer to `receiver` as it arrives, and resolves at its end. */
  stream(address: string | URL, request: OutboundRequest, receiver: Receiver): Promise<void> {
    return new Promise((resolve, reject) => {
      const url = this.check(address);
      const { method = "GET", body, signal } = request;
      const { timeoutMs = DEFAULT_TIMEOUT_MS, maxBytes = DEFAULT_MAX_BYTES } = request;
      const headers = { "user-agent": "proctor", ...request.headers };
      this.#connections.dispatch(
        { origin: url.origin, path: url.pathname + url.search, method, headers, body },
        new Exchange(endpointOf(url), { timeoutMs, maxBytes, signal }, receiver, resolve, reject),
      );
    });
  }

  /** Any status is an answer, a redirect included. */
  async request(address: string | URL, request: OutboundRequest = {}): Promise<OutboundResponse> {
    const chunks: Buffer[] = [];
    let head = { status: 0, headers: {} };
    await this.stream(address, request, {
      start: (status, headers) => (head = { status, headers }),
      data: (chunk) => chunks.push(chunk),
    });
    return { ...head, ok: head.status < 300, body: Buffer.concat(chunks) };
  }

  /** For libraries that take a `fetch`. The answer is read whole before it is returned. */
  readonly fetch = async (input: string | URL | Request, init?: RequestInit): Promise<Response> => {
    this.check(input instanceof Request ? input.url : input);
    const request = new Request(input, init);
    const answer = await this.request(request.url, {
      method: request.method,
      headers: Object.fromEntries(request.headers),
      body: request.body ? new Uint8Array(await request.arrayBuffer()) : undefined,
      signal: request.signal,
    });
    const headers = Object.entries(answer.headers).flatMap(([name, values = []]) =>
      [values].flat().map((value): [string, string] => [name, value]),
    );
    const body = answer.body.length > 0 ? new Uint8Array(answer.body) : null;
    const response = new Response(body, { status: answer.status, headers });
    return Object.defineProperty(response, "url", { value: request.url });
  };

  close(): Promise<void> {
    return this.#connections.destroy();
  }
}
