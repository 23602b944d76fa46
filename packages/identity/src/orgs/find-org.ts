import { slug } from "@proctor/contract";
import type { Database } from "@proctor/db";
import { orgs } from "@proctor/db/identity";
import { eq } from "drizzle-orm";

/** For sign-in and the operator, who come before any tenant. */
export async function findOrg(database: Database, key: string) {
  if (!slug.safeParse(key).success) return undefined;
  const [org] = await database.system.select().from(orgs).where(eq(orgs.key, key));
  return org;
}
