import { timestamp, type ProjectContext } from "@proctor/contract";
import { upstreamAccounts as accounts, upstreamTools as tools } from "@proctor/db/upstreams";
import { createTwoFilesPatch, OMIT_HEADERS } from "diff";
import { and, eq, isNotNull } from "drizzle-orm";
import { z } from "zod";
import { shownAddress } from "../credentials/address.ts";
import type { Definition } from "../protocol/list-tools.ts";
import { exposedName, getUpstream, type Upstream } from "../upstream.ts";
import { suggestTerms } from "./suggest.ts";
import { terms, type Terms } from "./terms.ts";

const MAX_DIFF_EDITS = 500;

export const upstreamSummary = z.object({
  name: z.string(),
  /** Without a path or query that may hold a key. */
  url: z.string().optional(),
  local: z.string().optional(),
  scope: z.string(),
  headers: z.array(z.string()),
  /** For an upstream that uses OAuth: whether you have connected your own account. */
  connected: z.boolean().optional(),
  preset: z.string().optional(),
  untrusted: z.boolean(),
  timeoutSeconds: z.int(),
  maxResultCharacters: z.int(),
  problem: z.string().optional(),
  checkedAt: timestamp,
});

export const upstreamDetail = upstreamSummary.extend({
  tools: z.array(
    z.object({
      name: z.string(),
      calledAs: z.string(),
      state: z.enum(["pending", "approved", "changed", "gone"]),
      definition: z.looseObject({ description: z.string().optional() }),
      fingerprint: z.string(),
      /** From what was approved to what is offered now. */
      diff: z.string().optional(),
      terms: terms.optional(),
      approvedBy: z.string().optional(),
      suggested: z.object({ by: z.enum(["preset", "server"]), terms }),
    }),
  ),
  /** Tools whose names or definitions are malformed, doubled or too large. */
  skipped: z.array(z.string()),
});

export async function connectedUpstreams({ db, caller }: ProjectContext): Promise<Set<string>> {
  const rows = await db
    .select({ id: accounts.upstreamId })
    .from(accounts)
    .where(and(eq(accounts.personId, caller.person.id), isNotNull(accounts.sealedTokens)));
  return new Set(rows.map(({ id }) => id));
}

export function summarise(
  upstream: Upstream,
  connected: Set<string>,
): z.output<typeof upstreamSummary> {
  const { name, url, untrusted, timeoutSeconds, maxResultCharacters } = upstream;
  return {
    name,
    url: url === null ? undefined : shownAddress(url),
    local: upstream.local ?? undefined,
    scope: `upstream:${name}`,
    headers: upstream.headerNames,
    connected: upstream.sealedOauthClient === null ? undefined : connected.has(upstream.id),
    preset: upstream.preset ?? undefined,
    untrusted,
    timeoutSeconds,
    maxResultCharacters,
    problem: upstream.problem ?? undefined,
    checkedAt: upstream.checkedAt.toISOString(),
  };
}

function diffOf(pinned: unknown, offered: unknown): string {
  const [before = "", after = ""] = [pinned, offered].map(
    (side) => `${JSON.stringify(side, null, 2)}\n`,
  );
  const options = { maxEditLength: MAX_DIFF_EDITS, headerOptions: OMIT_HEADERS };
  const patch = createTwoFilesPatch("", "", before, after, "", "", options);
  return patch ?? `${before.replace(/^(?=.)/gm, "-")}${after.replace(/^(?=.)/gm, "+")}`;
}

export async function describeUpstream(
  context: ProjectContext,
  name: string,
): Promise<z.output<typeof upstreamDetail>> {
  const upstream = await getUpstream(context.db, name);
  const rows = await context.db
    .select()
    .from(tools)
    .where(eq(tools.upstreamId, upstream.id))
    .orderBy(tools.name);
  return {
    ...summarise(upstream, await connectedUpstreams(context)),
    skipped: upstream.skipped,
    tools: rows.map((row) => ({
      name: row.name,
      calledAs: exposedName(upstream, row.name),
      state: row.isListed ? row.state : "gone",
      definition: row.offered as Definition,
      fingerprint: row.fingerprint,
      diff: row.state === "changed" ? diffOf(row.pinned, row.offered) : undefined,
      terms: (row.terms as Terms | null) ?? undefined,
      approvedBy: row.approvedBy ?? undefined,
      suggested: suggestTerms(upstream, row.offered as Definition),
    })),
  };
}
