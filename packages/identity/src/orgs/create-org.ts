import { email, quote, Refusal, slug, text, type Services } from "@proctor/contract";
import { onlyRow, type Database } from "@proctor/db";
import { orgs, people } from "@proctor/db/identity";
import { validate } from "@proctor/guard";
import { z } from "zod";
import { DAY_MS, issueGrant } from "../tokens/grants.ts";
import { auditOperator } from "./operator-events.ts";
import { issueSignInLink } from "./sign-in-links.ts";

/** The console lives at `/<org>`, beside these. */
const SERVER_PATHS = [
  "api",
  "assets",
  "auth",
  "files",
  "healthz",
  "mcp",
  "metrics",
  "oauth",
  "readyz",
  "sign-in",
];

const newOrg = z.strictObject({
  org: slug.refine((key) => !SERVER_PATHS.includes(key), `must not be ${SERVER_PATHS.join(", ")}`),
  name: text(100).optional(),
  email,
});

/** An operator's act, on the database directly: it comes before any tenant. */
export async function createOrg(
  database: Database,
  { tokens, clock, publicUrl }: Services,
  request: z.input<typeof newOrg>,
) {
  const input = validate(newOrg, request);
  const now = clock();
  return database.systemTransaction(async (db) => {
    const [org] = await db
      .insert(orgs)
      .values({ key: input.org, name: input.name ?? input.org, createdAt: now })
      .onConflictDoNothing()
      .returning();
    if (!org) {
      const remedy = "To get in again, use proctor sign-in-link.";
      throw new Refusal("duplicate", `The org ${quote(input.org)} exists. ${remedy}`);
    }
    const admin = onlyRow(
      await db
        .insert(people)
        .values({ orgId: org.id, email: input.email, role: "admin", createdAt: now })
        .returning(),
    );
    const wanted = { org, personId: admin.id, label: "proctor init", lifetimeMs: DAY_MS };
    const { grant, token } = await issueGrant(db, tokens, wanted, now);
    const details = { admin: admin.email };
    await auditOperator(db, { tool: "create_org", orgId: org.id, grant, details }, now);
    return {
      org: org.key,
      email: admin.email,
      token,
      expiresAt: grant.expiresAt.toISOString(),
      signInUrl: await issueSignInLink(db, publicUrl, { org, id: admin.id }, now),
    };
  });
}
