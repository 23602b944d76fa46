import { isDeepStrictEqual } from "node:util";
import type { Setting } from "@proctor/contract";
import { updateProjectSetting } from "@proctor/db";
import {
  customField,
  MAX_FIELDS,
  MAX_PRIORITIES,
  vocabularySetting,
  type CustomField,
} from "../../project/vocabulary.ts";
import { MAX_STATUSES, statusesOf, statusSetting } from "../../results/statuses.ts";
import { customFields, vocabularyEntry } from "../mapping/fields.ts";
import type { Layout } from "../mapping/layout.ts";
import { statusFor } from "../mapping/statuses.ts";
import type { Sync } from "../sync.ts";

/** Changing a setting empties every process's cache, so it is left alone when nothing is new. */
export async function growSetting<Value>(
  sync: Sync,
  setting: Setting<Value>,
  grow: (current: Value) => Value,
) {
  const { project } = sync.job;
  const known = setting.of(project);
  if (isDeepStrictEqual(grow(known), known)) return;
  const value = await sync.turn(({ db, changed }) => {
    changed({ kind: "setting", key: project.key });
    return updateProjectSetting(db, setting, grow);
  });
  sync.job.project = { ...project, settings: { ...project.settings, [setting.name]: value } };
}

const isValid = (field: CustomField) => customField.safeParse(field).success;

function withFields(own: CustomField[], theirs: CustomField[]): CustomField[] {
  const widened = own.map((field) => {
    const added = theirs.find(({ name }) => name === field.name)?.options;
    if (!field.options || !added) return field;
    const wider = { ...field, options: [...new Set([...field.options, ...added])] };
    return isValid(wider) ? wider : field;
  });
  const added = theirs
    .filter(({ name }) => !own.some((field) => field.name === name))
    .map((field): CustomField =>
      isValid(field) ? field : { name: field.name, type: "text", peopleOnly: true },
    );
  return [...widened, ...added.filter(isValid)].slice(0, MAX_FIELDS);
}

/** Adds the words that the project lacks, and takes none away. */
export async function pullVocabulary(sync: Sync, layout: Layout): Promise<void> {
  const fields = customFields(layout.fields, layout.stepsKey).map(vocabularyEntry);
  await growSetting(sync, vocabularySetting, (own) => {
    const known = new Set(own.priorities.map((name) => name.toLowerCase()));
    const added = new Set(
      layout.priorities.map(({ name }) => name).filter((name) => !known.has(name.toLowerCase())),
    );
    const priorities = [...own.priorities, ...added].slice(0, MAX_PRIORITIES);
    return { ...own, priorities, fields: withFields(own.fields, fields) };
  });
  // From here on, cases are read in the project's own spelling.
  const { priorities } = vocabularySetting.of(sync.job.project);
  for (const priority of layout.priorities) {
    const lowerCase = priority.name.toLowerCase();
    priority.name = priorities.find((name) => name.toLowerCase() === lowerCase) ?? priority.name;
  }
  await growSetting(sync, statusSetting, ({ custom }) => {
    const own = statusesOf({ settings: { [statusSetting.name]: { custom } } });
    const added = layout.statuses
      .map(({ id }) => statusFor(layout, own, id))
      .filter((status) => !own.includes(status) && !/^in[ _]progress$/i.test(status.name));
    return { custom: [...custom, ...added].slice(0, MAX_STATUSES) };
  });
}
