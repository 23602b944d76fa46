import { testRail, TestRailClient } from "@proctor/connectors";
import {
  defineOperation,
  defineOutsideOperation,
  quote,
  Refusal,
  text,
  type Transaction,
} from "@proctor/contract";
import { updateProjectSetting } from "@proctor/db";
import { testRailConnections as connections } from "@proctor/db/testrail";
import { sql } from "drizzle-orm";
import { z } from "zod";
import {
  findConnection,
  keyPurpose,
  lockConnection,
  requireConnection,
  testRailSetting,
  type Connection,
} from "./connection.ts";
import { syncTestRail } from "./job.ts";
import { describeConnection, statusOutput } from "./status.ts";

const KEY = "testrail";
const DEFAULT_MINUTES = 15;

const settings = {
  push: z.boolean().optional().describe("Send promoted cases and signed-off runs to TestRail."),
  everyMinutes: z
    .int()
    .max(1_440)
    .refine(
      (minutes) => minutes === 0 || minutes >= 5,
      "use 5 or more, or 0 to sync only on request",
    )
    .optional(),
};

/** Any page's address will do, as people copy it from the browser. */
const baseOf = ({ origin, pathname }: URL) => origin + pathname.replace(/\/(index\.php.*)?$/, "");

function pushSince(push: boolean | undefined, earlier: Connection | undefined, now: Date) {
  if (push === undefined) return earlier?.pushSince ?? null;
  return push ? (earlier?.pushSince ?? now) : null;
}

const nextRevision = sql`${connections.revision} + 1`;

async function requestSync(db: Transaction, now: Date): Promise<void> {
  await db.update(connections).set({ dueAt: now });
  syncTestRail.enqueue(db, undefined, { key: "now" });
}

/** Ids mean nothing in another project or instance, and pushing by them would edit strangers. */
function assertSameProject(earlier: Connection | undefined, url: string, projectId: number): void {
  if (!earlier || (earlier.url === url && earlier.remoteProject === projectId)) return;
  if (!earlier.syncedAt && !earlier.startedAt) return;
  throw new Refusal(
    "invalid_input",
    `This project mirrors ${quote(earlier.remoteName)} (${earlier.remoteProject}) at ${earlier.url}. ` +
      "Make a new project for another one.",
  );
}

export const connectTestRail = defineOutsideOperation({
  name: "connect_testrail",
  description:
    "Connect the project to a TestRail project, or replace its credentials, and start a sync. " +
    "It only pulls unless push is set. The API key is stored encrypted and never shown again.",
  tier: "contained",
  role: "lead",
  toolset: "testrail",
  unaudited: ["apiKey"],
  input: z.strictObject({
    url: text(500),
    account: text(254).describe("The e-mail address that signs in to TestRail."),
    apiKey: text(500),
    projectId: z.int32().min(1).describe("The number in the TestRail project's address."),
    ...settings,
  }),
  output: statusOutput,
  async run(context, { account, apiKey, projectId, ...input }) {
    const { services, now, author, project } = context;
    const url = baseOf(services.outbound.check(input.url));
    assertSameProject(await findConnection(context.db), url, projectId);
    const client = new TestRailClient(
      services.outbound,
      { url, account, apiKey },
      { signal: context.signal() },
    );
    const { name } = await client.get(`get_project/${projectId}`, testRail.project);
    const sealedKey = await services.vault.seal(keyPurpose(project), apiKey);
    await context.transaction(async (db) => {
      const earlier = await lockConnection(db);
      assertSameProject(earlier, url, projectId);
      const row = {
        url,
        account,
        sealedKey,
        remoteProject: projectId,
        remoteName: name,
        personId: author.personId,
        everyMinutes: input.everyMinutes ?? earlier?.everyMinutes ?? DEFAULT_MINUTES,
        pushSince: pushSince(input.push, earlier, now),
        failure: null,
      };
      await db
        .insert(connections)
        .values(row)
        .onConflictDoUpdate({
          target: connections.projectId,
          set: { ...row, revision: nextRevision },
        });
      await updateProjectSetting(db, testRailSetting, () => ({ connected: true }));
      await requestSync(db, now);
    });
    context.changed({ kind: "testrail_connected", key: KEY });
    return describeConnection(context);
  },
});

export const updateTestRail = defineOperation({
  name: "update_testrail",
  description: "Switch pushing to TestRail on or off, or change how often the project syncs.",
  tier: "contained",
  role: "lead",
  toolset: "testrail",
  input: z.strictObject(settings),
  output: statusOutput,
  async run(context, { push, everyMinutes }) {
    const { db, now } = context;
    const earlier = await requireConnection(db);
    await db
      .update(connections)
      .set({ everyMinutes, pushSince: pushSince(push, earlier, now), revision: nextRevision });
    await requestSync(db, now);
    context.changed({ kind: "testrail_updated", key: KEY });
    return describeConnection(context);
  },
});

export const startTestRailSync = defineOperation({
  name: "sync_testrail",
  description: "Start a sync with TestRail in the background. get_testrail shows how it goes.",
  tier: "contained",
  toolset: "testrail",
  input: z.strictObject({}),
  output: statusOutput,
  async run(context) {
    await requireConnection(context.db);
    await requestSync(context.db, context.now);
    context.changed({ kind: "testrail_sync_requested", key: KEY });
    return describeConnection(context);
  },
});

export const disconnectTestRail = defineOperation({
  name: "disconnect_testrail",
  description:
    "Stop syncing and erase the API key. All that was pulled stays, and TestRail is not touched.",
  tier: "contained",
  role: "lead",
  toolset: "testrail",
  input: z.strictObject({}),
  output: statusOutput,
  async run(context) {
    const { db } = context;
    await requireConnection(db);
    await db.update(connections).set({
      sealedKey: null,
      dueAt: null,
      pushSince: null,
      failure: null,
      revision: nextRevision,
    });
    await updateProjectSetting(db, testRailSetting, () => ({ connected: false }));
    context.changed({ kind: "testrail_disconnected", key: KEY });
    return describeConnection(context);
  },
});
