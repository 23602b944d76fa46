import { randomBytes } from "node:crypto";
import { defineOperation, defineOutsideOperation, Refusal } from "@proctor/contract";
import { onlyRow, raiseOrgVersion } from "@proctor/db";
import { upstreamAccounts as accounts, upstreams } from "@proctor/db/upstreams";
import { fingerprint } from "@proctor/guard";
import { and, eq, gt } from "drizzle-orm";
import { z } from "zod";
import { describeUpstream, upstreamDetail } from "../review/describe.ts";
import { getUpstream, selectUpstreams, upstreamName } from "../upstream.ts";
import { accountOf, accountPurpose } from "./account.ts";
import {
  oauthLibrary,
  openOauthClient,
  refuseOauth,
  tokenCredentials,
  tokensFrom,
} from "./oauth-client.ts";

const CONSENT_MS = 15 * 60_000;

export const connectUpstream = defineOperation({
  name: "connect_upstream",
  description: "Start connecting your own account at an upstream that uses OAuth. Open the URL.",
  tier: "contained",
  toolset: "upstreams",
  role: "viewer",
  showsSecret: true,
  input: z.strictObject({ upstream: upstreamName }),
  output: z.object({ url: z.string() }),
  async run({ db, caller, services, now, changed }, input) {
    const upstream = await getUpstream(db, input.upstream);
    const { issuer, redirectUri, ...client } = await openOauthClient(services, upstream);
    const { startAuthorization } = await oauthLibrary();
    const state = randomBytes(24).toString("base64url");
    const { authorizationUrl, codeVerifier } = await startAuthorization(issuer, {
      ...client,
      redirectUrl: redirectUri,
      state,
    }).catch(refuseOauth("OAuth consent"));
    const personId = caller.person.id;
    const consent = {
      consentState: fingerprint(state),
      sealedVerifier: await services.vault.seal(accountPurpose(upstream, personId), codeVerifier),
      consentExpiresAt: new Date(now.getTime() + CONSENT_MS),
    };
    await db
      .insert(accounts)
      .values({ upstreamId: upstream.id, personId, ...consent })
      .onConflictDoUpdate({
        target: [accounts.projectId, accounts.upstreamId, accounts.personId],
        set: consent,
      });
    changed({ kind: "upstream_account", key: upstream.name });
    return { url: authorizationUrl.href };
  },
});

export const finishUpstreamConsent = defineOutsideOperation({
  name: "finish_upstream_consent",
  description: "Finish what connect_upstream started, with what the upstream sent you back with.",
  tier: "contained",
  toolset: "upstreams",
  role: "viewer",
  unaudited: ["code", "state"],
  input: z.strictObject({
    state: z.string().max(200),
    code: z.string().max(4_000),
    iss: z.string().max(2_000).optional(),
  }),
  output: upstreamDetail,
  async run(context, { state, code, iss }) {
    const { db, caller, services, now, transaction } = context;
    const personId = caller.person.id;
    // Only the person who started it can finish it, so a link sent to someone else gains nothing.
    const isThisConsent = and(
      eq(accounts.personId, personId),
      eq(accounts.consentState, fingerprint(state)),
      gt(accounts.consentExpiresAt, now),
    );
    const [account] = await transaction((write) =>
      write.update(accounts).set({ consentState: null }).where(isThisConsent).returning(),
    );
    if (!account?.sealedVerifier) {
      const problem = "this consent is someone else's, used or expired";
      throw new Refusal("invalid_input", `state: ${problem}. Start again with connect_upstream.`);
    }
    const upstream = onlyRow(await selectUpstreams(db).where(eq(upstreams.id, account.upstreamId)));
    const purpose = accountPurpose(upstream, personId);
    const { issuer, ...client } = await openOauthClient(services, upstream);
    const { exchangeAuthorization } = await oauthLibrary();
    const answer = await exchangeAuthorization(issuer, {
      ...client,
      clientInformation: await tokenCredentials(client),
      authorizationCode: code,
      iss,
      codeVerifier: await services.vault.open(purpose, account.sealedVerifier),
      fetchFn: services.outbound.fetch,
    }).catch(refuseOauth("The exchange of the OAuth code"));
    const sealedTokens = await services.vault.seal(
      purpose,
      JSON.stringify(tokensFrom(answer, now)),
    );
    await transaction(async (write) => {
      const connected = { sealedTokens, sealedVerifier: null, refreshingUntil: null };
      await write.update(accounts).set(connected).where(accountOf(upstream, personId));
      raiseOrgVersion(write);
    });
    context.changed({ kind: "upstream_account", key: upstream.name });
    await services.upstreams.check(upstream, personId);
    return describeUpstream(context, upstream.name);
  },
});

export const disconnectUpstream = defineOperation({
  name: "disconnect_upstream",
  description: "Delete Proctor's copy of your own grant at an upstream.",
  tier: "contained",
  toolset: "upstreams",
  role: "viewer",
  input: z.strictObject({ upstream: upstreamName }),
  output: z.object({}),
  async run({ db, caller, changed }, input) {
    const upstream = await getUpstream(db, input.upstream);
    await db.delete(accounts).where(accountOf(upstream, caller.person.id));
    raiseOrgVersion(db);
    changed({ kind: "upstream_account", key: upstream.name });
    return {};
  },
});
