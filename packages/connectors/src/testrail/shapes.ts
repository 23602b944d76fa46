// What Proctor reads of TestRail's answers. Servers of different ages leave out different parts.
import { z } from "zod";

const id = z.int();
/** A number or a GUID, either of which is safe in an address. */
const token = z.union([id, z.string().regex(/^[\w-]+$/)]);
const words = z.string().nullish();
const seconds = z.number().nullish();
const flag = z.coerce.boolean().optional();
/** An empty list may come as empty text. */
const ids = z.union([z.array(id), z.literal("").transform((): number[] => [])]).nullish();

export const named = z.object({ id, name: z.string() });
export const project = named.extend({ suite_mode: z.int().default(1) });
export const section = named.extend({ parent_id: id.nullish() });
export const template = named.extend({ is_default: flag });
export const priority = named.extend({ priority: z.number() });
export const status = named.extend({ label: z.string() });
export const user = named.extend({ email: words });
export const configGroup = named.extend({ configs: z.array(named) });

export const field = z.object({
  id,
  type_id: z.int(),
  system_name: z.string(),
  label: z.string(),
  is_active: flag.default(true),
  include_all: flag.default(true),
  template_ids: ids,
  configs: z.array(
    z.object({
      context: z.object({ is_global: flag, project_ids: ids }),
      options: z.object({ items: z.unknown().optional() }),
    }),
  ),
});

export const steps = z.array(
  z.object({
    content: words,
    expected: words,
    additional_info: words,
    refs: words,
    shared_step_id: id.nullish(),
  }),
);

export const stepResults = z.array(
  z.object({ status_id: id.nullish(), content: words, actual: words }),
);

/** Loose, because its steps are under the name of the instance's own field. */
export const sharedSteps = z.looseObject({ id, title: z.string() });

/** Loose, because custom fields are keys of the case itself. */
export const testCase = z.looseObject({
  id,
  title: z.string(),
  section_id: id,
  suite_id: id,
  template_id: id.nullish(),
  priority_id: id.nullish(),
  refs: words,
  labels: z.array(z.object({ title: words, name: words })).nullish(),
  created_on: z.number(),
  updated_on: z.number(),
});

export const milestone = named.extend({
  description: words,
  due_on: seconds,
  completed_on: seconds,
  get milestones() {
    return z.array(milestone).nullish();
  },
});

/** Loose, so that a change in any of its counts shows in its digest. */
export const run = z.looseObject({
  ...named.shape,
  suite_id: id.nullish(),
  description: words,
  milestone_id: id.nullish(),
  config: words,
  config_ids: ids,
  assignedto_id: id.nullish(),
  is_completed: flag,
  completed_on: seconds,
  /** An old server leaves it out of a plan's runs. */
  created_on: seconds,
  created_by: id.nullish(),
});

export const planSummary = named.extend({ is_completed: flag, milestone_id: id.nullish() });
export const plan = planSummary.extend({
  created_on: seconds,
  description: words,
  entries: z.array(z.object({ id: token, description: words, runs: z.array(run) })),
});
export const test = z.object({ id, case_id: id.nullish(), assignedto_id: id.nullish() });

/** Loose, like a case. */
export const result = z.looseObject({
  id,
  test_id: id,
  status_id: id.nullish(),
  comment: words,
  version: words,
  defects: z.union([words, z.array(z.string()).transform((keys) => keys.join(", "))]),
  elapsed: z.union([words, z.number().transform((count) => `${count}s`)]),
  created_by: id.nullish(),
  created_on: z.number(),
  attachment_ids: z.array(z.unknown()).nullish(),
});

export const attachment = z.object({
  id: token,
  name: z.string(),
  size: z.number(),
  /** TestRail Cloud leaves it out. */
  result_id: id.nullish(),
});

export type Named = z.output<typeof named>;
export type Field = z.output<typeof field>;
export type Steps = z.output<typeof steps>;
export type Case = z.output<typeof testCase>;
export type Milestone = z.output<typeof milestone>;
export type Plan = z.output<typeof plan>;
export type Run = z.output<typeof run>;
export type Result = z.output<typeof result>;
export type Attachment = z.output<typeof attachment>;
