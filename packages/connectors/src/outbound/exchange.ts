import type { StopSignal } from "@proctor/contract";
import type { Dispatcher } from "undici";
import { OutboundError, type OutboundFault } from "./errors.ts";

export type ResponseHeaders = Record<string, string | string[] | undefined>;

/** Takes an answer as it arrives. What it throws ends the request and reaches the caller. */
export interface Receiver {
  start(status: number, headers: ResponseHeaders): void;
  data(chunk: Buffer): void;
}

export interface Limits {
  timeoutMs: number;
  maxBytes: number;
  signal?: StopSignal;
}

/** One request, from its dispatch to the end of its answer or of its limits. */
export class Exchange implements Dispatcher.DispatchHandler {
  #controller: Dispatcher.DispatchController | undefined;
  #failure: Error | undefined;
  #bytes = 0;
  readonly #deadline: NodeJS.Timeout;
  readonly #onAbort = () => this.#fail("cancelled", "was cancelled");

  constructor(
    private readonly endpoint: string,
    private readonly limits: Limits,
    private readonly receiver: Receiver,
    private readonly resolve: () => void,
    private readonly reject: (error: unknown) => void,
  ) {
    const { timeoutMs, signal } = limits;
    this.#deadline = setTimeout(
      () => this.#fail("timeout", `got no complete answer in ${timeoutMs / 1000} s`),
      timeoutMs,
    );
    if (signal?.aborted) this.#onAbort();
    else signal?.addEventListener("abort", this.#onAbort);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    if (this.#failure) controller.abort(this.#failure);
    else this.#controller = controller;
  }

  onResponseStart(_: unknown, status: number, headers: ResponseHeaders): void {
    if (status >= 200) this.#deliver(() => this.receiver.start(status, headers));
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    const { maxBytes } = this.limits;
    this.#bytes += chunk.length;
    if (this.#bytes > maxBytes) this.#fail("too_large", `got an answer of over ${maxBytes} bytes`);
    else this.#deliver(() => this.receiver.data(chunk));
  }

  onResponseEnd(): void {
    this.#release();
    this.resolve();
  }

  onResponseError(_: unknown, error: NodeJS.ErrnoException): void {
    const why = error.code ?? error.name;
    if (error instanceof OutboundError) this.#end(error);
    else if (this.#controller) this.#fail("broken", `lost its connection (${why})`, error);
    else this.#fail("unreachable", `could not connect (${why})`, error);
  }

  #deliver(receive: () => void): void {
    try {
      receive();
    } catch (error) {
      this.#end(error as Error);
    }
  }

  #fail(fault: OutboundFault, what: string, cause?: unknown): void {
    const message = `The request to ${this.endpoint} ${what}.`;
    this.#end(new OutboundError(fault, message, this.#controller !== undefined, cause));
  }

  #end(failure: Error): void {
    if (this.#failure) return;
    this.#failure = failure;
    this.#release();
    this.reject(failure);
    this.#controller?.abort(failure);
  }

  #release(): void {
    clearTimeout(this.#deadline);
    this.limits.signal?.removeEventListener("abort", this.#onAbort);
  }
}
