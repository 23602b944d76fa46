import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import {
  exportRecords,
  importRecords,
  jsonLines,
  newTenant,
  serveProcess,
  startTestGateway,
  stepsOf,
  upload,
} from "@proctor/testkit";
import { expect, onTestFinished, test, vi } from "vitest";

const records = (count) =>
  Array.from({ length: count }, (_, index) => ({
    id: `C${index}`,
    title: `Pays order ${index} by ${index % 2 ? "card" : "voucher"}`,
    suite: `Area ${index % 7}`,
    steps: stepsOf(3),
    priority: "Blocker",
  }));

test("one large import, in the bulk process, stores what many small ones do in the gateway", async () => {
  const [large, small] = [await newTenant(), await newTenant()];
  const tasks = vi.spyOn(large.gateway.services.bulk, "run");
  onTestFinished(() => tasks.mockRestore());
  const cases = records(2_200);
  const edited = cases.map((one, index) =>
    index % 3 ? one : { ...one, title: `Refund ${index}` },
  );
  for (const file of [cases, edited]) {
    for (let start = 0; start < file.length; start += 50) {
      await importRecords(small.lead, file.slice(start, start + 50));
    }
  }
  expect(tasks).not.toHaveBeenCalled();
  expect(await importRecords(large.lead, cases)).toMatchObject({ newPriorities: ["Blocker"] });
  expect(await importRecords(large.lead, edited)).toMatchObject({ updated: 734, unchanged: 1_466 });
  expect(tasks).toHaveBeenCalledTimes(2);

  const seenBy = async ({ lead }) => ({
    cases: await exportRecords(lead),
    priorities: (await lead.call("get_project")).priorities,
    found: await Promise.all(
      ["refund 2100", "voucher 2050", "order 3"].map(async (query) =>
        (await lead.call("search_cases", { query })).cases.map(({ key }) => key),
      ),
    ),
  });
  const seen = await seenBy(large);
  expect(seen.priorities).toContain("Blocker");
  expect(seen.found[0][0]).toBe("TC-2101");
  expect(seen).toEqual(await seenBy(small));
});

test("an import whose process dies changes nothing, is audited, and can be sent again", async () => {
  const { lead, gateway } = await newTenant();
  const { bulk } = gateway.services;
  const uploads = [await upload(lead, "cases.jsonl", jsonLines(records(2_000)))];
  const run = bulk.run.bind(bulk);
  const killedHalfWay = vi.spyOn(bulk, "run").mockImplementationOnce((name, context, input) => {
    const progress = ({ message }) => message === "Importing cases" && bulk.close();
    return run(name, { ...context, progress }, input);
  });
  onTestFinished(() => killedHalfWay.mockRestore());

  expect(await lead.refusal("import_cases", { uploads })).toMatchObject({ code: "unavailable" });
  expect(await exportRecords(lead)).toEqual([]);
  expect((await lead.call("search_audit", { tool: "import_cases" })).events).toMatchObject([
    { outcome: "error" },
  ]);
  expect(await lead.call("import_cases", { uploads })).toMatchObject({ created: 2_000 });
});

test.runIf(process.platform === "linux")(
  "it does not outlive a gateway that is killed",
  async () => {
    const setup = await startTestGateway();
    const { lead } = await newTenant(setup);
    await setup.close();
    const served = await serveProcess(setup.env);
    await importRecords(lead, records(500));
    const [child] = readFileSync(`/proc/${served.pid}/task/${served.pid}/children`, "utf8").split(
      " ",
    );
    const command = () => readFile(`/proc/${child}/cmdline`, "utf8").catch(() => "");
    expect(await command()).toContain("bulk-process.js");
    await served.stop("SIGKILL");
    await vi.waitFor(async () => expect(await command()).toBe(""), { timeout: 30_000 });
  },
);
