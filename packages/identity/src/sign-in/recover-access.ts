import { email, quote, Refusal, slug, type Services } from "@proctor/contract";
import { onlyRow, raiseOrgVersion, type Database } from "@proctor/db";
import { orgs, people } from "@proctor/db/identity";
import { accessEvent, storeEvent, validate } from "@proctor/guard";
import { and, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import { findOrg } from "../orgs/find-org.ts";
import { OPERATOR_ORIGIN } from "../orgs/operator-events.ts";
import { issueSignInLink } from "../orgs/sign-in-links.ts";

const request = z.strictObject({ email, org: slug.optional(), admin: z.boolean().optional() });

async function orgOf(database: Database, wanted: z.output<typeof request>) {
  if (wanted.admin) {
    const org = wanted.org && (await findOrg(database, wanted.org));
    if (!org) throw new Refusal("not_found", "--admin needs --org, with the key of an org.");
    return org;
  }
  const found = await database.system
    .select({ id: orgs.id, key: orgs.key })
    .from(people)
    .innerJoin(orgs, eq(orgs.id, people.orgId))
    .where(
      and(
        eq(people.email, wanted.email),
        isNull(people.removedAt),
        wanted.org === undefined ? undefined : eq(orgs.key, wanted.org),
      ),
    )
    .orderBy(orgs.key);
  const [org, ...others] = found;
  if (!org) {
    const remedy = "To add them as an admin, pass --org and --admin.";
    throw new Refusal("not_found", `${quote(wanted.email)} is not a member. ${remedy}`);
  }
  if (others.length === 0) return org;
  const keys = found.map(({ key }) => key).join(", ");
  throw new Refusal("invalid_input", `This address is in several orgs. Pass --org: ${keys}.`);
}

/** An operator's act, on the database directly. The org's audit log shows it. */
export async function recoverAccess(
  database: Database,
  { clock, publicUrl }: Services,
  given: z.input<typeof request>,
) {
  const wanted = validate(request, given);
  const { email, admin = false } = wanted;
  const org = await orgOf(database, wanted);
  const now = clock();
  return database.transaction({ orgId: org.id }, async (db) => {
    if (admin) {
      const set = { role: "admin" as const, removedAt: null };
      await db
        .insert(people)
        .values({ email, ...set, createdAt: now })
        .onConflictDoUpdate({ target: [people.email, people.orgId], set });
      raiseOrgVersion(db);
    }
    const { id, role } = onlyRow(await db.select().from(people).where(eq(people.email, email)));
    const origin = OPERATOR_ORIGIN;
    const access = { tool: "sign_in_link", orgId: org.id, email, origin, details: { admin } };
    await storeEvent(db, accessEvent(access, now));
    const signInUrl = await issueSignInLink(db, publicUrl, { org, id }, now);
    return { org: org.key, email, role, signInUrl };
  });
}
