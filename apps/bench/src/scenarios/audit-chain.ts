import { newTenant, startTestGateway } from "@proctor/testkit";
import type { Scenario } from "../harness/bench.ts";
import { seedEvents } from "../harness/events.ts";
import { verifyLog } from "../harness/verify-log.ts";

const BURST = 50_000;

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
      await seedEvents(gateway, org.id, stored, BURST);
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
