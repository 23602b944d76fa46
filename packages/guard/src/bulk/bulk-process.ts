import { Child } from "./child.ts";
import type { Lent } from "./task.ts";

/** An idle one holds about 50 MB, and a new one takes a third of a second to start. */
const IDLE_MS = 60_000;

/**
 * Runs tasks in a second process, so that neither their work, their garbage nor their crash reaches
 * the calls. It starts with the first task, and ends when it has had none for a while.
 */
export class BulkProcess {
  #child: Child | undefined;
  #underWay = 0;
  #idle: NodeJS.Timeout | undefined;

  /** `script` calls `performTasks`. */
  constructor(private readonly script: string) {}

  run(name: string, context: Lent, input: unknown): Promise<unknown> {
    if (!this.#child || this.#child.hasEnded) this.#child = new Child(this.script);
    clearTimeout(this.#idle);
    this.#underWay += 1;
    return this.#child.run(name, context, input, () => {
      if (--this.#underWay === 0) this.#idle = setTimeout(() => this.close(), IDLE_MS).unref();
    });
  }

  close(): void {
    clearTimeout(this.#idle);
    this.#child?.kill();
    this.#child = undefined;
  }
}
