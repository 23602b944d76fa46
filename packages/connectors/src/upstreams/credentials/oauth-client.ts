import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
  OAuthTokens,
} from "@modelcontextprotocol/client";
import { Refusal, type Services } from "@proctor/contract";
import { scrubLabel } from "@proctor/guard";
import type { Upstream } from "../upstream.ts";

/** Proctor as a client of one upstream's authorization server. */
interface OauthClient {
  issuer: string;
  metadata: AuthorizationServerMetadata;
  clientInformation: OAuthClientInformationMixed;
  redirectUri: string;
  resource: string;
  scope?: string;
}

export interface Tokens {
  access: string;
  refresh?: string;
  expiresAt?: number;
}

export type OauthServices = Pick<Services, "clock" | "outbound" | "vault" | "publicUrl">;

/** Loaded on first use, since most gateways never need it. */
export const oauthLibrary = () => import("@modelcontextprotocol/client");

/** The authorization server's own words are for the person who is setting things up. */
export function refuseOauth(step: string) {
  return (error: unknown): never => {
    if (error instanceof Refusal) throw error;
    const why = scrubLabel(error instanceof Error ? error.message : String(error), 300);
    throw new Refusal("unavailable", `${step} failed: ${why}`, { cause: error });
  };
}

interface Wanted {
  clientId?: string;
  clientSecret?: string;
  scope?: string;
}

async function discover({ outbound }: OauthServices, url: string) {
  const library = await oauthLibrary();
  const fetchFn = (address: string | URL, init?: RequestInit) => {
    outbound.checkConfidential(address);
    return outbound.fetch(address, init);
  };
  const challenge = await fetchFn(url, {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" }),
  });
  const { resourceMetadataUrl, scope } = library.extractWWWAuthenticateParams(challenge);
  const found = await library.discoverOAuthServerInfo(url, { resourceMetadataUrl, fetchFn });
  const { authorizationServerUrl, authorizationServerMetadata: metadata } = found;
  if (!metadata) throw new Error("the server names no authorization server");
  if (!metadata.code_challenge_methods_supported?.includes("S256")) {
    throw new Error("its authorization server does not offer PKCE with S256");
  }
  // Everyone who connects sees the resource, and a query may hold a key.
  const resource = found.resourceMetadata?.resource ?? url.replace(/[?#].*/, "");
  // Or a server could have people consent to a token for some other server, and be handed it.
  if (!library.checkResourceAllowed({ requestedResource: url, configuredResource: resource })) {
    throw new Error("the server's metadata is about another address");
  }
  const { authorization_endpoint, token_endpoint, registration_endpoint } = metadata;
  for (const endpoint of [authorization_endpoint, token_endpoint, registration_endpoint]) {
    if (endpoint) outbound.checkConfidential(endpoint);
  }
  const offered = scope ?? found.resourceMetadata?.scopes_supported?.join(" ");
  return { issuer: authorizationServerUrl, metadata, resource, scope: offered };
}

/** Finds the authorization server and, unless the lead brings a client id, registers there. */
export async function setUpOauthClient(
  services: OauthServices,
  { id, url, redirectUri }: { id: string; url: string; redirectUri: string },
  wanted: Wanted,
): Promise<string> {
  const server = await discover(services, url).catch(refuseOauth("OAuth discovery"));
  const scope = wanted.scope ?? server.scope;
  if (!wanted.clientId && !server.metadata.registration_endpoint) {
    throw new Refusal(
      "invalid_input",
      `oauth.clientId: this server registers no clients by itself. Register one there with the redirect URI ${redirectUri}, and give its id.`,
    );
  }
  const { registerClient, resolveClientMetadata } = await oauthLibrary();
  const clientInformation = wanted.clientId
    ? { client_id: wanted.clientId, client_secret: wanted.clientSecret }
    : await registerClient(server.issuer, {
        metadata: server.metadata,
        scope,
        fetchFn: services.outbound.fetch,
        // Adds the grant types, and the application type that suits the redirect URI.
        clientMetadata: resolveClientMetadata({
          redirectUrl: redirectUri,
          clientMetadata: {
            client_name: "Proctor",
            redirect_uris: [redirectUri],
            response_types: ["code"],
            token_endpoint_auth_method: "none",
          },
        }),
      }).catch(refuseOauth("OAuth client registration"));
  const client: OauthClient = { ...server, scope, clientInformation, redirectUri };
  return services.vault.seal(`upstream client ${id}`, JSON.stringify(client));
}

export async function openOauthClient({ vault }: OauthServices, upstream: Upstream) {
  if (upstream.sealedOauthClient === null) {
    throw new Refusal("invalid_input", `upstream: ${upstream.name} does not use OAuth.`);
  }
  const text = await vault.open(`upstream client ${upstream.id}`, upstream.sealedOauthClient);
  return JSON.parse(text) as OauthClient;
}

/** Only what a decoder would misread, since some servers do not decode. */
const formEncoded = (text: string, misread: RegExp) =>
  text.toWellFormed().replace(misread, encodeURIComponent);

/** The id and secret for a token request. HTTP Basic needs them form-encoded, which the library omits. */
export async function tokenCredentials({
  metadata,
  clientInformation: client,
}: Pick<OauthClient, "metadata" | "clientInformation">): Promise<OAuthClientInformationMixed> {
  const { selectClientAuthMethod } = await oauthLibrary();
  const offered = metadata.token_endpoint_auth_methods_supported ?? [];
  if (selectClientAuthMethod(client, offered) !== "client_secret_basic") return client;
  return {
    ...client,
    client_id: formEncoded(client.client_id, /[%+:\P{ASCII}]/gu),
    client_secret: client.client_secret && formEncoded(client.client_secret, /[%+\P{ASCII}]/gu),
  };
}

export function tokensFrom(answer: OAuthTokens, now: Date): Tokens {
  const { access_token: access, refresh_token: refresh, expires_in: seconds } = answer;
  return { access, refresh, expiresAt: seconds ? now.getTime() + seconds * 1_000 : undefined };
}
