import { randomUUID } from "node:crypto";
import { defineOutsideOperation, quote, Refusal, type OutsideContext } from "@proctor/contract";
import { raiseOrgVersion } from "@proctor/db";
import { upstreams } from "@proctor/db/upstreams";
import { scrubText } from "@proctor/guard";
import { z } from "zod";
import { sealAddress } from "../credentials/address.ts";
import { headersInput, sealHeaders } from "../credentials/headers.ts";
import { setUpOauthClient } from "../credentials/oauth-client.ts";
import { presetNames } from "../presets/presets.ts";
import { UpstreamFault } from "../protocol/faults.ts";
import { upstreamName, upstreamsPage, type Upstream } from "../upstream.ts";
import { describeUpstream, upstreamDetail } from "./describe.ts";
import { recordListing } from "./record-listing.ts";

const MAX_UPSTREAMS = 50;

/** Under the minute after which most clients give up, so that they hear why. */
const DEFAULT_TIMEOUT_SECONDS = 50;
const DEFAULT_MAX_RESULT_CHARACTERS = 100_000;

export const upstreamOptions = z
  .strictObject({
    headers: headersInput,
    preset: z.enum([...presetNames, "none"]).describe("By default, recognised from the tools"),
    untrusted: z.boolean().describe("Whether its results may hold others' text; true by default"),
    timeoutSeconds: z.int().min(1).max(3_600),
    maxResultCharacters: z.int().min(1_000).max(2_000_000),
  })
  .partial();

const input = upstreamOptions
  .extend({
    name: upstreamName.refine((name) => !["proctor", "all"].includes(name), "is reserved"),
    url: z.string().max(2_000).optional().describe("A Streamable HTTP endpoint; stored encrypted"),
    local: z.string().max(200).optional().describe("Or a server from the operator's file"),
    oauth: z
      .strictObject({
        clientId: z.string().min(1).max(500),
        clientSecret: z.string().min(1).max(2_000),
        scope: z.string().max(2_000),
      })
      .partial()
      .optional()
      .describe("Each person connects their own account; {} registers a client"),
  })
  .refine(({ url, local }) => (url === undefined) !== (local === undefined), "give url or local")
  .refine(
    ({ local, headers, oauth }) => local === undefined || !(headers ?? oauth),
    "a local server takes no headers or oauth",
  );

async function assertRoomFor({ db }: OutsideContext, name: string): Promise<void> {
  const existing = await db.select({ name: upstreams.name }).from(upstreams);
  if (existing.some((other) => other.name === name)) throw duplicate(name);
  if (existing.length >= MAX_UPSTREAMS) {
    throw new Refusal("too_large", `A project can have ${MAX_UPSTREAMS} upstreams. Remove one.`);
  }
}

const duplicate = (name: string) =>
  new Refusal("duplicate", `name: there is an upstream ${name} already. Choose another name.`);

async function draftUpstream(
  context: OutsideContext,
  given: z.output<typeof input>,
): Promise<Upstream> {
  const { caller, project, services, now } = context;
  const id = randomUUID();
  const place = { org: caller.org.key, project: project.key };
  const url = given.url === undefined ? null : services.outbound.check(given.url).href;
  if (url && given.oauth && scrubText(url) !== url) {
    throw new Refusal(
      "invalid_input",
      "url: it holds a credential, which OAuth could show to all who connect. Put that in headers.",
    );
  }
  const offered = services.upstreams.localNames(place);
  if (given.local !== undefined && !offered.includes(given.local)) {
    const problem = `the operator gives this project no server ${quote(given.local)}`;
    throw new Refusal(
      "invalid_input",
      `local: ${problem}. It has ${offered.join(", ") || "none"}.`,
    );
  }
  const redirectUri = `${services.publicUrl}${upstreamsPage(place)}`;
  return {
    ...place,
    ...(await sealHeaders(services.vault, id, given.headers ?? {})),
    orgId: caller.org.id,
    projectId: project.id,
    id,
    name: given.name,
    ...(url ? await sealAddress(services.vault, id, url) : { url, sealedUrl: null }),
    local: given.local ?? null,
    sealedOauthClient:
      url && given.oauth
        ? await setUpOauthClient(services, { id, url, redirectUri }, given.oauth)
        : null,
    preset: given.preset ?? null,
    untrusted: given.untrusted ?? true,
    timeoutSeconds: given.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
    maxResultCharacters: given.maxResultCharacters ?? DEFAULT_MAX_RESULT_CHARACTERS,
    skipped: [],
    problem: null,
    checkedAt: now,
  };
}

function refuseUnusable(error: unknown): never {
  if (!(error instanceof UpstreamFault)) throw error;
  if (error.kind === "not_allowed") throw new Refusal("invalid_input", `url: ${error.message}`);
  if (error.kind === "unauthorized" || error.kind === "forbidden") {
    const host = error.kind === "forbidden" ? ", or have the server accept this host name" : "";
    const remedy = `Give its credentials in headers, or set oauth${host}.`;
    throw new Refusal("invalid_input", `The server was not added. ${error.message} ${remedy}`);
  }
  throw new Refusal("unavailable", `The server was not added. ${error.message}`);
}

export const addUpstream = defineOutsideOperation({
  name: "add_upstream",
  description: "Put an MCP server behind this project's connector URL. Its tools start out hidden.",
  tier: "contained",
  toolset: "upstreams",
  role: "lead",
  unaudited: ["url"],
  input,
  output: upstreamDetail,
  async run(context, given) {
    const { services, now, transaction, changed } = context;
    await assertRoomFor(context, given.name);
    const upstream = await draftUpstream(context, given);
    // With OAuth, the tools are listed when the first person has connected.
    const listing = given.oauth
      ? undefined
      : await services.upstreams.survey(upstream).catch(refuseUnusable);
    await transaction(async (db) => {
      const stored = await db.insert(upstreams).values(upstream).onConflictDoNothing().returning();
      if (stored.length === 0) throw duplicate(given.name);
      if (listing)
        await recordListing(db, upstream, listing, { now, isComplete: true, isFirst: true });
      raiseOrgVersion(db);
    });
    changed({ kind: "upstream", key: upstream.name });
    // The address stays out of the log, but where the data goes must be in it.
    if (upstream.url) changed({ kind: "upstream", key: new URL(upstream.url).host });
    return describeUpstream(context, upstream.name);
  },
});
