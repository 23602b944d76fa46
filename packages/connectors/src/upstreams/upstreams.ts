import { notFound, type Caller } from "@proctor/contract";
import type { Database } from "@proctor/db";
import { upstreams } from "@proctor/db/upstreams";
import { eq } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import type { ApprovedTool } from "./calls/proxied-tool.ts";
import { changedTool } from "./calls/withheld.ts";
import type { Connection } from "./connections/connection.ts";
import { Connections } from "./connections/connections.ts";
import { Dialler, type Link } from "./connections/dialler.ts";
import { LocalHost } from "./connections/local-host.ts";
import type { LocalServers } from "./connections/local-servers.ts";
import type { Relay } from "./connections/relay.ts";
import { sealPlainAddresses } from "./credentials/address.ts";
import { Credentials, type Credential } from "./credentials/credentials.ts";
import type { OauthServices } from "./credentials/oauth-client.ts";
import { isTurnedAway, UpstreamFault } from "./protocol/faults.ts";
import type { Listing } from "./protocol/list-tools.ts";
import type { Asking } from "./protocol/messages.ts";
import type { Peer } from "./protocol/peer.ts";
import { recordListing } from "./review/record-listing.ts";
import { exposedName, getUpstream, tenantOf, type Upstream } from "./upstream.ts";

/** So that an upstream that hangs cannot fill the process with waiting calls. */
const MAX_CALLS_AT_ONCE = 200;
const MAX_GREETING_MS = 30_000;
const ANNOUNCEMENT_DELAY_MS = 200;

const greeting = (upstream: Upstream, { headers }: Credential): Asking => ({
  timeoutMs: Math.min(upstream.timeoutSeconds * 1_000, MAX_GREETING_MS),
  headers,
});

function assertPinned({ upstream, definition, fingerprint }: ApprovedTool, { tools }: Listing) {
  const offered = tools.get(definition.name)?.fingerprint;
  if (offered === fingerprint) return;
  const name = exposedName(upstream, definition.name);
  throw offered ? changedTool(name) : notFound("tool", name, "Its server no longer offers it.");
}

/** The gateway's dealings with upstream servers: connecting, checking pins, and noting health. */
export class Upstreams {
  readonly #host: LocalHost;
  readonly #dialler: Dialler;
  readonly #connections: Connections;
  readonly #credentials: Credentials;
  readonly #callsUnderWay = new Map<string, number>();
  readonly #announced = new Map<string, NodeJS.Timeout>();
  readonly #problems = new LRUCache<string, { problem: string | null }>({ max: 10_000 });

