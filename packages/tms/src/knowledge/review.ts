import { type WriteContext } from "@proctor/contract";
import { consolePath, projectLeads, notify } from "@proctor/guard";
import { hiddenCharacter } from "@proctor/qa/fixes";
import type { z } from "zod";

/** Text that a person approves: what they see of it is all there is. */
export const visible = (schema: z.ZodString) =>
  schema.refine(
    (value) => hiddenCharacter(value) === undefined,
    "must not hold control, tag or direction-override characters, which a reviewer cannot see",
  );

/** Tells the leads that a proposal waits. A lead who wrote it by hand knows already. */
export async function askLeads(context: WriteContext, kind: string, key: string, page: string) {
  const { db, caller, author, project, now } = context;
  const leads = await projectLeads(db);
  await notify(
    db,
    leads.filter((id) => author.via !== "person" || id !== author.personId),
    {
      kind,
      message: `${key} waits for your review in ${project.name}.`,
      path: consolePath(caller, page),
      createdAt: now,
    },
  );
}
