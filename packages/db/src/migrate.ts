import { drizzle } from "drizzle-orm/node-postgres";
import { migrate as applyMigrations } from "drizzle-orm/node-postgres/migrator";
import type { Database } from "./database.ts";
import { isDeadlock } from "./errors.ts";

const MAX_TRIES = 10;

/** Every call begins by reading `orgs`, so this holds new ones back while those in flight end. */
const HOLD_CALLS_BACK = "lock table orgs; select pg_sleep(0.25)";

async function tryOnce(database: Database, migrationsFolder: string, holdsCallsBack: boolean) {
  const client = await database.pool.connect();
  try {
    // Drizzle's own COMMIT ends this transaction and frees the lock, which suits a pooler too.
    await client.query("begin; select pg_advisory_xact_lock(hashtext('proctor.migrate'))");
    if (holdsCallsBack) await client.query(HOLD_CALLS_BACK);
    await applyMigrations(drizzle(client), { migrationsFolder });
    client.release();
  } catch (error) {
    client.release(true);
    throw error;
  }
}

/** Safe when many processes start at once, and while others serve calls, which lock in another order. */
export async function migrate(database: Database, migrationsFolder: string): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      return await tryOnce(database, migrationsFolder, tries > 1);
    } catch (error) {
      if (!isDeadlock(error) || tries === MAX_TRIES) throw error;
    }
  }
}
