/** What work needs of an `AbortSignal` in order to stop. A `Cancellation` is one too. */
export interface StopSignal {
  readonly aborted: boolean;
  addEventListener(type: "abort", listener: () => void): void;
  removeEventListener(type: "abort", listener: () => void): void;
}

/** Every call has one. On Node 20 an `AbortController` would cost a tenth of the whole call. */
export class Cancellation implements StopSignal {
  aborted = false;
  #listeners: (() => void)[] = [];
  #signal: AbortSignal | undefined;

  abort(): void {
    if (this.aborted) return;
    this.aborted = true;
    for (const listener of this.#listeners) listener();
  }

  addEventListener(_type: "abort", listener: () => void): void {
    this.#listeners.push(listener);
  }

  removeEventListener(_type: "abort", listener: () => void): void {
    this.#listeners = this.#listeners.filter((other) => other !== listener);
  }

  /** For libraries that take nothing else. */
  get signal(): AbortSignal {
    if (this.#signal) return this.#signal;
    const controller = new AbortController();
    if (this.aborted) controller.abort();
    else this.addEventListener("abort", () => controller.abort());
    return (this.#signal = controller.signal);
  }
}
