import {
  defineChange,
  defineOperation,
  Refusal,
  type Project,
  type Transaction,
} from "@proctor/contract";
import { z } from "zod";
import { suiteReference } from "../suites/path.ts";
import { destination } from "../suites/store.ts";
import { applyChanges, isSameState } from "./content.ts";
import { diffStates } from "./diff.ts";
import { assertLabelsFit, caseReferences, labels, vocabularyForChanges } from "./inputs.ts";
import { caseKeys } from "./keys.ts";
import { assertNotArchived, resolveCases } from "./lookup.ts";
import { lockCase, lockCases, readVersion } from "./read.ts";
import { saveCases } from "./store.ts";

const input = (project: Project) =>
  z.strictObject({
    keys: caseReferences,
    suite: suiteReference.optional(),
    ...vocabularyForChanges(project),
    addTags: labels.optional(),
    removeTags: labels.optional(),
    addRequirements: labels.optional(),
    removeRequirements: labels.optional(),
  });

const relabel = (held: string[] = [], add: string[] = [], remove: string[] = []) =>
  [...held, ...add].filter((label) => !remove.includes(label));

/** The cases that would change, each with what it would become. */
async function plan(db: Transaction, { keys, ...change }: z.output<ReturnType<typeof input>>) {
  if (Object.keys(change).length === 0) {
    throw new Refusal(
      "invalid_input",
      "Say what to change: suite, priority, addTags, removeTags, addRequirements, " +
        "removeRequirements or a custom field.",
    );
  }
  const cases = await lockCases(db, keys);
  cases.forEach(assertNotArchived);
  const suite = change.suite === undefined ? undefined : (await destination(db, change.suite)).path;
  const { priority, fields, addTags, removeTags, addRequirements, removeRequirements } = change;
  return cases
    .map((base) => {
      const tags = relabel(base.content.tags, addTags, removeTags);
      const requirements = relabel(base.content.requirements, addRequirements, removeRequirements);
      assertLabelsFit(base.number, tags, requirements);
      return { base, ...applyChanges(base, { suite, priority, fields, tags, requirements }) };
    })
    .filter((write) => !isSameState(write.base, write));
}

const caseBulkUpdated = defineChange<{ version: number }>({
  kind: "case_bulk_updated",
  async undo(context, key, { version }) {
    const base = await lockCase(context.db, key);
    const written = await readVersion(context.db, base, version);
    const before = await readVersion(context.db, base, version - 1);
    if (isSameState(base, before)) return undefined;
    // By content, because undoing the session's later changes has added versions.
    if (!isSameState(base, written)) {
      return { kept: `It has been edited since, and is now at version ${base.version}.` };
    }
    await saveCases(context, [{ base, suite: before.suite, content: before.content }], "restore");
    return undefined;
  },
});

export const bulkUpdateCases = defineOperation({
  name: "bulk_update_cases",
  description:
    "Move many cases, or change their priority, tags, requirements or custom fields. " +
    "Cannot change titles or steps.",
  tier: "critical",
  scope: "critical",
  toolset: "cases",
  input,
  output: z.object({ updated: z.array(z.object({ key: z.string(), version: z.number() })) }),
  undo: [caseBulkUpdated],
  async preview({ db }, change) {
    const writes = await plan(db, change);
    return {
      summary: `Update ${writes.length} ${writes.length === 1 ? "case" : "cases"}.`,
      changes: writes.map(({ base, ...next }) => {
        const differences = diffStates(base, next);
        const side = (name: "before" | "after") =>
          Object.fromEntries(differences.map((part) => [part.field, part[name] ?? null]));
        return {
          key: caseKeys.format(base.number),
          version: base.version,
          title: base.content.title,
          before: side("before"),
          after: side("after"),
        };
      }),
    };
  },
  async stands({ db }, { updated }, { keys }) {
    const written = new Map(updated.map(({ key, version }) => [key, version]));
    return (await resolveCases(db, keys)).every(
      ({ number, version }) => written.get(caseKeys.format(number)) === version,
    );
  },
  async run(context, change) {
    const saved = await saveCases(context, await plan(context.db, change), "bulk");
    for (const { key, version } of saved) context.changed(caseBulkUpdated.of(key, { version }));
    return { updated: saved.map(({ key, version }) => ({ key, version })) };
  },
});
