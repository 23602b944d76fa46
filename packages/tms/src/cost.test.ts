import { importRecords, jsonLines, stepsOf, tenantWithCases, upload } from "@proctor/testkit";
import { beforeAll, describe, expect, it } from "vitest";
import { importFiles } from "./imports/import-cases.ts";
import { runOperations } from "./runs/operations.ts";

const CASES = 1_500;
const operations = [...runOperations, importFiles];

const countRows = {
  text: `select sum(pg_stat_get_xact_tuples_returned(oid))::int as rows from pg_class
    where relnamespace = 'public'::regnamespace`,
};

describe.each(["custom", "generic"])("rows read in a new project, with %s plans", (mode) => {
  let tenant;

  /** Calls a handler, with the writes that it leaves for the commit, and counts the rows read. */
  const rowsReadBy = (name, input) =>
    tenant.transaction(async (db) => {
      const { lead, project, clock } = tenant;
      const writes = [];
      await db.$client.query({ text: `set local plan_cache_mode = force_${mode}_plan` });
      const context = {
        db: Object.assign(Object.create(db), { withCommit: (send) => writes.push(send) }),
        author: { personId: lead.person.id, via: "person", sessionId: null, client: null },
        caller: { grant: { id: lead.id, kind: "person" } },
        project,
        services: tenant.gateway.services,
        now: clock.now(),
        changed() {},
        progress() {},
        signal: () => new AbortController().signal,
      };
      const before = await db.$client.query(countRows);
      await operations.find((operation) => operation.name === name).run(context, input);
      for (const send of writes) await send();
      return (await db.$client.query(countRows)).rows[0].rows - before.rows[0].rows;
    });

  beforeAll(async () => {
    tenant = await tenantWithCases(
      Array.from({ length: CASES }, (_, index) => ({
        steps: stepsOf(1),
        suite: `Suite ${index % 150}`,
        tags: ["all"],
        requirements: [`REQ-${index % 100}`],
      })),
    );
    await tenant.lead.call("create_release", { name: "1.0" });
    await tenant.lead.call("create_run", { title: "Long", tags: ["all"], release: "1.0" });
  });

  it("does not grow with the run, for a report", async () => {
    const rows = await rowsReadBy("report_result", {
      run: "R-1",
      case: "TC-700",
      status: "failed",
    });
    expect(rows).toBeGreaterThan(5);
    expect(rows).toBeLessThan(60);
  });

  it("grows no faster than the cases, for uploads and overviews", async () => {
    const shard = (body) => {
      const tests = Array.from(
        { length: CASES },
        (_, index) => `<testcase name="TC-${index + 1}">${body}</testcase>`,
      );
      const files = [{ name: "junit.xml", content: `<testsuite>${tests.join("")}</testsuite>` }];
      return { files, build: "7", shard: "1", release: "1.0" };
    };
    for (const [name, input] of [
      ["report_ci_run", shard("<failure/>")],
      ["get_release", { key: "1.0" }],
      ["report_ci_run", shard("")],
      ["get_run", { key: "R-2" }],
      ["list_run_items", { key: "R-2", failuresFirst: true }],
      ["list_run_suites", { key: "R-2" }],
      ["list_automated_cases", {}],
      ["list_requirements", {}],
      ["get_requirement", { key: "REQ-1", release: "1.0" }],
    ]) {
      expect.soft((await rowsReadBy(name, input)) / CASES, name).toBeLessThan(30);
    }
  });

  it("leaves out the cases of other suites, for a small import without ids", async () => {
    // Until then, what other tests left decides whether the suite's index looks any better.
    const imported = Array.from({ length: CASES }, (_, index) => ({
      id: `C${index}`,
      title: `Imported ${index}`,
      suite: "Imported",
    }));
    await importRecords(tenant.lead, imported);
    const analyze = { text: "analyze case_versions, case_imports" };
    await tenant.gateway.database.system.$client.query(analyze);
    const file = jsonLines([{ title: "New", suite: "Suite 7", steps: stepsOf(1) }]);
    const uploads = [await upload(tenant.lead, "one.jsonl", file)];
    expect(await rowsReadBy("import_cases", { uploads })).toBeLessThan(CASES);
  });
});
