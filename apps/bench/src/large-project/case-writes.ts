import type { Furnished } from "./build.ts";
import type { Calls } from "./calls.ts";
import type { Stock } from "./stock.ts";

const times = <T>(length: number, make: () => T) => Array.from({ length }, make);

/** Writes to suites, cases and drafts, and to what groups or reuses them. */
export function caseWrites({ lead, keys }: Furnished, stock: Stock): Calls {
  const { oldCase, newContent, caseToEdit, newDraft } = stock;
  const newSuite = async (id: number) =>
    (await lead.call("create_suite", { path: `Area 2 > Spare ${id}` })).key;
  const newCollection = async (id: number) =>
    (await lead.call("create_collection", { name: `Set ${id}`, cases: [keys.case] })).key;
  const newSharedSteps = async (id: number) => {
    const steps = newContent().steps;
    return (await lead.call("create_shared_steps", { title: `Steps ${id}`, steps })).key;
  };
  const sharedStepsInUse = async (id: number) => {
    const { key, expectedVersion } = await caseToEdit();
    const use = { key: await newSharedSteps(id), case: key };
    await lead.call("use_shared_steps", { ...use, expectedVersion });
    return use;
  };
  const requirement = (id: number) => ({ key: `NEW-${id}`, title: "Refunds" });
  return {
    create_suite: { "": ({ id }) => ({ path: `Area 2 > New ${id}` }) },
    move_suite: {
      "": async ({ id }) => ({ suite: await newSuite(id), path: `Area 3 > Moved ${id}` }),
    },
    delete_suite: { "": async ({ id }) => ({ suite: await newSuite(id) }) },

    create_case: { "": newContent },
    update_case: { "": async () => ({ ...(await caseToEdit()), ...newContent() }) },
    restore_case: {
      async ""() {
        const edit = { ...(await caseToEdit()), ...newContent() };
        const { key, version } = await lead.call("update_case", edit);
        return { key, version: 1, expectedVersion: version };
      },
    },
    bulk_update_cases: { "": ({ id }) => ({ keys: times(5, oldCase), addTags: [`seen-${id}`] }) },
    archive_cases: { "": () => ({ keys: [oldCase()] }) },
    unarchive_cases: {
      "": async () => ({
        keys: (await lead.call("archive_cases", { keys: [oldCase()] })).archived,
      }),
    },
    merge_cases: { "": () => ({ keep: oldCase(), duplicates: [oldCase()] }) },
    dismiss_duplicates: { "": () => ({ keys: times(2, oldCase) }) },

    draft_case: { "": newContent },
    propose_edit: {
      "": async () => ({ ...(await caseToEdit()), steps: newContent().steps, reason: "Clearer" }),
    },
    withdraw_draft: { "": async ({ caller }) => ({ key: (await newDraft(caller)).key }) },
    report_trial: {
      async ""({ caller }) {
        const { key, steps } = await newDraft(caller);
        return { key, steps: steps.map((_, index) => ({ step: index + 1, status: "passed" })) };
      },
    },
    review_drafts: {
      "": async () => ({ decisions: [{ draft: (await newDraft(lead)).key, verdict: "promote" }] }),
    },
    draft_design: {
      "": ({ id }) => ({
        suite: "Area 2",
        feature: `Basket ${id}`,
        fields: [{ name: "count", type: "integer", min: 1, max: 9 }],
      }),
    },

    create_collection: { "": ({ id }) => ({ name: `New ${id}`, cases: [keys.case] }) },
    update_collection: {
      "": async ({ id }) => ({ key: await newCollection(id), addCases: ["TC-5"] }),
    },
    delete_collection: { "": async ({ id }) => ({ key: await newCollection(id) }) },

    create_shared_steps: { "": ({ id }) => ({ title: `New ${id}`, steps: newContent().steps }) },
    update_shared_steps: {
      async ""({ id }) {
        const { key } = await sharedStepsInUse(id);
        return { key, expectedVersion: 1, steps: newContent().steps };
      },
    },
    use_shared_steps: {
      async ""({ id }) {
        const { key, expectedVersion } = await caseToEdit();
        return { key: await newSharedSteps(id), case: key, expectedVersion };
      },
    },
    detach_shared_steps: { "": ({ id }) => sharedStepsInUse(id) },
    delete_shared_steps: { "": async ({ id }) => ({ key: (await sharedStepsInUse(id)).key }) },

    save_requirements: { "": ({ id }) => ({ requirements: [requirement(id)] }) },
    remove_requirement: {
      async ""({ id }) {
        await lead.call("save_requirements", { requirements: [requirement(id)] });
        return { key: requirement(id).key };
      },
    },
  };
}
