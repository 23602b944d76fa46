import { Shuttle, statement, type Database } from "@proctor/db";

// As a subquery, the list has no length to tempt Postgres into planning anew each time.
const findVersions = statement<{ id: string; version: number }, [string[]]>(
  "select id, version from orgs where id = any((select $1::uuid[])::uuid[])",
);

/** Asks Postgres for an org's version on every call, so that no revocation is missed. */
export function orgVersions(database: Database): Shuttle<string, number | undefined> {
  return new Shuttle(async (orgIds) => {
    const rows = await findVersions(database.system, [...new Set(orgIds)]);
    const versions = new Map(rows.map(({ id, version }) => [id, version]));
    return orgIds.map((id) => versions.get(id));
  });
}
