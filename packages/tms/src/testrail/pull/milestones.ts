import { takeNumbers } from "@proctor/db";
import { releases } from "@proctor/db/runs";
import { fingerprint } from "@proctor/guard";
import { eq } from "drizzle-orm";
import { releaseKeys } from "../../releases/lookup.ts";
import { linksFrom, linksTo, saveLinks } from "../ledger.ts";
import type { Layout } from "../mapping/layout.ts";
import { cut, dateOf, plainText } from "../mapping/text.ts";
import type { Sync } from "../sync.ts";

/** Each milestone is a release. One with the same name is taken over, unless another has it. */
export async function pullMilestones(sync: Sync, { milestones }: Layout): Promise<void> {
  const linkOf = await linksTo(
    sync.job.db,
    "milestone",
    milestones.map(({ id }) => id),
  );
  for (const { id, due_on: due, completed_on: completed, ...milestone } of milestones) {
    const wanted = cut(milestone.name, 180);
    const fields = {
      description: plainText(milestone.description) || null,
      dueOn: due ? dateOf(due).toISOString().slice(0, 10) : null,
      releasedAt: completed ? dateOf(completed) : null,
    };
    const detail = fingerprint(wanted, JSON.stringify(fields));
    const link = linkOf(id);
    if (link?.detail === detail) continue;
    await sync.turn(async ({ db, now, changed }) => {
      const [namesake] = await db.select().from(releases).where(eq(releases.name, wanted));
      const owners = namesake
        ? await linksFrom(db, "milestone", [releaseKeys.format(namesake.number)])
        : [];
      const adopted = owners.length === 0 ? namesake?.number : undefined;
      const number = link
        ? (releaseKeys.parse(link.key) ?? 0)
        : (adopted ?? (await takeNumbers(db, "release")));
      const isFree = (!namesake || namesake.number === number) && !releaseKeys.parse(wanted);
      const row = { ...fields, name: isFree ? wanted : `${wanted} (M${id})` };
      await db
        .insert(releases)
        .values({ ...row, number, createdAt: now })
        .onConflictDoUpdate({ target: [releases.projectId, releases.number], set: row });
      const key = releaseKeys.format(number);
      await saveLinks(db, "milestone", [{ remoteId: id, key, detail }]);
      changed({ kind: "release", key });
    });
  }
}
