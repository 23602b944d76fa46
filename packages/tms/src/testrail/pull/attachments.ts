import { isRejection, testRail } from "@proctor/connectors";
import { testRailFileChecks as checks } from "@proctor/db/testrail";
import { asc, eq, gt } from "drizzle-orm";
import { attach } from "../../attachments/attach.ts";
import { fileTooLarge, MAX_FILE_BYTES, storeFile } from "../../attachments/files.ts";
import { attachmentKeys } from "../../attachments/read.ts";
import { resolveTarget } from "../../links/target.ts";
import { clearProblems, linksTo, saveLinks } from "../ledger.ts";
import { cut } from "../mapping/text.ts";
import type { Sync } from "../sync.ts";

async function pullFile(
  sync: Sync,
  { id, name }: testRail.Attachment,
  key: string,
  subject: string,
) {
  const bytes = await sync.client.download(`get_attachment/${id}`);
  await sync.turn(async (turn) => {
    const file = await storeFile(turn, { name: cut(name, 200), bytes });
    const { number } = await attach(turn, await resolveTarget(turn.db, key), file);
    await saveLinks(turn.db, "attachment", [{ remoteId: id, key: attachmentKeys.format(number) }]);
    await clearProblems(turn.db, [subject]);
  });
}

async function listFiles({ client }: Sync, source: string): Promise<testRail.Attachment[]> {
  const files = await client.list(`get_attachments_for_${source}`, testRail.attachment);
  const [kind, id] = source.split("/");
  if (kind !== "test" || files.every((file) => file.result_id)) return files;
  // On TestRail Cloud only the results say which files are theirs.
  const results = await client.list(`get_results/${id}`, testRail.result);
  const owners = new Map(
    results.flatMap((result) =>
      (result.attachment_ids ?? []).map((file) => [String(file), result.id]),
    ),
  );
  return files.map((file) => ({
    ...file,
    result_id: file.result_id ?? owners.get(String(file.id)),
  }));
}

/** False if a file is left that may fit another day. */
async function pullFilesOf(sync: Sync, source: string, target: string): Promise<boolean> {
  const { db } = sync.job;
  const listed = await listFiles(sync, source).catch((error: unknown) => {
    // Its owner is gone, or the server is older than this part of the API.
    if (isRejection(error)) return [];
    throw error;
  });
  if (listed.length === 0) return true;
  const linkOf = await linksTo(
    db,
    "attachment",
    listed.map(({ id }) => id),
  );
  const resultOf = await linksTo(
    db,
    "result",
    listed.flatMap(({ result_id: id }) => id ?? []),
  );
  let isWhole = true;
  for (const file of listed.filter(({ id }) => !linkOf(id))) {
    const subject = `TestRail attachment ${file.id}`;
    const isTooLarge = file.size > MAX_FILE_BYTES;
    const wasPulled = await sync.tolerating(subject, async () => {
      if (isTooLarge) throw fileTooLarge(file.name);
      await pullFile(sync, file, resultOf(file.result_id)?.key ?? target, subject);
    });
    if (!wasPulled && !isTooLarge) isWhole = false;
  }
  return isWhole;
}

export async function pullAttachments(sync: Sync): Promise<void> {
  for (let last = ""; ;) {
    const waiting = await sync.job.db
      .select()
      .from(checks)
      .where(gt(checks.source, last))
      .orderBy(asc(checks.source))
      .limit(100);
    if (waiting.length === 0) return;
    for (const { source, target } of waiting) {
      last = source;
      if (!(await pullFilesOf(sync, source, target))) continue;
      await sync.turn(
        async ({ db }) => void (await db.delete(checks).where(eq(checks.source, source))),
      );
    }
  }
}
