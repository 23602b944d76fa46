import { newTenant, startTestGateway } from "@proctor/testkit";
import type { Scenario } from "../harness/bench.ts";
import { verifyLog } from "../harness/verify-log.ts";

const BURST = 50_000;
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

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1_000;
}

export const auditChain: Scenario = {
  name: "audit-chain",
  description: "Sealing and verifying an audit log that grows to five million events",
  async run(bench) {
    const gateway = await startTestGateway();
    bench.onClose(() => gateway.close());
    const { org, lead } = await newTenant(gateway);
    const chain = gateway.services.auditChain;
    const total = bench.size(5_000_000, 2 * BURST);
    let lastBurst = 0;
    for (let stored = 0; stored < total; stored += BURST) {
      for (let first = stored; first < stored + BURST; first += INSERT) {
        await gateway.database.pool.query(insertEvents, [org.id, first]);
      }
      lastBurst = await seconds(() => chain.sealAll(org.id));
    }
    bench.target("Events sealed a second, at full size", BURST / lastBurst, { atLeast: 5_000 });
    const idle = await seconds(() => chain.sealWaiting());
    bench.target("Milliseconds to find that nothing waits", idle * 1_000, { under: 100 });
    const verifying = await seconds(async () => {
      const { ok, problems } = await verifyLog(lead);
      if (!ok) throw new Error(JSON.stringify(problems));
    });
    bench.target("Events verified a second", total / verifying, { atLeast: 20_000 });
  },
};
