import type { TestGateway } from "@proctor/testkit";

/** What a gateway at 10,000 calls a second stores at a time. */
const INSERT = 500;

/** Reads by one agent, a millisecond apart, with ids that sort by time as real ones do. */
const insertEvents = `
  insert into audit_events (org_id, id, time, project, person, grant_id, grant_label, session_id,
    client, ip, face, server, tool, tier, outcome, duration_ms, arguments, returned)
  select $1, (lpad(to_hex(n), 12, '0') || '70008000000000000000')::uuid,
    now() + n * interval '1 ms', 'web', 'lead@example.com', $1, 'bench', $1, 'bench/1.0.0',
    '127.0.0.1', 'mcp', 'proctor', 'get_case', 'read', 'ok', 1.5,
    json_build_object('key', 'TC-' || n), array['TC-' || n]
  from generate_series($2::bigint, $2::bigint + ${INSERT - 1}) n`;

export async function seedEvents(
  { database }: TestGateway,
  org: string,
  from: number,
  count: number,
) {
  for (let first = from; first < from + count; first += INSERT) {
    await database.pool.query(insertEvents, [org, first]);
  }
}
