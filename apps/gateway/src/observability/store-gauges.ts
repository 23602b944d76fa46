import { onlyRow, statement } from "@proctor/db";
import { Gauge, type Registry } from "prom-client";
import type { Core } from "../core.ts";

const backlogs = statement<{ unsealed: number; jobWait: number }>(`
  select (select coalesce(sum(cardinality(ids)), 0) from audit_unsealed)::int as unsealed,
    (select coalesce(extract(epoch from now() - min(start_after)), 0)::float from pgboss.job
      where state < 'active' and start_after < now()) as "jobWait"`);

/** Returns what to call before each scrape, so that calls pay nothing for these. */
export function storeGauges({ database, services }: Core, registry: Registry): () => Promise<void> {
  const gauge = (name: string, help: string, ...labelNames: string[]) =>
    new Gauge({ name: `proctor_${name}`, help, labelNames, registers: [registry] });
  const up = gauge("store_up", "Whether this process gets answers from the store", "store");
  const connections = gauge("database_connections", "This process's pool, by state", "state");
  const isFull = gauge("audit_buffer_full", "Whether calls are refused until events are stored");
  const unsealed = gauge("audit_unsealed_events", "Events that wait to be sealed, in all orgs");
  const jobWait = gauge("job_wait_seconds", "How long the oldest job that is due has waited");

  return async () => {
    const { totalCount, idleCount } = database.pool;
    connections.set({ state: "busy" }, totalCount - idleCount);
    connections.set({ state: "idle" }, idleCount);
    isFull.set(Number(!services.audit.hasRoom));
    const [waiting, isRedisUp] = await Promise.all([
      backlogs(database.system).then(onlyRow, () => undefined),
      services.counters.isReady(),
    ]);
    up.set({ store: "database" }, Number(waiting !== undefined));
    up.set({ store: "counters" }, Number(isRedisUp));
    if (!waiting) return;
    unsealed.set(waiting.unsealed);
    jobWait.set(waiting.jobWait);
  };
}
