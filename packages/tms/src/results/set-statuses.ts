import { defineOperation, text } from "@proctor/contract";
import { updateProjectSetting } from "@proctor/db";
import { outcomes } from "@proctor/db/runs";
import { z } from "zod";
import {
  builtInStatuses,
  MAX_STATUSES,
  statusesOf,
  statusOutput,
  statusSetting,
} from "./statuses.ts";

const reserved = new Set<string>([...outcomes, "in progress"]);

const customStatus = z.strictObject({
  name: text(40)
    .refine((name) => name === name.trim(), "must have no space around it")
    .refine((name) => !reserved.has(name.toLowerCase()), "is built in; choose another name"),
  countsAs: z.enum(builtInStatuses),
});

export const setStatuses = defineOperation({
  name: "set_statuses",
  description:
    "Replace the project's own result statuses, each of which counts as a built-in one. " +
    "Results already reported keep their status and what it counted as.",
  tier: "contained",
  role: "lead",
  toolset: "runs",
  input: z.strictObject({
    statuses: z
      .array(customStatus)
      .max(MAX_STATUSES)
      .refine(
        (all) => new Set(all.map(({ name }) => name.toLowerCase())).size === all.length,
        "each name may appear once",
      ),
  }),
  output: z.object({ statuses: z.array(statusOutput) }),
  async run({ db, project, changed }, { statuses }) {
    const stored = await updateProjectSetting(db, statusSetting, () => ({ custom: statuses }));
    changed({ kind: "statuses_set", key: project.key });
    return { statuses: statusesOf({ settings: { [statusSetting.name]: stored } }) };
  },
});
