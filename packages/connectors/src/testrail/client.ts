import { setTimeout as pause } from "node:timers/promises";
import { z } from "zod";
import { OutboundError } from "../outbound/errors.ts";
import type { Outbound, OutboundResponse } from "../outbound/outbound.ts";
import { retryAfterMs } from "../outbound/retry-after.ts";
import { TestRailError } from "./errors.ts";

export const PAGE_SIZE = 250;
const TIMEOUT_MS = 60_000;
const MAX_ANSWER_BYTES = 64 * 1024 * 1024;
const PAUSES_MS = [50, 200, 800, 3_200];
/** A longer wait is left to the caller, who can come back later. */
const LONGEST_WAIT_MS = 60_000;

type Filters = Record<string, number | undefined>;

interface Account {
  url: string;
  account: string;
  apiKey: string;
}

interface Hooks {
  signal: AbortSignal;
  beforeRequest?(): Promise<void>;
}

/** Postgres stores neither NUL nor half a surrogate pair. */
const storable = (_: string, value: unknown) =>
  typeof value === "string" ? value.replaceAll("\0", "").toWellFormed() : value;

function jsonOf({ body }: OutboundResponse): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(body), storable);
  } catch {
    return undefined;
  }
}

const complaint = z.object({ error: z.string() });
const envelope = z.looseObject({ _links: z.object({ next: z.string().nullish() }).optional() });

/** TestRail's API v2. Reads are tried again; a write only when it is certain not to have landed. */
export class TestRailClient {
  #serverTime: number | undefined;

  constructor(
    private readonly outbound: Outbound,
    private readonly account: Account,
    private readonly hooks: Hooks,
  ) {}

  /** By TestRail's own clock, in seconds, as of its last answer. */
  get serverTime(): number | undefined {
    return this.#serverTime;
  }

  async get<T>(path: string, shape: z.ZodType<T>): Promise<T> {
    return this.#read(path, shape, jsonOf(await this.#send(path)));
  }

  async post<T>(path: string, body: object, shape: z.ZodType<T>): Promise<T> {
    return this.#read(path, shape, jsonOf(await this.#send(path, JSON.stringify(body))));
  }

  async download(path: string): Promise<Buffer> {
    return (await this.#send(path)).body;
  }

  /** `next` says only that there is more: credentials never follow an address from an answer. */
  async *pages<T extends { id: unknown }>(
    path: string,
    shape: z.ZodType<T>,
    filters: Filters = {},
  ) {
    let offset = filters.offset ?? 0;
    let previousFirst: unknown;
    for (;;) {
      const given = Object.entries<number | undefined>({ ...filters, offset: offset || undefined });
      const query = given.map(([name, value]) => (value === undefined ? "" : `&${name}=${value}`));
      const answer = await this.get(
        path + query.join(""),
        z.union([z.array(z.unknown()), envelope]),
      );
      const isBare = Array.isArray(answer);
      const listed = isBare ? answer : Object.values(answer).find(Array.isArray);
      const items = this.#read(path, z.array(shape), listed);
      // An old server cuts some lists at a page without saying so, and ignores `offset` on others.
      const ignoresOffset = items[0]?.id === previousFirst && (isBare || answer.offset !== offset);
      if (items.length === 0 || ignoresOffset) return;
      previousFirst = items[0]?.id;
      offset += items.length;
      yield { items, offset };
      const links = isBare ? undefined : answer._links;
      if (links ? !links.next : items.length !== PAGE_SIZE) return;
    }
  }

  async list<T extends { id: unknown }>(path: string, shape: z.ZodType<T>, filters?: Filters) {
    // An entry that is added meanwhile pushes another onto two pages.
    const byId = new Map<unknown, T>();
    for await (const { items } of this.pages(path, shape, filters)) {
      for (const item of items) byId.set(item.id, item);
    }
    return [...byId.values()];
  }

  #read<T>(path: string, shape: z.ZodType<T>, answer: unknown): T {
    const { data, error } = shape.safeParse(answer);
    if (!error) return data;
    const place = error.issues[0]?.path.join(".") || "its top";
    const problem = `The answer to ${path} is not what TestRail's API gives, at ${place}.`;
    throw new TestRailError("unknown", `${problem} Check the address.`);
  }

  async #send(path: string, body?: string): Promise<OutboundResponse> {
    for (let tries = 0; ; tries++) {
      try {
        return await this.#sendOnce(path, body);
      } catch (error) {
        if (!(error instanceof TestRailError)) throw error;
        const isSafe = error.fault === "busy" || (error.fault === "unknown" && body === undefined);
        const backoffMs = PAUSES_MS[tries];
        if (!isSafe || backoffMs === undefined) throw error;
        const waitMs = error.retryAfterMs ?? backoffMs;
        if (waitMs > LONGEST_WAIT_MS) throw error;
        await pause(waitMs, undefined, { signal: this.hooks.signal });
      }
    }
  }

  async #sendOnce(path: string, body?: string): Promise<OutboundResponse> {
    const { url, account, apiKey } = this.account;
    await this.hooks.beforeRequest?.();
    const answer = await this.outbound
      .request(`${url}/index.php?/api/v2/${path}`, {
        method: body === undefined ? "GET" : "POST",
        headers: {
          authorization: `Basic ${Buffer.from(`${account}:${apiKey}`).toString("base64")}`,
          "content-type": "application/json",
        },
        body,
        timeoutMs: TIMEOUT_MS,
        maxBytes: MAX_ANSWER_BYTES,
        signal: this.hooks.signal,
      })
      .catch((error: unknown) => {
        if (!(error instanceof OutboundError) || error.fault === "refused") throw error;
        throw new TestRailError(error.wasSent ? "unknown" : "busy", error.message);
      });
    this.#serverTime = Date.parse(String(answer.headers.date)) / 1_000 || undefined;
    if (!answer.ok) throw this.#failure(path, answer);
    return answer;
  }

  #failure(path: string, answer: OutboundResponse): TestRailError {
    const { status } = answer;
    const said = complaint.safeParse(jsonOf(answer)).data?.error ?? "";
    const reason = said.replaceAll(this.account.apiKey, "…").slice(0, 300).toWellFormed();
    const message = `TestRail answered ${path} with ${status}. ${reason}`.trim();
    if (status === 401) {
      return new TestRailError(
        "unauthorised",
        "TestRail does not accept this account and API key.",
      );
    }
    if (status === 429) return new TestRailError("busy", message, retryAfterMs(answer) ?? 60_000);
    if (status === 409) return new TestRailError("busy", message, retryAfterMs(answer) ?? 300_000);
    if (status >= 400 && status < 500 && status !== 408)
      return new TestRailError("rejected", message);
    return new TestRailError("unknown", message, retryAfterMs(answer));
  }
}
