import { Refusal } from "@proctor/contract";
import { FolderInUse } from "@proctor/db";
import {
  backUp,
  BadSetting,
  deleteOrg,
  exportOrg,
  openCore,
  readSettings,
  restore,
  startGateway,
  welcome,
  type Core,
} from "@proctor/gateway";
import { limitHeapGrowth, WrongSecret } from "@proctor/guard";
import { createOrg, recoverAccess } from "@proctor/identity";
import { Refused, UsageError } from "./errors.ts";

function forCommandLine(error: unknown): never {
  if (error instanceof BadSetting || error instanceof WrongSecret)
    throw new UsageError(error.message);
  if (error instanceof FolderInUse) throw new Refused("unavailable", error.message);
  throw error instanceof Refusal ? new Refused(error.code, error.message) : error;
}

async function onDatabase(work: (core: Core) => Promise<object>): Promise<void> {
  try {
    const core = await openCore(readSettings(process.env));
    console.log(JSON.stringify(await work(core).finally(core.close), null, 2));
  } catch (error) {
    forCommandLine(error);
  }
}

export async function serve(): Promise<void> {
  limitHeapGrowth();
  try {
    const gateway = await startGateway(readSettings(process.env));
    const stop = async () => {
      await gateway.drain();
      await gateway.close().catch((err: unknown) => {
        gateway.log.error({ err }, "failed to stop cleanly");
        process.exitCode = 1;
      });
      process.exit();
    };
    let stopping: Promise<void> | undefined;
    for (const signal of ["SIGINT", "SIGTERM"]) {
      // npm passes on the terminal's signal, so it can arrive twice.
      process.on(signal, () => void (stopping ??= stop()));
    }
    const nextSteps = await welcome(gateway);
    if (nextSteps) console.log(`${nextSteps}\n`);
    console.log(`Proctor is ready at ${gateway.settings.publicUrl}`);
  } catch (error) {
    forCommandLine(error);
  }
}

export function init(request: { org: string; email: string; name?: string }): Promise<void> {
  return onDatabase(({ database, services }) => createOrg(database, services, request));
}

export function signInLink(request: { email: string; org?: string; admin?: boolean }) {
  return onDatabase(({ database, services }) => recoverAccess(database, services, request));
}

export function rotateSigningKey(options: { revokeOld?: boolean }) {
  return onDatabase(({ services }) => services.tokens.store.rotate(options));
}

export const backUpTo = (file: string) => onDatabase((core) => backUp(core, file));

export const restoreFrom = (file: string) => onDatabase((core) => restore(core, file));

export const exportOrgTo = (file: string, org: string) =>
  onDatabase((core) => exportOrg(core, { org, file }));

export function deleteConfirmedOrg({ org, confirm }: { org: string; confirm: string }) {
  if (confirm !== org) throw new UsageError("--confirm must repeat the key given in --org.");
  return onDatabase((core) => deleteOrg(core, org));
}
