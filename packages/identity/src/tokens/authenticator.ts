import { notFound, Refusal, slug, type Clock, type Principal } from "@proctor/contract";
import type { Database } from "@proctor/db";
import { LRUCache } from "lru-cache";
import { Directory } from "./directory.ts";
import { orgVersions } from "./org-versions.ts";
import type { Claims, Tokens } from "./tokens.ts";

/** Where a request was sent. */
export interface Address {
  org: string;
  project?: string;
  isConnector: boolean;
  isByCookie?: boolean;
}

/** The token is no good here. When it is a real one, `principal` says whose, for the audit log. */
export class Unauthenticated extends Refusal {
  constructor(
    message: string,
    readonly principal?: Principal,
  ) {
    super("forbidden", message);
  }
}

/** A person named a project that does not exist, or that they are not in. */
export class NoSuchProject extends Refusal {
  constructor(
    key: string,
    readonly principal: Principal,
  ) {
    super("not_found", notFound("project", key, "See list_projects.").message);
  }
}

/** Part of the signature. Hashing a whole token for each look-up costs more than comparing it. */
const endOf = (token: string) => token.slice(-12);

export class Authenticator {
  readonly #verified = new LRUCache<string, { token: string; claims: Claims }>({ max: 20_000 });
  readonly #versions: ReturnType<typeof orgVersions>;
  readonly #directory: Directory;

  constructor(
    database: Database,
    private readonly tokens: Tokens,
    private readonly clock: Clock,
  ) {
    this.#versions = orgVersions(database);
    this.#directory = new Directory(database);
  }

  /** The org that a token names, if it was verified before. It may no longer be good. */
  orgOf(token: string): string | undefined {
    return this.#known(token)?.org;
  }

  async authenticate(token: string, address: Address): Promise<Principal> {
    const claims = this.#known(token) ?? (await this.#verify(token));
    const version = await this.#versions.ask(claims.org);
    const standing = version && (await this.#directory.standing(claims.org, version, claims.grant));
    if (!standing) throw new Unauthenticated("This token's grant no longer exists.");
    const { holder, own } = standing;
    const { grant } = own;

    const now = this.clock().getTime();
    if (holder.isRevoked) throw new Unauthenticated("This token was revoked. Get a new one.", own);
    if (now >= claims.exp * 1_000 || now >= grant.expiresAt.getTime()) {
      throw new Unauthenticated("This token has expired. Get a new one.", own);
    }
    const isAudience =
      claims.aud === this.tokens.audience(address.org, holder.projectKey ?? undefined) &&
      (holder.projectKey === null || (address.project ?? holder.projectKey) === holder.projectKey);
    if (!isAudience) throw new Unauthenticated(`This token is only for ${claims.aud}.`, own);
    if (grant.kind === "person" && address.isConnector) {
      const remedy = "Make an agent token with create_token.";
      throw new Unauthenticated(
        `A person's own token is refused at the connector URL. ${remedy}`,
        own,
      );
    }
    // Or a token's calls could pass for the console's, and a person token could renew itself by consent.
    if (address.isByCookie && !holder.isSignIn) throw new Unauthenticated("Sign in first.", own);
    if (holder.projectKey || address.project === undefined) return own;

    const principal =
      slug.safeParse(address.project).success &&
      (await this.#directory.principal(own.org, version, holder, address.project));
    if (!principal || !principal.projectRole) throw new NoSuchProject(address.project, own);
    return principal;
  }

  /** For a link that a grant was given earlier: who it stands for now, and whether it holds. */
  async linkHolder(link: { org: string; grant: string; project?: string }) {
    const version = await this.#versions.ask(link.org);
    const standing = version && (await this.#directory.standing(link.org, version, link.grant));
    if (!standing) return undefined;
    const { holder, own } = standing;
    const principal = await this.#directory.principal(own.org, version, holder, link.project);
    if (link.project !== undefined && !principal.project) return undefined;
    return { principal, isGranted: !holder.isRevoked && this.clock() < own.grant.expiresAt };
  }

  #known(token: string): Claims | undefined {
    const known = this.#verified.get(endOf(token));
    const isKnown = known?.token === token && this.tokens.publicKey(known.claims.keyId);
    return isKnown ? known.claims : undefined;
  }

  async #verify(token: string): Promise<Claims> {
    const claims = await this.tokens.read(token);
    if (!claims) throw new Unauthenticated("This is not a token from this Proctor server.");
    this.#verified.set(endOf(token), { token, claims });
    return claims;
  }
}
