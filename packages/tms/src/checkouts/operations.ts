import {
  defineChange,
  defineOperation,
  notFound,
  Refusal,
  timestamp,
  type TenantDb,
} from "@proctor/contract";
import { statement } from "@proctor/db";
import { checkoutScans } from "@proctor/db/checkouts";
import { and, desc, eq, lte } from "drizzle-orm";
import { z } from "zod";
import { fitted } from "../fitted.ts";
import { checkoutScan, type Scan } from "./scan.ts";

const MAX_CHECKOUTS = 20;
/** Earlier scans are kept for an undo alone. This is more than an agent may write in a day. */
const SCANS_KEPT = 250;

const { name: checkoutName } = checkoutScan.shape;

const lock = statement(
  "select pg_advisory_xact_lock(hashtextextended('scans ' || current_project(), 0))",
);

const latestScans = (db: TenantDb) =>
  db
    .selectDistinctOn([checkoutScans.name])
    .from(checkoutScans)
    .orderBy(checkoutScans.name, desc(checkoutScans.number));

const scanStored = defineChange<{ number: number; storedAt: string }>({
  kind: "scan_stored",
  async undo({ db }, name, { number, storedAt }) {
    // Numbers start again once a checkout is removed, so the time is part of the identity.
    const isThis = and(
      eq(checkoutScans.name, name),
      eq(checkoutScans.number, number),
      eq(checkoutScans.storedAt, new Date(storedAt)),
    );
    await db.delete(checkoutScans).where(isThis);
    return undefined;
  },
});

const storeScan = defineOperation({
  name: "store_scan",
  description:
    "Keep what `proctor scan` found in a checkout, for agents to read with get_scan. Cannot change cases.",
  tier: "contained",
  scope: "ci",
  toolset: "checkouts",
  input: z.strictObject({ scan: checkoutScan }),
  output: z.object({ name: z.string(), storedAt: timestamp }),
  undo: [scanStored],
  async stands({ db }, _first, { scan }) {
    const text = JSON.stringify(scan);
    return (await latestScans(db)).some((row) => JSON.stringify(row.scan) === text);
  },
  async run({ db, author, now, changed }, { scan }) {
    const { name } = scan;
    await lock(db);
    const latest = await latestScans(db);
    const previous = latest.find((row) => row.name === name);
    if (!previous && latest.length >= MAX_CHECKOUTS) {
      const remedy = "A lead can drop one with remove_scan.";
      throw new Refusal("too_large", `A project keeps ${MAX_CHECKOUTS} checkouts. ${remedy}`);
    }
    const number = (previous?.number ?? 0) + 1;
    await db.insert(checkoutScans).values({ name, number, scan, ...author, storedAt: now });
    await db
      .delete(checkoutScans)
      .where(and(eq(checkoutScans.name, name), lte(checkoutScans.number, number - SCANS_KEPT)));
    const storedAt = now.toISOString();
    changed(scanStored.of(name, { number, storedAt }));
    return { name, storedAt };
  },
});

const getScan = defineOperation({
  name: "get_scan",
  description:
    "Show the languages, frameworks, databases, auth, tests and CI of the project's source code, " +
    "as `proctor scan --store` last found them. Cannot read the code.",
  tier: "read",
  scope: "read",
  toolset: "checkouts",
  input: z.strictObject({ name: checkoutName.optional().describe("By default, every checkout") }),
  output: z.object({
    checkouts: z.array(z.object({ ...checkoutScan.shape, storedAt: timestamp })),
  }),
  async run({ db }, { name }) {
    const latest = await latestScans(db);
    const wanted = latest.filter((row) => name === undefined || row.name === name);
    if (name !== undefined && wanted.length === 0) {
      throw notFound("scan of", name, "Run proctor scan --store in the checkout.");
    }
    return {
      checkouts: wanted.map((row) => ({
        ...(row.scan as Scan),
        storedAt: row.storedAt.toISOString(),
      })),
    };
  },
});

const removeScan = defineOperation({
  name: "remove_scan",
  description: "Forget a checkout's scans.",
  tier: "contained",
  toolset: "checkouts",
  role: "lead",
  input: z.strictObject({ name: checkoutName }),
  output: z.object({ name: z.string() }),
  async run({ db, changed }, { name }) {
    const removed = await db
      .delete(checkoutScans)
      .where(eq(checkoutScans.name, name))
      .returning({ number: checkoutScans.number });
    if (removed.length === 0) throw notFound("scan of", name, "See get_scan.");
    changed({ kind: "scan_removed", key: name });
    return { name };
  },
});

export const checkoutOperations = [
  fitted(getScan, { page: "checkouts" }),
  storeScan,
  removeScan,
] as const;
