import { ciRun } from "@proctor/testkit";
import type { Furnished } from "./build.ts";
import type { Calls } from "./calls.ts";
import type { Stock } from "./stock.ts";

/** Writes of what testing found: defects, fixes, reports and knowledge. R-1 has 2,000 results. */
export function findingWrites({ lead, keys }: Furnished, { newFailure }: Stock): Calls {
  const defect = (id: number) => ({ title: `Defect ${id}`, severity: "low" as const });
  const fix = (id: number) => ({
    title: `Fix ${id}`,
    rationale: "The total is wrong",
    diff: `--- a/cart.js\n+++ b/cart.js\n@@ -1 +1 @@\n-total = 81\n+total = ${id}\n`,
    baseline: "R-1",
  });
  const decision = (id: number) => ({ kind: "decision" as const, title: `${id}`, text: "Agreed" });
  return {
    create_defect: { "": ({ id }) => defect(id) },
    update_defect: {
      async ""({ id }) {
        const { key } = await lead.call("create_defect", defect(id));
        return { key, expectedVersion: 1, state: "closed" };
      },
    },
    triage_failure: {
      async ""({ id }) {
        const { run, case: failure } = await newFailure(id);
        return { run, failure, title: `Defect ${id}` };
      },
    },

    propose_fix: { "": ({ id }) => fix(id) },
    review_fix: {
      "": async ({ id }) => ({
        key: (await lead.call("propose_fix", fix(id))).key,
        verdict: "approve",
      }),
    },
    verify_fix: {
      async ""({ id }) {
        const { key, digest } = await lead.call("propose_fix", fix(id));
        await lead.call("review_fix", { key, verdict: "approve" });
        const run = await ciRun(lead, { "TC-5 works": null });
        return { key, digest, command: "npm test", exitCode: 0, run };
      },
    },

    create_report: { "": ({ id }) => ({ run: "R-1", title: `Report ${id}` }) },
    sign_report: {
      async ""({ id }) {
        const { key } = await lead.call("create_report", { run: keys.run, title: `${id}` });
        return { key, decision: "reject" };
      },
    },

    propose_knowledge: { "": ({ id }) => decision(id) },
    review_knowledge: {
      "": async ({ id }) => ({
        key: (await lead.call("propose_knowledge", decision(id))).key,
        verdict: "approve",
      }),
    },
  };
}
