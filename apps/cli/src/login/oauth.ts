import * as openid from "openid-client";
import { causeOf, Refused } from "../errors.ts";
import { listenForCallback, openBrowser } from "./browser.ts";
import { forgetLogin, readLogin, saveLogin, type Login } from "./store.ts";

const CLIENT_ID = "proctor-cli";

function explain(resource: string) {
  return (error: Error & { error_description?: string }): never => {
    if (error.error_description) throw new Refused("forbidden", error.error_description);
    const why = causeOf(error);
    const problem = `Proctor at ${new URL(resource).origin} did not answer as expected (${why})`;
    throw new Refused("unavailable", `${problem}. The address must be the server's PROCTOR_URL.`);
  };
}

function serverOf(resource: string): Promise<openid.Configuration> {
  const execute = resource.startsWith("http:") ? [openid.allowInsecureRequests] : [];
  return openid
    .discovery(new URL("/", resource), CLIENT_ID, {}, openid.None(), {
      algorithm: "oauth2",
      execute,
    })
    .catch(explain(resource));
}

function keep(resource: string, tokens: openid.TokenEndpointResponse): Login {
  const login = {
    resource,
    accessToken: tokens.access_token,
    refreshToken: tokens.refresh_token,
    expiresAt: Date.now() + (tokens.expires_in ?? 0) * 1_000,
  };
  saveLogin(login);
  return login;
}

/** Asks the person in their browser. The grant that this replaces is revoked. */
export async function logIn(resource: string, scope: string, { browser = true } = {}) {
  const server = await serverOf(resource);
  if (!server.serverMetadata().supportsPKCE()) explain(resource)(new Error("it offers no PKCE"));
  const [state, verifier] = [openid.randomState(), openid.randomPKCECodeVerifier()];
  const { redirectUri, arrival } = await listenForCallback(state);
  const { href } = openid.buildAuthorizationUrl(server, {
    redirect_uri: redirectUri,
    resource,
    scope,
    state,
    code_challenge: await openid.calculatePKCECodeChallenge(verifier),
    code_challenge_method: "S256",
  });
  console.error(`To go on, open this address in a browser:\n\n${href}\n`);
  if (process.stdin.isTTY) {
    console.error("If the browser is on another machine, paste the address that it ends at.");
  }
  if (browser) openBrowser(href);
  const checks = { expectedState: state, pkceCodeVerifier: verifier };
  const tokens = await openid
    .authorizationCodeGrant(server, await arrival, checks, { resource })
    .catch(explain(resource));
  const replaced = readLogin(resource);
  const login = keep(resource, tokens);
  // The new login stands, so its command must not end as a failure.
  if (replaced)
    await revoke(replaced).catch(() =>
      console.error("The earlier login was not revoked. Revoke it in the console."),
    );
  return { ...login, scopes: tokens.scope?.split(" ") ?? [] };
}

/** Gives nothing once the grant has ended. */
export async function refresh(resource: string, refreshToken: string): Promise<Login | undefined> {
  const server = await serverOf(resource);
  try {
    return keep(resource, await openid.refreshTokenGrant(server, refreshToken, { resource }));
  } catch (error) {
    const hasEnded = error instanceof openid.ResponseBodyError && error.error === "invalid_grant";
    if (!hasEnded) return explain(resource)(error as Error);
    forgetLogin(resource);
    return undefined;
  }
}

export async function revoke({ resource, accessToken }: Login): Promise<void> {
  await openid.tokenRevocation(await serverOf(resource), accessToken).catch(explain(resource));
}
