import {
  defineOperation,
  defineSetting,
  quote,
  Refusal,
  text,
  withMost,
  type Project,
} from "@proctor/contract";
import { statement, updateProjectSetting } from "@proctor/db";
import { z } from "zod";
import { runKeys } from "./keys.ts";

const configurationsOutput = z.object({
  configurations: z
    .array(z.object({ name: z.string(), values: z.record(z.string(), z.string()).optional() }))
    .default([]),
});

export const MAX_CONFIGURATIONS = 100;

export const configurationSetting = defineSetting("configurations", configurationsOutput);

/** Input fields that exist only where the project has configurations, so others pay no tokens. */
export function whereConfigured<Fields extends object>(
  project: Project,
  fields: (configuration: z.ZodEnum<Record<string, string>>) => Fields,
): Fields {
  const names = configurationSetting.of(project).configurations.map(({ name }) => name);
  // Every such field is optional, so a handler sees no difference when they are left out.
  return names.length > 0 ? fields(z.enum(names)) : ({} as Fields);
}

export const listConfigurations = defineOperation({
  name: "list_configurations",
  description:
    "List the configurations, such as a browser and OS, that a run can repeat its cases for. " +
    "Cannot change them.",
  tier: "read",
  scope: "read",
  toolset: "runs",
  input: z.strictObject({}),
  output: configurationsOutput,
  run: async ({ project }) => configurationSetting.of(project),
});

const stillInUse = statement<{ number: number; name: string }, [kept: string[]]>(`
  select number, name from runs, unnest(configurations) name
  where state in ('open', 'awaiting_signoff') and name <> all($1) limit 1`);

export const setConfigurations = defineOperation({
  name: "set_configurations",
  description:
    "Replace the project's configurations. Each has a name, and may have values such as " +
    '{"Browser": "Firefox", "OS": "Linux"}.',
  tier: "contained",
  role: "lead",
  toolset: "runs",
  input: z.strictObject({
    configurations: z
      .array(
        z.strictObject({
          name: text(100),
          values: withMost(10, z.record(text(100), text(100))).optional(),
        }),
      )
      .max(MAX_CONFIGURATIONS)
      .refine(
        (all) => new Set(all.map(({ name }) => name.toLowerCase())).size === all.length,
        "each name may appear once",
      ),
  }),
  output: configurationsOutput,
  async run({ db, project, changed }, input) {
    const [used] = await stillInUse(
      db,
      input.configurations.map(({ name }) => name),
    );
    if (used) {
      throw new Refusal(
        "invalid_input",
        `configurations: ${runKeys.format(used.number)} still uses ${quote(used.name)}. ` +
          "Keep it until that run is closed.",
      );
    }
    changed({ kind: "configurations_set", key: project.key });
    return updateProjectSetting(db, configurationSetting, () => input);
  },
});
