import { email, type Services } from "@proctor/contract";
import * as openid from "openid-client";
import { z } from "zod";
import { callbackUrl, secretPurpose, type SignOnProvider } from "./setting.ts";

/** What ties the provider's answer to the browser that asked. */
export interface Checks {
  state: string;
  nonce: string;
  verifier: string;
}

const profile = z.object({
  email: email.optional().catch(undefined),
  // Amazon Cognito sends it as text.
  email_verified: z.union([z.boolean(), z.stringbool()]).optional().catch(false),
  name: z
    .string()
    .transform((name) =>
      name
        .replace(/\p{Cc}/gu, "")
        .trim()
        .slice(0, 100)
        .toWellFormed(),
    )
    .optional()
    .catch(undefined),
});

export type Profile = z.output<typeof profile> & { subject: string };

/** Basic is the standard's default, but some providers take only a secret in the body. */
function authenticateWith(secret: string): openid.ClientAuth {
  return (server, ...request) => {
    const methods = server.token_endpoint_auth_methods_supported ?? ["client_secret_basic"];
    const method = methods.includes("client_secret_basic")
      ? openid.ClientSecretBasic
      : openid.ClientSecretPost;
    method(secret)(server, ...request);
  };
}

export async function connectProvider(
  { vault, outbound, publicUrl }: Services,
  org: { id: string; key: string },
  { issuer, clientId, sealedSecret }: SignOnProvider,
) {
  const secret = await vault.open(secretPurpose(org.id), sealedSecret);
  const config = await openid.discovery(new URL(issuer), clientId, {}, authenticateWith(secret), {
    [openid.customFetch]: (url, options) => outbound.fetch(url, options as RequestInit),
    // Only TLS may stand in for a check of the ID token's signature.
    execute: issuer.startsWith("http:")
      ? [openid.allowInsecureRequests, openid.enableNonRepudiationChecks]
      : [],
  });
  // For Entra's shared addresses the library takes any tenant's word, and anyone can make a tenant.
  if (config.serverMetadata().issuer.includes("{tenantid}")) {
    throw new Error("The issuer stands for every tenant of its provider. Use your tenant's own.");
  }
  const redirectUri = callbackUrl(publicUrl, org.key);
  return {
    async begin(): Promise<{ url: string; checks: Checks }> {
      const checks = {
        state: openid.randomState(),
        nonce: openid.randomNonce(),
        verifier: openid.randomPKCECodeVerifier(),
      };
      const url = openid.buildAuthorizationUrl(config, {
        redirect_uri: redirectUri,
        scope: "openid email profile",
        state: checks.state,
        nonce: checks.nonce,
        code_challenge: await openid.calculatePKCECodeChallenge(checks.verifier),
        code_challenge_method: "S256",
      });
      return { url: url.href, checks };
    },

    async finish(query: string, checks: Checks): Promise<Profile> {
      const tokens = await openid.authorizationCodeGrant(config, new URL(query, redirectUri), {
        expectedState: checks.state,
        expectedNonce: checks.nonce,
        pkceCodeVerifier: checks.verifier,
      });
      const claims = tokens.claims();
      const subject = z.string().max(255).parse(claims?.sub);
      const isThin = claims?.email === undefined || claims.email_verified === undefined;
      const told =
        isThin && config.serverMetadata().userinfo_endpoint
          ? await openid.fetchUserInfo(config, tokens.access_token, subject)
          : claims;
      return { ...profile.parse(told?.email === undefined ? claims : told), subject };
    },
  };
}
