import type { Db } from "@proctor/contract";
import { keyring } from "@proctor/db/keyring";
import { sql } from "drizzle-orm";
import { rootKeyOf, Vault, type RootKey } from "./vault.ts";

const PURPOSE = "keyring";

export interface Secrets {
  secret: string;
  /** During a rotation: first the coming secret, then the one that it replaces. */
  second?: string;
}

/** Runs in the transaction that changes the secret. */
type OnChange = () => Promise<void>;

export class WrongSecret extends Error {
  constructor() {
    super(
      "PROCTOR_SECRET is not the secret of this data. " +
        "To change the secret, keep the present one in PROCTOR_SECOND_SECRET.",
    );
  }
}

function retiredKeysUnder(root: RootKey, sealed: string): Promise<RootKey[] | undefined> {
  return new Vault([root]).open(PURPOSE, sealed).then(
    (text) => JSON.parse(text) as RootKey[],
    () => undefined,
  );
}

async function store(db: Db, root: RootKey, retired: RootKey[]): Promise<RootKey[]> {
  const set = { sealedKeys: await new Vault([root]).seal(PURPOSE, JSON.stringify(retired)) };
  await db.insert(keyring).values(set).onConflictDoUpdate({ target: keyring.only, set });
  return retired;
}

async function retiredKeys(
  db: Db,
  root: RootKey,
  second: RootKey | undefined,
  onChange: OnChange,
): Promise<RootKey[]> {
  await db.execute(sql`select pg_advisory_xact_lock(hashtext('proctor.keyring'))`);
  const [row] = await db.select().from(keyring);
  if (!row) return store(db, root, []);
  const own = await retiredKeysUnder(root, row.sealedKeys);
  if (own) return own;
  const earlier = second && (await retiredKeysUnder(second, row.sealedKeys));
  if (!earlier) throw new WrongSecret();
  // A process that restarts with the settings from before the swap must not undo it.
  if (earlier.includes(root)) return earlier;
  await onChange();
  return store(db, root, [second, ...earlier]);
}

/** The first process to start with the present secret as its second one makes the change. */
export async function openVault(
  transaction: Db,
  { secret, second }: Secrets,
  onChange: OnChange,
): Promise<Vault> {
  const root = rootKeyOf(secret);
  const secondRoot = second && rootKeyOf(second);
  const retired = await retiredKeys(transaction, root, secondRoot, onChange);
  return new Vault(secondRoot ? [root, secondRoot] : [root], retired);
}
