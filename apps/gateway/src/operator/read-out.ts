import type { Db } from "@proctor/contract";
import { auditOperator, type OperatorAct } from "@proctor/identity";
import type { Core } from "../core.ts";
import { createArchive } from "./archive.ts";
import { settleForFile } from "./tables.ts";

/**
 * Writes one consistent moment to a file. The event commits once the file can be made and before
 * a row is read, so that a run which is cut short has left one too.
 */
export function readOut(
  { database, services }: Core,
  file: string,
  act: OperatorAct,
  lines: (db: Db) => AsyncIterable<string[]>,
): Promise<void> {
  return createArchive(file, async (write) => {
    await auditOperator(database.system, { ...act, returned: [] }, services.clock());
    await database.systemTransaction(async (db) => {
      await settleForFile(db);
      await write(lines(db));
    });
  });
}
