import { ciRun, tenantWithCases, usesPostgres } from "@proctor/testkit";
import fc from "fast-check";
import { expect, it } from "vitest";

const KEYS = ["ALL", "REQ-0", "REQ-1", "REQ-2"];
const CASES = 6;

async function project() {
  const tenant = await tenantWithCases(
    Array.from({ length: CASES }, (_, index) => ({ requirements: ["ALL", `REQ-${index % 3}`] })),
  );
  const { lead } = tenant;
  await lead.call("set_configurations", { configurations: [{ name: "A" }, { name: "B" }] });
  await lead.call("create_release", { name: "1.0" });
  await lead.call("save_requirements", { requirements: KEYS.map((key) => ({ key, title: key })) });
  const run = { title: "Run", suites: ["Checkout"] };
  await lead.call("create_run", { ...run, release: "1.0" });
  await lead.call("create_run", { ...run, configurations: ["A", "B"] });

  /** The list is remembered between reads, while one requirement is always counted afresh. */
  async function expectFreshList() {
    for (const release of [undefined, "1.0"]) {
      const { requirements } = await lead.call("list_requirements", { release });
      const alone = await Promise.all(
        KEYS.map((key) => lead.call("get_requirement", { key, release })),
      );
      expect(requirements).toEqual(alone.map((one) => ({ ...one, cases: undefined })));
    }
  }
  return { tenant, lead, expectFreshList };
}

it("lists what a fresh count gives, whatever has happened since the last list", async () => {
  const { tenant, lead, expectFreshList } = await project();
  const report = (actor, { key, status, pick }) =>
    actor.call("report_result", {
      case: key,
      status,
      ...(pick === 0 ? { run: "R-1" } : { run: "R-2", configuration: pick === 1 ? "A" : "B" }),
    });
  const acts = {
    report: (step) => report(lead, step),
    async retract(step) {
      const { result } = await report(lead, { ...step, status: "skipped" });
      await expectFreshList();
      await lead.call("retract_result", { key: result });
    },
    async undo({ key }) {
      const agent = await tenant.agent();
      const run = await agent.call("create_run", { title: "Own", cases: [key] });
      await agent.call("report_result", {
        run: run.key,
        case: key,
        status: "blocked",
        notes: "Down",
      });
      await expectFreshList();
      await lead.call("undo_session", { id: (await agent.call("get_project")).session.id });
    },
    upload: ({ key, pick }) => ciRun(lead, { [`${key} works`]: pick === 0 ? null : "Error: no" }),
    move: ({ pick }) => lead.call("update_run", { key: "R-2", release: pick ? "1.0" : null }),
    async relink({ key, pick }) {
      const { version } = await lead.call("get_case", { key });
      const requirements = [`REQ-${pick}`];
      await lead.call("update_case", { key, expectedVersion: version, requirements });
    },
    async merge({ key }) {
      await lead.call("merge_cases", { keep: key === "TC-1" ? "TC-2" : "TC-1", duplicates: [key] });
      await expectFreshList();
      await lead.call("unarchive_cases", { keys: [key] });
    },
  };
  const step = fc.record({
    act: fc.constantFrom("report", "report", ...Object.keys(acts)),
    key: fc.integer({ min: 1, max: CASES }).map((number) => `TC-${number}`),
    status: fc.constantFrom("passed", "failed", "blocked"),
    pick: fc.nat(2),
  });
  for (const one of fc.sample(step, { seed: 1, numRuns: 35, unbiased: true })) {
    tenant.clock.advance(1_000);
    await acts[one.act](one);
    await expectFreshList();
  }
});

it("forgets a result whose item was deleted between two lists", async () => {
  const { lead, expectFreshList } = await project();
  const { result } = await lead.call("report_result", {
    run: "R-1",
    case: "TC-1",
    status: "failed",
  });
  await expectFreshList();
  await lead.call("retract_result", { key: result });
  await lead.call("remove_run_cases", { key: "R-1", cases: ["TC-1"] });
  await expectFreshList();
});

it.skipIf(!usesPostgres)(
  "counts a result that was not yet committed at the last list",
  async () => {
    const { tenant, lead, expectFreshList } = await project();
    await expectFreshList();
    const failed = `update run_items set outcome = 'failed', result = 1, reported_at = now(),
    changed_in = pg_current_xact_id() where run = 1 and case_number = 1`;
    await tenant.transaction(async (db) => {
      await db.$client.query({ text: failed });
      await expectFreshList();
    });
    expect((await lead.call("list_requirements")).totals.failing).toBe(2);
  },
);
