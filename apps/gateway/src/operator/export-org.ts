import type { Db } from "@proctor/contract";
import pg from "pg";
import type { Core } from "../core.ts";
import { version } from "../package-files.ts";
import { filesInBucket, orgIdOf, ownedBy } from "./org-rows.ts";
import { readOut } from "./read-out.ts";
import { linesOf, listTables, type Table } from "./tables.ts";

const CREDENTIAL_TABLES = new Set(["passwords", "sign_in_links", "oauth_records"]);

function withoutCredentials({ name, columns }: Table): string {
  const selected = (column: string) =>
    name === "orgs" && column === "settings"
      ? "settings #- '{signOn,provider,sealedSecret}' as settings"
      : pg.escapeIdentifier(column);
  return columns
    .filter((column) => !column.startsWith("sealed_"))
    .map(selected)
    .join(", ");
}

/** Everything that Proctor holds of one org but its credentials, as `{table, row}` lines. */
export async function exportOrg(core: Core, { org: key, file }: { org: string; file: string }) {
  const orgId = await orgIdOf(core, key);
  const rows: Record<string, number> = {};
  function entries(table: string, batch: string[]): string[] {
    rows[table] = (rows[table] ?? 0) + batch.length;
    // A stored JSON text keeps the line breaks between its tokens.
    return batch.map((row) => `{"table":"${table}","row":${row.replace(/[\r\n]/g, " ")}}`);
  }
  async function* lines(db: Db) {
    const time = core.services.clock();
    yield [JSON.stringify({ format: "proctor-org-1", org: key, version, time })];
    for (const table of await listTables(db)) {
      const owned = ownedBy(orgId, table);
      if (!owned || CREDENTIAL_TABLES.has(table.name)) continue;
      const query = `select row_to_json(kept)::text as line
        from (select ${withoutCredentials(table)} from ${table.name} where ${owned}) kept`;
      for await (const batch of linesOf(db, table, query)) yield entries(table.name, batch);
    }
    for (const { file, get } of await filesInBucket(core, db, orgId)) {
      let position = 0;
      for await (const chunk of (await get()) as AsyncIterable<Buffer>) {
        const bytes = `\\x${chunk.toString("hex")}`;
        const piece = { project_id: file.projectId, file: file.id, position, bytes };
        yield entries("file_pieces", [JSON.stringify(piece)]);
        position += chunk.length;
      }
    }
  }
  await readOut(core, file, { tool: "export_org", orgId }, lines);
  return { file, rows };
}
