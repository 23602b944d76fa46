import { cliSettings, newTenant, runProctor, type TestTenant } from "@proctor/testkit";
import type { Scenario } from "../harness/bench.ts";
import { seedCases } from "../harness/cases.ts";
import { seedEvents } from "../harness/events.ts";
import { writeJunitReport } from "../harness/junit.ts";
import { Neighbour } from "../harness/neighbour.ts";
import { verifyLog } from "../harness/verify-log.ts";

async function download(url = ""): Promise<void> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`A download failed: ${await response.text()}`);
  await response.body?.pipeTo(new WritableStream());
}

async function uploadRun({ lead }: TestTenant, tests: number, cases: number): Promise<string> {
  const file = await writeJunitReport(tests, cases);
  const { exitCode, stderr, json } = await runProctor(["upload-results", file], cliSettings(lead));
  if (exitCode !== 0) throw new Error(stderr);
  return (json() as { run: string }).run;
}

export const bulkWork: Scenario = {
  name: "bulk-work",
  description: "Large reports and a long audit log, while another tenant reads",
  async run(bench) {
    const [tests, events] = [bench.size(100_000, 10_000), bench.size(500_000, 50_000)];
    const gateway = await bench.gateway();
    const tenant = await newTenant(gateway.setup);
    const { org, lead } = tenant;
    const cases = tests / 10;
    await seedCases(tenant, cases);
    const [large, tenth] = [
      await uploadRun(tenant, tests, cases),
      await uploadRun(tenant, cases, cases),
    ];
    await seedEvents(gateway.setup, org.id, 0, events);
    await gateway.setup.services.auditChain.sealAll(org.id);
    const neighbour = await Neighbour.on(bench, gateway.setup);

    const report = async (run: string, format: "html" | "pdf") =>
      download((await lead.call("create_report", { run })).urls[format]);
    const works = {
      "a report as a page": () => report(large, "html"),
      "a tenth of it as a PDF": () => report(tenth, "pdf"),
      "verifying the log": async () => {
        if (!(await verifyLog(lead)).ok) throw new Error("The log did not verify");
      },
      "exporting the log": async () =>
        download((await lead.call("export_audit", { format: "csv" })).url),
    };
    const rows: Record<string, object> = {};
    for (const [what, work] of Object.entries(works)) {
      rows[what] = (await neighbour.beside(work)).figures;
    }
    console.table(rows);
  },
};
