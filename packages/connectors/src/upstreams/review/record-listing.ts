import type { Transaction } from "@proctor/contract";
import { raiseOrgVersion } from "@proctor/db";
import { upstreams, upstreamTools as tools } from "@proctor/db/upstreams";
import { notify, projectLeads } from "@proctor/guard";
import { and, eq, inArray, isNull, sql } from "drizzle-orm";
import { recognisePreset } from "../presets/presets.ts";
import { MAX_TOOLS, type Listing } from "../protocol/list-tools.ts";
import { pageOf, type Upstream } from "../upstream.ts";

/** Listings can differ between callers, and what they add up to has a limit too. */
const MAX_REMEMBERED = 2 * MAX_TOOLS;
const MAX_NAMED = 5;

function named(names: string[]): string {
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "";
  return `${names.slice(0, MAX_NAMED).join(", ")}${more}`;
}

async function tellLeads(
  db: Transaction,
  upstream: Upstream,
  { withheld, added }: { withheld: string[]; added: string[] },
  now: Date,
) {
  const news = [
    withheld.length > 0 && `changed ${named(withheld)}, which agents can no longer call`,
    added.length > 0 && `offers the new ${named(added)}`,
  ].filter(Boolean);
  if (news.length === 0) return;
  await notify(db, await projectLeads(db), {
    kind: "upstream_changed",
    message: `The upstream ${upstream.name} in ${upstream.project} ${news.join(", and ")}. Review it.`,
    path: pageOf(upstream),
    createdAt: now,
  });
}

/**
 * Notes new tools as pending, and withholds changed ones until they are approved again.
 * A listing that `isComplete` is the same for everyone, so a tool that it lacks is gone.
 */
export async function recordListing(
  db: Transaction,
  upstream: Upstream,
  listing: Listing,
  { now, isComplete, isFirst }: { now: Date; isComplete: boolean; isFirst?: boolean },
): Promise<void> {
  const isThis = eq(upstreams.id, upstream.id);
  const preset = sql`coalesce(${upstreams.preset}, ${recognisePreset([...listing.tools.keys()])})`;
  const locked = await db
    .update(upstreams)
    .set({ skipped: listing.skipped, preset })
    .where(isThis)
    .returning();
  if (locked.length === 0) return;
  const ofUpstream = eq(tools.upstreamId, upstream.id);
  const { name, state, fingerprint, isListed } = tools;
  const rows = await db
    .select({ name, state, fingerprint, isListed })
    .from(tools)
    .where(ofUpstream);
  const known = new Map(rows.map((row) => [row.name, row]));

  const added = [...listing.tools.keys()]
    .filter((tool) => !known.has(tool))
    .slice(0, MAX_REMEMBERED - rows.length);
  const differing = rows.filter((row) => {
    const offered = listing.tools.get(row.name);
    return offered && (offered.fingerprint !== row.fingerprint || !row.isListed);
  });
  const withheld = differing
    .filter(
      (row) =>
        row.state === "approved" && row.fingerprint !== listing.tools.get(row.name)?.fingerprint,
    )
    .map((row) => row.name);
  const gone = rows.filter((row) => isComplete && row.isListed && !listing.tools.has(row.name));
  if (added.length + differing.length + gone.length === 0) return;

  const toStore = new Set([...added, ...differing.map((row) => row.name)]);
  const values = [...listing.tools]
    .filter(([tool]) => toStore.has(tool))
    .map(([tool, offered]) => ({
      upstreamId: upstream.id,
      name: tool,
      state: withheld.includes(tool) ? ("changed" as const) : (known.get(tool)?.state ?? "pending"),
      offered: offered.definition,
      fingerprint: offered.fingerprint,
    }));
  if (values.length > 0) {
    await db
      .insert(tools)
      .values(values)
      .onConflictDoUpdate({
        target: [tools.projectId, tools.upstreamId, name],
        set: {
          state: sql`excluded.state`,
          offered: sql`excluded.offered`,
          fingerprint: sql`excluded.fingerprint`,
          isListed: true,
        },
      });
  }
  const isGone = and(
    ofUpstream,
    inArray(
      name,
      gone.map((row) => row.name),
    ),
  );
  // A withdrawn tool keeps its terms, for when it comes back.
  await db.delete(tools).where(and(isGone, isNull(tools.terms)));
  await db.update(tools).set({ isListed: false }).where(isGone);
  // Whoever adds an upstream is looking at its first listing already.
  if (!isFirst) await tellLeads(db, upstream, { withheld, added }, now);
  raiseOrgVersion(db);
}
