import { randomBytes } from "node:crypto";
import { connectorUrl } from "@proctor/contract";
import { compactVerify, decodeProtectedHeader, SignJWT } from "jose";
import { z } from "zod";
import { ALGORITHM, type KeySet, type SigningKeys } from "./signing-keys.ts";

const TYPE = "at+jwt";
/** RFC 9068 wants a client in a token of this type. No OAuth client can have this id. */
const OWN_CLIENT = "proctor";

const claims = z.object({
  iss: z.string(),
  aud: z.string(),
  exp: z.number(),
  org: z.uuid(),
  grant: z.uuid(),
  /** Older tokens have one only if OAuth issued them. */
  client_id: z.string().optional(),
});

export type Claims = z.output<typeof claims> & { keyId?: string };

const idsOf = (keys: KeySet) => keys.map(({ id }) => id).join();

/** A token names its grant and its audience. What it may do is looked up, never read from it. */
export class Tokens {
  private constructor(
    readonly store: SigningKeys,
    /** The same array for as long as the keys are the same. */
    public keys: KeySet,
    readonly issuer: string,
  ) {}

  static async open(store: SigningKeys, issuer: string): Promise<Tokens> {
    return new Tokens(store, await store.load(), issuer);
  }

  async refresh(): Promise<void> {
    const keys = await this.store.load();
    if (idsOf(keys) !== idsOf(this.keys)) this.keys = keys;
  }

  /** Nothing, if the key is not ours or no longer counts. */
  publicKey(keyId: string | undefined) {
    return this.keys.find(({ id }) => id === keyId)?.publicKey;
  }

  /** A project's connector URL, or for a person the org's API address. */
  audience(orgKey: string, projectKey?: string): string {
    return projectKey
      ? connectorUrl(this.issuer, orgKey, projectKey)
      : `${this.issuer}/api/v1/${orgKey}`;
  }

  sign(
    grant: { id: string; orgId: string; personId: string; expiresAt: Date },
    audience: string,
    now: Date,
  ) {
    const [key] = this.keys;
    return new SignJWT({ org: grant.orgId, grant: grant.id, client_id: OWN_CLIENT })
      .setProtectedHeader({ alg: ALGORITHM, kid: key.id, typ: TYPE })
      .setIssuer(this.issuer)
      .setSubject(grant.personId)
      .setAudience(audience)
      .setJti(randomBytes(12).toString("base64url"))
      .setIssuedAt(now)
      .setExpirationTime(grant.expiresAt)
      .sign(key.privateKey);
  }

  /** Checks only that Proctor signed it, so that a use of an expired token can still be audited. */
  async read(token: string): Promise<Claims | undefined> {
    try {
      const { kid: keyId, typ } = decodeProtectedHeader(token);
      const key = this.publicKey(keyId);
      if (!key || typ !== TYPE) return undefined;
      const { payload } = await compactVerify(token, key, { algorithms: [ALGORITHM] });
      return { ...claims.parse(JSON.parse(Buffer.from(payload).toString())), keyId };
    } catch {
      return undefined;
    }
  }
}
