import { upstreams, upstreamTools as tools } from "@proctor/db/upstreams";
import { defineSystemJob } from "@proctor/guard";
import { and, eq, inArray, isNotNull, isNull, lt, or } from "drizzle-orm";
import { takeLapsedLinks } from "./connections/lapsed-links.ts";
import { selectUpstreams } from "./upstream.ts";

const CHECK_EVERY_MS = 15 * 60_000;
const CHECKS_A_TURN = 100;

/** Closes the browsers, and other state, of sessions that are over. */
export const endLapsedConnections = defineSystemJob({
  name: "end_lapsed_connections",
  everySeconds: 60,
  async run({ database, services, now }) {
    const links = await takeLapsedLinks(database.system, now);
    if (links.length === 0) return;
    const ids = links.map(({ upstreamId }) => upstreamId);
    const owners = await selectUpstreams(database.system).where(inArray(upstreams.id, ids));
    await Promise.all(
      owners.flatMap((upstream) =>
        links
          .filter(({ upstreamId }) => upstreamId === upstream.id)
          .map((link) => services.upstreams.end(upstream, link)),
      ),
    );
  },
});

/** Finds faults and changed tools while no agent is calling. It needs no person's account and starts no command. */
export const checkIdleUpstreams = defineSystemJob({
  name: "check_idle_upstreams",
  everySeconds: 60,
  async run({ database, services, now }) {
    const lackingApproved = database.system
      .select({ id: tools.upstreamId })
      .from(tools)
      .where(and(eq(tools.state, "approved"), eq(tools.isListed, false)));
    const isDue = or(
      isNotNull(upstreams.problem),
      inArray(upstreams.id, lackingApproved),
      lt(upstreams.checkedAt, new Date(now.getTime() - CHECK_EVERY_MS)),
    );
    const due = await selectUpstreams(database.system)
      .where(and(isDue, isNotNull(upstreams.url), isNull(upstreams.sealedOauthClient)))
      .orderBy(upstreams.checkedAt)
      .limit(CHECKS_A_TURN);
    await Promise.all(due.map((upstream) => services.upstreams.check(upstream)));
  },
});
