import {
  importedText,
  loadUpstreamTools,
  Mailer,
  Outbound,
  Upstreams,
  type Relay,
} from "@proctor/connectors";
import type { Clock, Services } from "@proctor/contract";
import type { Database } from "@proctor/db";
import {
  AuditChain,
  AuditLog,
  BulkProcess,
  CheckpointKey,
  Guard,
  JobRunner,
  Registry,
  Sessions,
  UntrustedReads,
  type Secrets,
  type Witness,
} from "@proctor/guard";
import { Authenticator, SigningKeys, Tokens } from "@proctor/identity";
import { Bucket, runAssignments, storeFile } from "@proctor/tms";
import type { Logger } from "pino";
import { jobs } from "./jobs/list.ts";
import { createLog } from "./log.ts";
import type { Calls } from "./observability/watched-guard.ts";
import { operations } from "./operations.ts";
import { openAuditedVault } from "./operator/open-vault.ts";
import { bulkScript } from "./package-files.ts";
import type { Settings } from "./settings.ts";
import { openStores, type Stores } from "./stores.ts";

const SEAL_EVERY_MS = 1_000;

/** All of the gateway but its HTTP faces. */
export interface Core {
  settings: Settings;
  log: Logger;
  database: Database;
  relay: Relay;
  witness: Witness;
  secrets: Secrets;
  services: Services;
  authenticator: Authenticator;
  guard: Calls;
  jobs: JobRunner;
  close(): Promise<void>;
}

async function assemble(
  settings: Settings,
  clock: Clock,
  stores: Stores,
): Promise<Omit<Core, "close">> {
  const { database, counters, relay, witness, secrets } = stores;
  const log = createLog(settings);
  const logFailure = (err: unknown, context: object) => log.error({ err, ...context }, "failed");
  const vault = await database.systemTransaction((db) => openAuditedVault(db, secrets, clock()));
  const tokens = await Tokens.open(new SigningKeys(database, vault, clock), settings.publicUrl);
  const outbound = new Outbound(settings.outboundAllow);
  const { publicUrl, localServers } = settings;
  const upstreams = new Upstreams(
    database,
    { clock, outbound, publicUrl, vault },
    relay,
    localServers,
  );
  await upstreams.start();
  const checkpointKey = new CheckpointKey(vault.lastingKeyFor("audit checkpoints"));
  const auditChain = new AuditChain(database, checkpointKey, witness, clock);
  const services: Services = {
    clock,
    publicUrl,
    assignments: runAssignments,
    audit: new AuditLog(database, logFailure),
    auditChain,
    bucket: settings.bucket && new Bucket(settings.bucket),
    bulk: new BulkProcess(bulkScript),
    counters,
    mailer: settings.mail && new Mailer(settings.mail),
    outbound,
    registry: new Registry(operations, loadUpstreamTools),
    sessions: new Sessions(database, counters, clock),
    storeFile,
    tokens,
    untrusted: new UntrustedReads([importedText]),
    upstreams,
    vault,
  };
  const authenticator = new Authenticator(database, tokens, clock);
  const runner = new JobRunner(database, services, jobs, logFailure);
  await runner.install();
  runner.every(SEAL_EVERY_MS, "seal_audit", () => auditChain.sealWaiting());
  return {
    settings,
    log,
    database,
    relay,
    witness,
    secrets,
    services,
    authenticator,
    guard: new Guard(database, services, logFailure),
    jobs: runner,
  };
}

export async function openCore(settings: Settings, clock: Clock = () => new Date()): Promise<Core> {
  const stores = await openStores(settings, clock);
  const closeStores = async () => {
    stores.counters.close();
    stores.relay.close();
    await stores.database.close();
  };
  try {
    const core = await assemble(settings, clock, stores);
    const close = async () => {
      await core.jobs.stop();
      core.services.bulk.close();
      await core.services.upstreams.close();
      await core.services.outbound.close();
      await core.services.audit.close();
    };
    return { ...core, close: () => close().finally(closeStores) };
  } catch (error) {
    await closeStores();
    throw error;
  }
}
