import { setTimeout as pause } from "node:timers/promises";
import { Refusal } from "@proctor/contract";
import type { Database } from "@proctor/db";
import { upstreamAccounts as accounts } from "@proctor/db/upstreams";
import { and, eq, isNull, lte, or, type SQL } from "drizzle-orm";
import { UpstreamFault } from "../protocol/faults.ts";
import { pageOf, tenantOf, type Upstream } from "../upstream.ts";
import {
  oauthLibrary,
  openOauthClient,
  tokenCredentials,
  tokensFrom,
  type OauthServices,
  type Tokens,
} from "./oauth-client.ts";

const REFRESH_LEASE_MS = 20_000;
const EXPIRY_MARGIN_MS = 10_000;
const POLL_MS = 100;

export const accountOf = (upstream: Upstream, personId: string) =>
  and(eq(accounts.upstreamId, upstream.id), eq(accounts.personId, personId));

export const accountPurpose = (upstream: Upstream, personId: string) =>
  `upstream account ${upstream.id} ${personId}`;

export const hasLapsed = ({ expiresAt = Infinity }: Pick<Tokens, "expiresAt">, now: Date) =>
  expiresAt - EXPIRY_MARGIN_MS <= now.getTime();

/** One person's OAuth grant at one upstream. */
export class Account {
  constructor(
    private readonly database: Database,
    private readonly services: OauthServices,
    private readonly upstream: Upstream,
    private readonly personId: string,
  ) {}

  /** Tokens that should work. `rejected` is an access token that the server has just turned away. */
  async tokens(rejected?: string): Promise<Tokens> {
    const { clock, vault } = this.services;
    for (;;) {
      const [row] = await this.database
        .reader(tenantOf(this.upstream))
        .select()
        .from(accounts)
        .where(accountOf(this.upstream, this.personId));
      if (!row?.sealedTokens) throw this.#notConnected();
      const tokens = JSON.parse(await vault.open(this.#purpose, row.sealedTokens)) as Tokens;
      if (tokens.access !== rejected && !hasLapsed(tokens, clock())) return tokens;
      if (!tokens.refresh) throw this.#notConnected("this person's grant is no longer accepted");
      const isUnchanged = eq(accounts.sealedTokens, row.sealedTokens);
      const isFree = or(isNull(accounts.refreshingUntil), lte(accounts.refreshingUntil, clock()));
      const refreshingUntil = new Date(clock().getTime() + REFRESH_LEASE_MS);
      if (await this.#update({ refreshingUntil }, and(isUnchanged, isFree))) {
        return this.#refresh(tokens.refresh, isUnchanged);
      }
      await pause(POLL_MS);
    }
  }

  async #refresh(refreshToken: string, isUnchanged: SQL): Promise<Tokens> {
    const { clock, outbound, vault } = this.services;
    const { refreshAuthorization, OAuthError } = await oauthLibrary();
    const { issuer, ...client } = await openOauthClient(this.services, this.upstream);
    const { metadata, resource } = client;
    const request = {
      metadata,
      clientInformation: await tokenCredentials(client),
      resource,
      refreshToken,
      fetchFn: outbound.fetch,
    };
    const answer = await refreshAuthorization(issuer, request).catch(async (error: unknown) => {
      const isRevoked = error instanceof OAuthError && error.code === "invalid_grant";
      const change = { refreshingUntil: null, ...(isRevoked && { sealedTokens: null }) };
      await this.#update(change, isUnchanged);
      if (isRevoked) throw this.#notConnected();
      throw new UpstreamFault("unreachable", "Its authorization server did not renew the grant.");
    });
    const tokens = tokensFrom(answer, clock());
    const sealedTokens = await vault.seal(this.#purpose, JSON.stringify(tokens));
    await this.#update({ sealedTokens, refreshingUntil: null }, isUnchanged);
    return tokens;
  }

  async #update(change: Partial<typeof accounts.$inferInsert>, condition: SQL | undefined) {
    const updated = await this.database.transaction(tenantOf(this.upstream), (db) =>
      db
        .update(accounts)
        .set(change)
        .where(and(accountOf(this.upstream, this.personId), condition))
        .returning({ personId: accounts.personId }),
    );
    return updated.length > 0;
  }

  get #purpose(): string {
    return accountPurpose(this.upstream, this.personId);
  }

  #notConnected(problem = "this person has none connected"): Refusal {
    const url = `${this.services.publicUrl}${pageOf(this.upstream)}`;
    return new Refusal(
      "forbidden",
      `${this.upstream.name} works with each person's own account, and ${problem}. Ask them to connect it at ${url}`,
    );
  }
}
