import type { Database } from "@proctor/db";
import type { LocalServers } from "../connections/local-servers.ts";
import type { Upstream } from "../upstream.ts";
import { Account, hasLapsed } from "./account.ts";
import { openAddress } from "./address.ts";
import { openHeaders } from "./headers.ts";
import type { OauthServices } from "./oauth-client.ts";
import { ownSecrets } from "./own-secrets.ts";

/** What Proctor shows an upstream. The caller's own token is never part of it. */
export interface Credential {
  headers: Record<string, string>;
  /** What must not come back in a result. */
  secrets: string[];
  access?: string;
  isRenewable: boolean;
  expiresAt?: number;
}

/** Kept for as long as a project's snapshot, which a change of credentials replaces. */
export class Credentials {
  readonly #known = new WeakMap<Upstream, Map<string | undefined, Credential>>();

  constructor(
    private readonly database: Database,
    private readonly services: OauthServices,
    private readonly localServers: LocalServers,
  ) {}

  /** `rejected` is one that the server has just turned away. */
  async of(upstream: Upstream, personId?: string, rejected?: Credential): Promise<Credential> {
    const owner = upstream.sealedOauthClient === null ? undefined : personId;
    const known = this.#known.get(upstream) ?? new Map<string | undefined, Credential>();
    const cached = known.get(owner);
    if (cached && cached !== rejected && !hasLapsed(cached, this.services.clock())) return cached;

    const headers = await openHeaders(this.services.vault, upstream);
    const account = owner && new Account(this.database, this.services, upstream, owner);
    const { access, refresh, expiresAt } =
      (account && (await account.tokens(rejected?.access))) || {};
    if (access) headers.authorization = `Bearer ${access}`;
    const url = upstream.url ? await openAddress(this.services.vault, upstream) : undefined;
    const env = this.localServers.of(upstream)?.env;
    const secrets = ownSecrets(headers, url, env);
    const credential = { headers, secrets, access, expiresAt, isRenewable: Boolean(refresh) };
    this.#known.set(upstream, known.set(owner, credential));
    return credential;
  }
}
