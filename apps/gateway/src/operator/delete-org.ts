import type { Db } from "@proctor/contract";
import { orgs } from "@proctor/db/identity";
import { defineSystemJob } from "@proctor/guard";
import { eq } from "drizzle-orm";
import type { Core } from "../core.ts";
import { filesInBucket, orgIdOf } from "./org-rows.ts";
import { run } from "./tables.ts";

/** These have no foreign key to their org, so that a batch of events can never be refused. */
async function removeEvents(db: Db, orgId: string): Promise<void> {
  await run(db, "set local proctor.retention = 'on'");
  await run(db, "delete from audit_events where org_id = $1", orgId);
  await run(db, "delete from audit_unsealed where org_id = $1", orgId);
}

/** The bucket goes first: while the rows are there, a run that failed can be repeated. */
export async function deleteOrg(core: Core, key: string) {
  const { database, witness } = core;
  const id = await orgIdOf(core, key);
  const gone = new Set<string>();
  async function emptyBucket(db: Db) {
    for (const stored of await filesInBucket(core, db, id)) {
      if (!gone.has(stored.file.id)) await stored.delete();
      gone.add(stored.file.id);
    }
  }
  await emptyBucket(database.system);
  await database.systemTransaction(async (db) => {
    // For files that went to the bucket meanwhile.
    await emptyBucket(db);
    await db.delete(orgs).where(eq(orgs.id, id));
    await removeEvents(db, id);
    for (const queue of ["pgboss.job", "pgboss.archive"]) {
      await run(db, `delete from ${queue} where data->'tenant'->>'orgId' = $1`, id);
    }
  });
  await witness.forget(id);
  return { deleted: key, id };
}

/** A call that was in flight as its org was deleted stores its event afterwards. */
export const removeOrphanedEvents = defineSystemJob({
  name: "remove_orphaned_events",
  everySeconds: 600,
  async run({ database }) {
    const query = "select org_id as id from audit_unsealed except select id from orgs";
    for (const { id } of await run<{ id: string }>(database.system, query)) {
      await database.systemTransaction((db) => removeEvents(db, id));
    }
  },
});
