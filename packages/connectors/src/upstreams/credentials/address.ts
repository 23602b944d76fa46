import type { Db } from "@proctor/contract";
import { upstreams } from "@proctor/db/upstreams";
import type { Vault } from "@proctor/guard";
import { and, eq, isNotNull, isNull } from "drizzle-orm";

const purpose = (upstreamId: string) => `upstream address ${upstreamId}`;

/**
 * Nobody can tell a key from any other path or query, so only the usual endpoint is spelled out.
 * Not even that with a query, which may narrow access: what is shown must not be a way round it.
 */
export function shownAddress(url: string): string {
  const { origin, pathname, search } = new URL(url);
  const path = ["/", "/mcp"].includes(pathname + search) ? pathname : "/…";
  return `${origin}${path}${search && "?…"}`;
}

export async function sealAddress(vault: Vault, upstreamId: string, url: string) {
  return { url: shownAddress(url), sealedUrl: await vault.seal(purpose(upstreamId), url) };
}

export async function openAddress(
  vault: Vault,
  { id, url, sealedUrl }: { id: string; url: string | null; sealedUrl: string | null },
): Promise<URL> {
  return new URL(sealedUrl === null ? String(url) : await vault.open(purpose(id), sealedUrl));
}

/** Seals the addresses that were stored whole. A migration cannot, because it has no key. */
export async function sealPlainAddresses(system: Db, vault: Vault): Promise<void> {
  const isPlain = and(isNotNull(upstreams.url), isNull(upstreams.sealedUrl));
  const rows = await system
    .select({ id: upstreams.id, url: upstreams.url })
    .from(upstreams)
    .where(isPlain);
  for (const { id, url } of rows) {
    await system
      .update(upstreams)
      .set(await sealAddress(vault, id, String(url)))
      .where(and(eq(upstreams.id, id), isPlain));
  }
}
