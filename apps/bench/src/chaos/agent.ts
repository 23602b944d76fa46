import { setTimeout as pause } from "node:timers/promises";
import type { Actor, Era } from "@proctor/testkit";
import { until } from "./waiting.ts";

const THINK_MS = 20;

type Client = Awaited<ReturnType<Actor["mcp"]>>;

/** What the agents saw, to hold against what the database has. */
export class Sightings {
  /** Every write carries a mark of its own, as its title or its notes. */
  readonly acknowledged = new Set<string>();
  readonly problems = new Set<string>();
  reads = 0;
  resent = 0;
  replayed = 0;
  marks = 0;
}

/** "lost" when no gateway answered, and the message itself for what should never happen. */
function outcomeOfError(error: unknown): string {
  const { code, status = code, message } = error as Error & { code?: unknown; status?: unknown };
  if (status === 401 || /\b401\b|Unauthorized/.test(message)) return "unauthenticated";
  // All agents share an address, and past its limit a token that failed gets this instead of 401.
  if (message.includes("failed sign-ins a minute")) return "unauthenticated";
  if (status === 503) return "unavailable";
  return status === 502 || message === "fetch failed" || message === "terminated"
    ? "lost"
    : message;
}

/** One SDK client, which connects once and sends a call again until it has a verdict. */
export class Agent {
  private constructor(
    private readonly client: Client,
    private readonly seen: Sightings,
  ) {}

  static async connect(actor: Actor, era: Era, seen: Sightings): Promise<Agent> {
    return new Agent(await actor.mcp(era), seen);
  }

  async read(): Promise<string> {
    const outcome = await this.#insist("get_case", { key: "TC-1" });
    if (outcome === "ok") this.seen.reads += 1;
    return outcome;
  }

  draft(): Promise<string> {
    return this.#write("draft_case", (mark) => ({
      suite: "Checkout",
      title: mark,
      steps: [{ action: `Enter "${mark}" as the note`, expected: `The cart shows "${mark}"` }],
    }));
  }

  report(caseKey: string): Promise<string> {
    return this.#write("report_result", (mark) => ({
      run: "R-1",
      case: caseKey,
      steps: [{ step: 1, status: "passed" }],
      notes: mark,
    }));
  }

  close(): Promise<void> {
    return this.client.client.close();
  }

  async #write(tool: string, inputWith: (mark: string) => Record<string, unknown>) {
    const mark = `Quantity ${++this.seen.marks} is accepted`;
    const outcome = await this.#insist(tool, inputWith(mark));
    if (outcome === "ok") this.seen.acknowledged.add(mark);
    return outcome;
  }

  async #insist(tool: string, input: Record<string, unknown>): Promise<string> {
    let outcome = "";
    await pause(THINK_MS);
    await until(`${tool} was answered`, async () => {
      if (outcome) this.seen.resent += 1;
      outcome = await this.#send(tool, input).catch(outcomeOfError);
      return outcome !== "unavailable" && outcome !== "lost";
    });
    return outcome;
  }

  async #send(tool: string, input: Record<string, unknown>): Promise<string> {
    const { isError, content, structuredContent } = await this.client.send(tool, input);
    if (structuredContent?.replayed) this.seen.replayed += 1;
    if (!isError) return "ok";
    const text = content[0]?.text ?? "";
    // A bug is answered as `unavailable` too, and must not pass for an outage.
    if (text.includes("Proctor failed")) this.seen.problems.add(`${tool}: ${text}`);
    return /^(unavailable|budget_exhausted):/.exec(text)?.[1] ?? text;
  }
}
