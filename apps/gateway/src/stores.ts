import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connectRedisRelay, LocalRelay, type Relay } from "@proctor/connectors";
import type { Clock } from "@proctor/contract";
import { connectPostgres, migrate, openEmbedded, type Database } from "@proctor/db";
import {
  connectRedis,
  folderWitness,
  LocalCounters,
  redisWitness,
  type Counters,
  type Secrets,
  type Witness,
} from "@proctor/guard";
import { migrationsFolder } from "./package-files.ts";
import { BadSetting, type Settings } from "./settings.ts";

export interface Stores {
  database: Database;
  counters: Counters;
  relay: Relay;
  witness: Witness;
  secrets: Secrets;
}

function generatedSecret(dataDir: string): string {
  const file = join(dataDir, "secret");
  if (!existsSync(file)) {
    writeFileSync(`${file}.new`, randomBytes(32).toString("base64url"), {
      mode: 0o600,
      flush: true,
    });
    renameSync(`${file}.new`, file);
  }
  return readFileSync(file, "utf8").trim();
}

function unreachable(setting: string) {
  return (error: unknown): never => {
    const { message, code } = error as NodeJS.ErrnoException;
    throw new BadSetting(`${setting} cannot be reached: ${message || code}`);
  };
}

async function onRedis(url: string, prefix: string, clock: Clock) {
  const counters = await connectRedis(url, prefix, clock);
  try {
    const relay = await connectRedisRelay(url, prefix);
    return { counters, relay, witness: redisWitness(counters.redis) };
  } catch (error) {
    counters.close();
    throw error;
  }
}

export async function openStores(settings: Settings, clock: Clock): Promise<Stores> {
  const { production, dataDir } = settings;
  const database = production
    ? connectPostgres(production.databaseUrl)
    : await openEmbedded(dataDir);
  try {
    await database.pool.query("select").catch(unreachable("DATABASE_URL"));
    await migrate(database, migrationsFolder);
    const shared = production
      ? await onRedis(production.redisUrl, settings.redisPrefix, clock).catch(
          unreachable("REDIS_URL"),
        )
      : {
          counters: new LocalCounters(clock),
          relay: new LocalRelay(),
          witness: folderWitness(join(dataDir, "checkpoints")),
        };
    const secret = settings.secret ?? generatedSecret(dataDir);
    return { database, ...shared, secrets: { secret, second: settings.secondSecret } };
  } catch (error) {
    await database.close();
    throw error;
  }
}