  constructor(
    private readonly database: Database,
    private readonly services: OauthServices,
    relay: Relay,
    private readonly localServers: LocalServers,
  ) {
    this.#host = new LocalHost(relay);
    this.#dialler = new Dialler(services, this.#host, localServers);
    this.#credentials = new Credentials(database, services, localServers);
    this.#connections = new Connections(
      database,
      this.#dialler,
      services.clock,
      (upstream, caller) => this.#checkSoon(upstream, caller),
    );
  }

  async start(): Promise<void> {
    await sealPlainAddresses(this.database.system, this.services.vault);
    await this.#host.listen();
  }

  localNames(place: { org: string; project: string }): string[] {
    return [...this.localServers.openTo(place).keys()];
  }

  async survey(upstream: Upstream, personId?: string): Promise<Listing> {
    const credential = await this.#credentials.of(upstream, personId);
    return this.#dialler.survey(upstream, greeting(upstream, credential));
  }

  /** Records what the upstream lists now, or else why it does not. */
  async check(upstream: Upstream, personId?: string): Promise<void> {
    let problem: string | null = null;
    try {
      // What one person's account cannot see, another's may.
      const isShared = upstream.sealedOauthClient === null;
      const listing = await this.survey(upstream, personId);
      // It may still be starting. Were its tools hidden, no call could find them back.
      const isEmpty = listing.tools.size + listing.skipped.length === 0;
      await this.#record(upstream, listing, isShared && !isEmpty);
      if (isShared && isEmpty) problem = "It lists no tools.";
    } catch (error) {
      if (!(error instanceof UpstreamFault)) throw error;
      problem = error.message;
    }
    await this.#storeHealth(upstream, problem);
  }

  /**
   * Does `work` on the caller's own connection, if the tool is still what was approved. With
   * `mayRepeat`, a request that the server turned away unread is sent once more when mended.
   */
  async use<T>(
    tool: ApprovedTool,
    caller: Caller,
    options: { mayRepeat: boolean; listsAnew?: boolean },
    work: (line: { peer: Peer; credential: Credential }) => Promise<T>,
  ): Promise<T> {
    const { upstream } = tool;
    const leave = this.#enter(upstream);
    let rejected: Credential | undefined;
    try {
      for (let isLastTry = !options.mayRepeat; ; isLastTry = true) {
        const credential = await this.#credentials.of(upstream, caller.person.id, rejected);
        const asking = greeting(upstream, credential);
        let connection: Connection | undefined;
        let hasListed = false;
        try {
          connection = await this.#connections.get(upstream, caller, asking);
          if (options.listsAnew) connection.forgetListing();
          assertPinned(tool, await this.#listing(tool, connection, asking));
          hasListed = true;
          const value = await work({ peer: connection.line.peer, credential });
          this.#noteHealth(upstream, null);
          return value;
        } catch (error) {
          if (!(error instanceof UpstreamFault) || error.kind === "cancelled") throw error;
          const isLost =
            connection && !hasListed && isTurnedAway(error)
              ? await this.#dialler.endIfDisowned(upstream, connection.line, asking)
              : error.kind === "session_lost";
          // With no session to lose, greeting again costs little and finds a changed server.
          if (connection && (isLost || !connection.line.link)) {
            await this.#connections.drop(upstream, caller, connection);
          }
          const isPersonal =
            credential.access && ["unauthorized", "forbidden"].includes(error.kind);
          if (isPersonal && (error.kind === "unauthorized" || credential.isRenewable)) {
            rejected = credential;
          }
          if (!isLastTry && (isLost || rejected)) continue;
          if (!isPersonal) this.#noteHealth(upstream, error.message);
          throw error;
        }
      }
    } finally {
      leave();
    }
  }

  takeLostState(upstream: Upstream, caller: Caller): boolean {
    return this.#connections.takeLostState(upstream, caller);
  }

  /** Ends a session at the upstream, as far as it can still be reached. */
  async end(upstream: Upstream, link: Link & { personId: string }): Promise<void> {
    const credential = await this.#credentials.of(upstream, link.personId).catch(() => undefined);
    await this.#dialler.end(upstream, link, credential?.headers);
  }

  /** Sessions over HTTP stay open for the other processes, and for this one's next start. */
  async close(): Promise<void> {
    for (const timer of this.#announced.values()) clearTimeout(timer);
    this.#connections.releaseAll();
    await Promise.all(this.#host.addresses().map((address) => this.#host.stop(address)));
  }

  #enter({ id }: Upstream): () => void {
    const underWay = this.#callsUnderWay;
    if ((underWay.get(id) ?? 0) >= MAX_CALLS_AT_ONCE) {
      throw new UpstreamFault(
        "unreachable",
        `${MAX_CALLS_AT_ONCE} calls are waiting for it already.`,
      );
    }
    underWay.set(id, (underWay.get(id) ?? 0) + 1);
    return () => {
      const left = (underWay.get(id) ?? 1) - 1;
      if (left > 0) underWay.set(id, left);
      else underWay.delete(id);
    };
  }

  #listing({ upstream, recorded }: ApprovedTool, connection: Connection, asking: Asking) {
    return connection.listing(asking, async (listing) => {
      const hasNews = [...listing.tools].some(
        ([name, { fingerprint }]) => recorded.get(name) !== fingerprint,
      );
      if (hasNews) await this.#record(upstream, listing, false);
    });
  }

  #record(upstream: Upstream, listing: Listing, isComplete: boolean): Promise<void> {
    return this.database.transaction(tenantOf(upstream), (db) =>
      recordListing(db, upstream, listing, { now: this.services.clock(), isComplete }),
    );
  }

  /** One check at a time, however often the server announces a change. A later call makes up for a failure. */
  #checkSoon(upstream: Upstream, { person }: Caller): void {
    if (this.#announced.has(upstream.id)) return;
    const done = () => this.#announced.delete(upstream.id);
    // The connection that heard it may be older than the upstream's headers.
    const check = () =>
      void getUpstream(this.database.reader(tenantOf(upstream)), upstream.name)
        .then((current) =>
          current.id === upstream.id ? this.check(current, person.id) : undefined,
        )
        .then(done, done);
    this.#announced.set(upstream.id, setTimeout(check, ANNOUNCEMENT_DELAY_MS));
  }

  /** Stores only a change, and off the call's path. */
  #noteHealth(upstream: Upstream, problem: string | null): void {
    if ((this.#problems.get(upstream.id) ?? upstream).problem === problem) return;
    this.#storeHealth(upstream, problem).catch(() => this.#problems.delete(upstream.id));
  }

  async #storeHealth(upstream: Upstream, problem: string | null): Promise<void> {
    this.#problems.set(upstream.id, { problem });
    const health = { problem, checkedAt: this.services.clock() };
    await this.database.transaction(tenantOf(upstream), (db) =>
      db.update(upstreams).set(health).where(eq(upstreams.id, upstream.id)),
    );
  }
}
