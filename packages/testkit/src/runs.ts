import { onlyRow } from "@proctor/db";
import type { CaseContent } from "@proctor/db/cases";
import { sessions } from "@proctor/db/sessions";
import { saveCases } from "@proctor/tms";
import { eq } from "drizzle-orm";
import type { Actor } from "./actor.ts";
import { asLead } from "./cases.ts";
import { newTenant, type TestTenant } from "./tenant.ts";

export type CaseSeed = Partial<CaseContent> & { suite?: string; aliases?: string[] };

export function stepsOf(count: number, expected = "The page shows it") {
  return Array.from({ length: count }, (_, index) => ({
    action: `Do thing ${index + 1}`,
    expected,
  }));
}

/** A tenant whose cases are TC-1 onwards: by default of three steps, in the suite Checkout. */
export async function tenantWithCases(seeds: CaseSeed[], existing?: TestTenant) {
  const tenant = existing ?? (await newTenant());
  const writes = seeds.map(({ suite = "Checkout", aliases, ...content }, index) => ({
    suite,
    aliases,
    content: { title: `Case ${index + 1}`, steps: stepsOf(3), ...content },
  }));
  await tenant.transaction((db) => saveCases({ db, ...asLead(tenant) }, writes, "import"));
  return tenant;
}

/** Undoes an agent's session as the lead, and gives the changes that had to stay. */
export async function undoRunChanges({ lead, transaction }: TestTenant, agent: Actor) {
  const session = await transaction((db) =>
    db.select().from(sessions).where(eq(sessions.grantId, agent.id)),
  );
  const { kept } = await lead.call("undo_session", { id: onlyRow(session).id });
  return kept.map(({ key, why }) => ({ key, why }));
}
