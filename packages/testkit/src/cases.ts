import { saveCases, seedSampleProject } from "@proctor/tms";
import { newTenant, type TestTenant } from "./tenant.ts";

type CaseWrite = Parameters<typeof saveCases>[1][number];

export function asLead({ lead, clock }: TestTenant) {
  const author = {
    personId: lead.person.id,
    via: "person" as const,
    sessionId: null,
    client: null,
  };
  return { author, now: clock.now() };
}

/** Stores cases as an import would, however untidy they are. */
export async function storeCases(tenant: TestTenant, writes: CaseWrite[]): Promise<void> {
  for (let start = 0; start < writes.length; start += 1000) {
    const batch = writes.slice(start, start + 1000);
    await tenant.transaction((db) => saveCases({ db, ...asLead(tenant) }, batch, "import"));
  }
}

/** A tenant whose project holds the sample shop's cases, TC-1 to TC-12. */
export async function sampleTenant(): Promise<TestTenant> {
  const tenant = await newTenant();
  await tenant.transaction((db) => seedSampleProject({ db, ...asLead(tenant) }));
  return tenant;
}
