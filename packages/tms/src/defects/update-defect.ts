import { defineOperation, hasProjectRole, Refusal, text } from "@proctor/contract";
import { defectFailures, defects, defectStates } from "@proctor/db/failures";
import { scrubText } from "@proctor/guard";
import { eq } from "drizzle-orm";
import { z } from "zod";
import { versionNumber } from "../cases/inputs.ts";
import { assertVersion } from "../cases/read.ts";
import { defectText } from "./create-defect.ts";
import { defectReference, lockDefects, resolveDefect } from "./lookup.ts";
import { defectOutput, describeDefect } from "./output.ts";

export const updateDefect = defineOperation({
  name: "update_defect",
  description:
    "Change a defect's words, severity or state. Only a lead defers one, which accepts its " +
    "failures for now. Withdrawing one frees its failures.",
  tier: "contained",
  toolset: "defects",
  input: defectText.partial().extend({
    key: defectReference,
    expectedVersion: versionNumber,
    state: z.enum(defectStates).optional(),
    resolution: text(2000).optional().describe("Why it has this state; needed to defer"),
  }),
  output: defectOutput,
  async run({ db, caller, author, now, changed }, { key, expectedVersion, ...changes }) {
    await lockDefects(db);
    const { number, version, state: before } = await resolveDefect(db, key);
    assertVersion(key, version, expectedVersion);
    const { state = before, title, description, resolution } = changes;
    if (state === "deferred" && before !== "deferred") {
      if (!hasProjectRole(caller.projectRole, "lead")) {
        throw new Refusal("forbidden", "Only a lead can defer a defect.");
      }
      if (!resolution) {
        throw new Refusal("invalid_input", "resolution: say why this defect can wait.");
      }
    }
    await db
      .update(defects)
      .set({
        ...changes,
        title: title && scrubText(title),
        description: description && scrubText(description),
        resolution: resolution ? scrubText(resolution) : state === before ? undefined : null,
        version: version + 1,
        updatedBy: author.personId,
        updatedAt: now,
      })
      .where(eq(defects.number, number));
    if (state === "withdrawn") {
      await db.delete(defectFailures).where(eq(defectFailures.defect, number));
    }
    changed({ kind: "defect_changed", key });
    return describeDefect(db, number);
  },
});
