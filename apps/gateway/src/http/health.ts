import { sql } from "drizzle-orm";
import type { FastifyInstance } from "fastify";
import type { Core } from "../core.ts";
import type { Drain } from "./drain.ts";

export function healthRoutes(
  app: FastifyInstance,
  { database, services }: Core,
  drain: Drain,
): void {
  const options = { config: { anyHost: true } };

  app.get("/healthz", options, async () => ({ status: "ok" }));

  app.get("/readyz", options, async (_request, reply) => {
    if (drain.isDraining) return reply.code(503).send({ status: "draining" });
    const [isDatabaseUp, areCountersUp] = await Promise.all([
      database.system.execute(sql`select`).then(
        () => true,
        () => false,
      ),
      services.counters.isReady(),
    ]);
    // Without Redis every guard still holds, so the process stays in rotation.
    const status = !isDatabaseUp ? "unavailable" : areCountersUp ? "ok" : "degraded";
    const state = (isUp: boolean) => (isUp ? "up" : "down");
    return reply
      .code(isDatabaseUp ? 200 : 503)
      .send({ status, database: state(isDatabaseUp), counters: state(areCountersUp) });
  });
}
