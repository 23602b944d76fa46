import type { Clock, Db } from "@proctor/contract";
import type { Database } from "@proctor/db";
import { signingKeys } from "@proctor/db/identity";
import type { Vault } from "@proctor/guard";
import { desc, sql } from "drizzle-orm";
import { calculateJwkThumbprint, exportJWK, generateKeyPair, type JWK } from "jose";
import { auditOperator } from "../orgs/operator-events.ts";
import { DAY_MS, MAX_GRANT_DAYS } from "./grants.ts";

export const ALGORITHM = "ES256";

/** How often a process looks for a change of keys. */
export const KEY_REFRESH_MS = 15_000;
/** A new key only verifies at first, so that every process knows it before any signs with it. */
const SIGNS_AFTER_MS = 8 * KEY_REFRESH_MS;
/** By then, every token that a replaced key signed has expired. */
const VERIFIES_FOR_MS = (MAX_GRANT_DAYS + 1) * DAY_MS;

interface SigningKey {
  id: string;
  publicKey: JWK;
  privateKey: JWK;
}

/** The first signs, and all verify. */
export type KeySet = [SigningKey, ...SigningKey[]];

const sealedAs = (id: string) => `signing key ${id}`;

export class SigningKeys {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly clock: Clock,
  ) {}

  /** The first process to ask makes a key. */
  async load(): Promise<KeySet> {
    const keys = await this.#read();
    if (keys) return keys;
    await this.#change(async (db) => {
      if ((await db.$count(signingKeys)) === 0) await this.#add(db);
    });
    return this.load();
  }

  /** With `revokeOld`, every token that exists ends, and the new key signs at once. */
  rotate({ revokeOld = false }): Promise<{ key: string; signsFrom: Date }> {
    return this.#change(async (db) => {
      if (revokeOld) await db.delete(signingKeys);
      const key = await this.#add(db);
      const act = { tool: "rotate_signing_key", details: { revokeOld } };
      await auditOperator(db, act, this.clock());
      const waitMs = revokeOld ? 0 : SIGNS_AFTER_MS;
      return { key, signsFrom: new Date(this.clock().getTime() + waitMs) };
    });
  }

  #change<T>(work: (db: Db) => Promise<T>): Promise<T> {
    return this.database.systemTransaction(async (db) => {
      await db.execute(sql`select pg_advisory_xact_lock(hashtext('proctor.signing-keys'))`);
      return work(db);
    });
  }

  async #read(): Promise<KeySet | undefined> {
    const newestFirst = await this.database.system
      .select()
      .from(signingKeys)
      .orderBy(desc(signingKeys.createdAt));
    const ageOf = (row: { createdAt: Date }) => this.clock().getTime() - row.createdAt.getTime();
    const lastNeeded = newestFirst.findIndex((row) => ageOf(row) >= VERIFIES_FOR_MS);
    const rows = lastNeeded < 0 ? newestFirst : newestFirst.slice(0, lastNeeded + 1);
    const signer = rows.find((row) => ageOf(row) >= SIGNS_AFTER_MS) ?? rows.at(-1);
    if (!signer) return undefined;
    const others = rows.filter((row) => row !== signer);
    return Promise.all([this.#open(signer), ...others.map((row) => this.#open(row))]);
  }

  async #open({ id, publicKey, sealedPrivateKey }: typeof signingKeys.$inferSelect) {
    const privateKey = JSON.parse(await this.vault.open(sealedAs(id), sealedPrivateKey)) as JWK;
    return { id, publicKey, privateKey };
  }

  async #add(db: Db): Promise<string> {
    const pair = await generateKeyPair(ALGORITHM, { extractable: true });
    const id = await calculateJwkThumbprint(pair.publicKey);
    const named = { kid: id, alg: ALGORITHM, use: "sig" };
    const privateKey = { ...(await exportJWK(pair.privateKey)), ...named };
    await db.insert(signingKeys).values({
      id,
      publicKey: { ...(await exportJWK(pair.publicKey)), ...named },
      sealedPrivateKey: await this.vault.seal(sealedAs(id), JSON.stringify(privateKey)),
      createdAt: this.clock(),
    });
    return id;
  }
}
