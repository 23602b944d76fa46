import type { Services } from "@proctor/contract";
import { openAddress } from "../credentials/address.ts";
import { presetOf } from "../presets/presets.ts";
import { isTurnedAway, UpstreamFault } from "../protocol/faults.ts";
import { HttpChannel } from "../protocol/http-channel.ts";
import { listTools, type Listing } from "../protocol/list-tools.ts";
import type { Asking } from "../protocol/messages.ts";
import { greet, peerOn, type Peer } from "../protocol/peer.ts";
import type { Upstream } from "../upstream.ts";
import type { LocalHost } from "./local-host.ts";
import type { LocalServers } from "./local-servers.ts";

/** All that another process needs in order to speak in the same session. */
export interface Link {
  address: string;
  version: string;
}

export interface Line {
  peer: Peer;
  /** A server that keeps no state has none. */
  link?: Link;
  /** Starts to hear what the server says unasked. */
  listen?(headers: Asking["headers"]): Promise<void>;
  /** Lets go in this process, and leaves the session to the others. */
  release?(): void;
}

/** Opens, joins and ends sessions, over HTTP or with a local command. */
export class Dialler {
  constructor(
    private readonly services: Pick<Services, "outbound" | "vault">,
    private readonly host: LocalHost,
    private readonly localServers: LocalServers,
  ) {}

  async open(upstream: Upstream, asking: Asking, onNewTools?: () => void): Promise<Line> {
    if (upstream.url === null) {
      const link = await this.host.start(this.#command(upstream), asking, onNewTools);
      return this.join(upstream, link);
    }
    const channel = await this.#channel(upstream, onNewTools);
    await greet(channel, asking, "2026");
    return lineOn(channel, upstream);
  }

  async join(upstream: Upstream, link: Link, onNewTools?: () => void): Promise<Line> {
    if (upstream.url === null) return { peer: this.host.peerAt(link.address), link };
    return lineOn(await this.#resume(upstream, link, onNewTools), upstream);
  }

  async end(upstream: Upstream, link: Link, headers: Asking["headers"]): Promise<void> {
    if (upstream.url === null) return this.host.stop(link.address);
    return (await this.#resume(upstream, link)).endSession(headers);
  }

  /** Lists the tools on a connection of its own. */
  async survey(upstream: Upstream, asking: Asking): Promise<Listing> {
    const { peer, link } = await this.open(upstream, asking);
    try {
      return await listTools(peer, asking);
    } finally {
      if (link) await this.end(upstream, link, asking.headers);
    }
  }

  /**
   * Ends a session that the server turns away while it serves a new one, and says whether it did.
   * Servers answer a session that they have forgotten with all kinds of errors, not only 404.
   */
  async endIfDisowned(upstream: Upstream, { peer, link }: Line, asking: Asking): Promise<boolean> {
    const faultOf = (listing: Promise<Listing>) =>
      listing.then(
        () => {},
        (error: unknown) => error,
      );
    if (!link || upstream.url === null || (await faultOf(this.survey(upstream, asking))))
      return false;
    if (!isTurnedAway(await faultOf(listTools(peer, asking)))) return false;
    await this.end(upstream, link, asking.headers);
    return true;
  }

  async #channel(upstream: Upstream, onNewTools?: () => void): Promise<HttpChannel> {
    const { outbound, vault } = this.services;
    return new HttpChannel(outbound, await openAddress(vault, upstream), onNewTools);
  }

  async #resume(upstream: Upstream, { address, version }: Link, onNewTools?: () => void) {
    const channel = await this.#channel(upstream, onNewTools);
    return Object.assign(channel, { sessionId: address, version });
  }

  #command(upstream: Upstream) {
    const server = this.localServers.of(upstream);
    if (server) return server;
    throw new UpstreamFault("not_allowed", "The operator's file does not give it to this project.");
  }
}

function lineOn(channel: HttpChannel, upstream: Upstream): Line {
  const { sessionId: address, version = "" } = channel;
  if (!address) return { peer: peerOn(channel) };
  const mayListen = !presetOf(upstream)?.endsSessionWithStream;
  return {
    peer: peerOn(channel),
    link: { address, version },
    listen: mayListen ? (headers) => channel.listen(headers) : undefined,
    release: () => channel.stopListening(),
  };
}
