import { ciRun, errors, junit } from "@proctor/testkit";
import type { Furnished } from "./build.ts";
import type { Calls, Turn } from "./calls.ts";
import type { Stock } from "./stock.ts";

function piece(id: number) {
  const bytes = Buffer.from(`Line ${id}\n`.repeat(500));
  return { name: `${id}.txt`, size: bytes.length, data: bytes.toString("base64") };
}

/** Writes to runs, their results and their evidence. The open run has a twentieth of all cases. */
export function runWrites({ lead, openRun, outsideUrl }: Furnished, stock: Stock): Calls {
  const { oldCase, newRun, caseOfOpenRun } = stock;
  const { key } = openRun;
  const pass = ({ caller, id }: Turn) => ({
    case: caseOfOpenRun(caller),
    steps: [{ step: 1, status: "passed" as const }],
    notes: `${id}`,
  });
  const link = (id: number) => ({ key: oldCase(), url: `${outsideUrl}/browse/SHOP-${id}` });
  const attachment = (id: number) => ({ key: oldCase(), name: "log.txt", text: `Line ${id}` });
  const newCase = async () => (await lead.call("create_case", stock.newContent())).key;
  return {
    create_run: { "": ({ id }) => ({ title: `Run ${id}`, suites: ["Area 1 > Feature 1"] }) },
    update_run: { "": async () => ({ key, addCases: [await newCase()] }) },
    remove_run_cases: {
      async ""() {
        const cases = [await newCase()];
        await lead.call("update_run", { key, addCases: cases });
        return { key, cases };
      },
    },
    assign_run_cases: { "": () => ({ key, cases: [caseOfOpenRun(lead)], assignee: null }) },
    override_suite_status: {
      "": ({ id }) => ({
        run: key,
        suite: "Area 1 > Feature 1",
        status: "blocked",
        reason: `${id}`,
      }),
    },
    finish_run: { "": async ({ caller, id }) => ({ key: await newRun(caller, id) }) },
    close_run: { "": async ({ caller, id }) => ({ key: await newRun(caller, id) }) },
    discard_run: { "": async ({ caller, id }) => ({ key: await newRun(caller, id) }) },
    reopen_run: {
      "": async ({ id }) => ({
        key: (await lead.call("close_run", { key: await newRun(lead, id) })).key,
      }),
    },

    report_result: {
      passed: (turn) => ({ run: key, ...pass(turn) }),
      failed: ({ caller, id }) => ({
        run: key,
        case: caseOfOpenRun(caller),
        steps: [{ step: 1, status: "failed", note: `${errors.assertion} ${id}` }],
      }),
    },
    bulk_report_results: {
      "": (turn) => ({ run: key, results: Array.from({ length: 20 }, () => pass(turn)) }),
    },
    retract_result: {
      "": async (turn) => ({
        key: (await lead.call("report_result", { run: key, ...pass(turn) })).result,
      }),
    },
    report_ci_run: {
      "": ({ id }) => ({
        build: `${id}`,
        files: [
          { name: "results.xml", content: junit({ "TC-5 works": null, [id]: errors.refused }) },
        ],
      }),
    },
    draft_unmatched_tests: {
      "": async ({ id }) => ({ run: await ciRun(lead, { [`adds ${id}`]: null }), suite: "Area 2" }),
    },

    create_release: { "": ({ id }) => ({ name: `Release ${id}` }) },
    update_release: { "": ({ id }) => ({ key: "v1", description: `${id}` }) },

    add_link: { "": ({ id }) => link(id) },
    remove_link: { "": async ({ id }) => ({ key: (await lead.call("add_link", link(id))).key }) },
    upload_file: { "": ({ id }) => piece(id) },
    upload_attachment: { "": ({ id }) => piece(id) },
    add_attachment: { "": ({ id }) => attachment(id) },
    remove_attachment: {
      "": async ({ id }) => ({ key: (await lead.call("add_attachment", attachment(id))).key }),
    },
  };
}
