import { randomUUID } from "node:crypto";
import type { Clock } from "@proctor/contract";
import { KEY_REFRESH_MS } from "@proctor/identity";
import Fastify, { type FastifyBaseLogger } from "fastify";
import { apiRoutes } from "./api/routes.ts";
import { authRoutes } from "./auth/routes.ts";
import { consoleRoutes } from "./console/routes.ts";
import { openCore, type Core } from "./core.ts";
import { acceptOnlyJson, MAX_BODY_BYTES } from "./http/bodies.ts";
import { Drain } from "./http/drain.ts";
import { createEntrance } from "./http/entrance.ts";
import { healthRoutes } from "./http/health.ts";
import { checkHostAndOrigin } from "./http/hosts.ts";
import { answerErrorsAsProblems, answerUnroutable } from "./http/problems.ts";
import { mcpRoutes } from "./mcp/routes.ts";
import { oauthRoutes } from "./oauth/routes.ts";
import { observeRequests, type Observer } from "./observability/observer.ts";
import { watchedGuard } from "./observability/watched-guard.ts";
import { BadSetting, type Settings } from "./settings.ts";

export interface Gateway extends Core {
  /** Fails readiness, stops listening and lets calls finish. `close` comes after it. */
  drain(): Promise<void>;
}

async function createApp(core: Core, observers: Observer[], drain: Drain) {
  const { settings } = core;
  const app = Fastify({
    loggerInstance: core.log as FastifyBaseLogger,
    genReqId: () => randomUUID(),
    bodyLimit: MAX_BODY_BYTES,
    trustProxy: settings.trustedProxies.length > 0 && settings.trustedProxies,
    requestTimeout: 120_000,
    frameworkErrors: answerUnroutable,
  });
  observeRequests(app, observers);
  acceptOnlyJson(app);
  answerErrorsAsProblems(app);
  checkHostAndOrigin(app, settings.publicUrl);
  const entrance = createEntrance(core);
  healthRoutes(app, core, drain);
  authRoutes(app, core);
  await oauthRoutes(app, core);
  apiRoutes(app, core, entrance);
  await mcpRoutes(app, core, entrance);
  await consoleRoutes(app);
  return app;
}

/** Metrics and traces are loaded only when they are asked for. */
async function startTelemetry(core: Core, observers: Observer[]): Promise<void> {
  const { metrics, tracesUrl } = core.settings;
  if (metrics) {
    const { startMetrics } = await import("./observability/metrics.ts");
    observers.push(await startMetrics(core, metrics));
  }
  if (tracesUrl) {
    const { startTraces } = await import("./observability/traces.ts");
    observers.push(startTraces(core, tracesUrl));
  }
}

function followKeyChanges({ services, log }: Core): NodeJS.Timeout {
  const refresh = () =>
    services.tokens.refresh().catch((err: unknown) => log.warn({ err }, "keys not refreshed"));
  return setInterval(() => void refresh(), KEY_REFRESH_MS).unref();
}

export async function startGateway(settings: Settings, clock?: Clock): Promise<Gateway> {
  const core = await openCore(settings, clock);
  const drain = new Drain();
  const observers: Observer[] = [drain];
  const keyTimer = followKeyChanges(core);
  const closeCore = async () => {
    clearInterval(keyTimer);
    await Promise.all([core.close(), ...observers.map(async (observer) => observer.close?.())]);
  };
  try {
    await startTelemetry(core, observers);
    const watchers = observers.map(({ call }) => call);
    const guard = watchedGuard(core.guard, core.services.registry, watchers);
    const app = await createApp({ ...core, guard }, observers, drain);
    await app.listen({ host: settings.host, port: settings.port }).catch((error: Error) => {
      throw new BadSetting(`HOST and PORT cannot be listened on: ${error.message}`);
    });
    if (settings.runsJobs) core.jobs.start();
    return {
      ...core,
      drain: () => drain.run(app, settings.drainSeconds * 1_000),
      close: () => app.close().then(closeCore, closeCore),
    };
  } catch (error) {
    await closeCore();
    throw error;
  }
}
