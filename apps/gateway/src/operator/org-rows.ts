import { notFound, Refusal, type Db } from "@proctor/contract";
import { files } from "@proctor/db/attachments";
import { projects } from "@proctor/db/identity";
import { findOrg } from "@proctor/identity";
import { and, eq, getTableColumns, isNotNull } from "drizzle-orm";
import pg from "pg";
import type { Core } from "../core.ts";
import type { Table } from "./tables.ts";

export async function orgIdOf({ database }: Core, key: string): Promise<string> {
  const org = await findOrg(database, key);
  if (!org) throw notFound("org", key);
  return org.id;
}

/** The condition for an org's rows, or nothing for a table that is no org's. */
export function ownedBy(orgId: string, { name, columns }: Table): string | undefined {
  const id = pg.escapeLiteral(orgId);
  if (name === "orgs") return `id = ${id}`;
  if (columns.includes("org_id")) return `org_id = ${id}`;
  if (!columns.includes("project_id")) return undefined;
  return `project_id in (select id from projects where org_id = ${id})`;
}

/** Refuses when there are some and this process cannot reach them. */
export async function filesInBucket({ services: { bucket } }: Core, db: Db, orgId: string) {
  const moved = await db
    .select(getTableColumns(files))
    .from(files)
    .innerJoin(projects, eq(projects.id, files.projectId))
    .where(and(eq(projects.orgId, orgId), isNotNull(files.movedAt)));
  return moved.map((file) => {
    if (bucket) return { file, get: () => bucket.get(file), delete: () => bucket.delete(file) };
    throw new Refusal("unavailable", "This org has files in a bucket. Set PROCTOR_S3_URL.");
  });
}
