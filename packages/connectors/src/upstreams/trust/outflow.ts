import type { Proxied } from "@proctor/contract";
import type { Fields } from "../protocol/messages.ts";
import type { Terms } from "../review/terms.ts";
import type { Upstream } from "../upstream.ts";
import { isOnHosts, plainUrl } from "./hosts.ts";

const anySource = () => true;

/** What one tool's calls take in from untrusted sources, and when they send data out. */
export class Outflow {
  readonly #elsewhere: string;

  constructor(
    private readonly upstream: Upstream,
    private readonly sendsOut: Terms["sendsOut"],
    private readonly testHosts: string[],
  ) {
    this.#elsewhere = `${upstream.name} at `;
  }

  readonly sources: Proxied["sources"] = (input) => {
    const { name, untrusted } = this.upstream;
    const host = this.#otherHost(input as Fields);
    // A page on a host that nobody listed is untrusted, whatever the upstream itself is.
    return [...(untrusted ? [name] : []), ...(host ? [`${this.#elsewhere}${host}`] : [])];
  };

  readonly sendsOutAfter: Proxied["sendsOutAfter"] = (input) => {
    if (this.sendsOut === "after_other_sources") return (source) => source !== this.upstream.name;
    if (this.sendsOut === "on_other_hosts") return (source) => source.startsWith(this.#elsewhere);
    return this.sendsOut === true || this.#otherHost(input as Fields) ? anySource : undefined;
  };

  #otherHost(input: Fields): string | undefined {
    const address = typeof this.sendsOut === "object" ? input[this.sendsOut.visits] : undefined;
    if (address === undefined || address === "about:blank") return undefined;
    const url = plainUrl(address);
    if (isOnHosts(url, this.testHosts)) return undefined;
    return url?.host.slice(-100) ?? "an unknown host";
  }
}
