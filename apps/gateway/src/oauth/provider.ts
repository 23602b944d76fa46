import { DAY_MS, MAX_GRANT_DAYS } from "@proctor/identity";
import type { Configuration, errors, KoaContextWithOIDC } from "oidc-provider";
import { InvalidTarget } from "oidc-provider/lib/helpers/errors.js";
import { Provider } from "oidc-provider/lib/provider.js";
import type { Core } from "../core.ts";
import { fetchClientDocument, requiringClientName } from "./client-documents.ts";
import { commandLineClient, isLocalRedirect } from "./clients.ts";
import { parseGrantKey } from "./grant-keys.ts";
import { CLIENT_AUTH_METHODS, endpoints } from "./metadata.ts";
import { Records } from "./records.ts";
import { parseResource, PERSON_SCOPE } from "./resources.ts";
import { endingTheGrant, onlyOwnTokens, revokingAccessTokens } from "./revocation.ts";

const ACCESS_TOKEN_SECONDS = 3_600;
const CONSENT_SECONDS = 1_800;
/** An upper bound: these end with their grant. */
const GRANT_SECONDS = (MAX_GRANT_DAYS * DAY_MS) / 1_000;

function resourceIndicators({ services: { publicUrl, tokens } }: Core) {
  const refusal = () =>
    new InvalidTarget(`send one resource: the connector URL, ${publicUrl}/mcp/<org>/<project>`);
  return {
    defaultResource(): never {
      throw refusal();
    },
    useGrantedResource: () => true,
    getResourceServerInfo({ oidc }: KoaContextWithOIDC, indicator: string) {
      const resource = parseResource(publicUrl, indicator);
      const mayAsk = resource?.project ?? oidc.client?.clientId === commandLineClient.client_id;
      if (!resource || !mayAsk || Array.isArray(oidc.params?.resource)) throw refusal();
      return {
        audience: tokens.audience(resource.org, resource.project),
        // A project's scopes depend on its upstream servers; the consent has checked them.
        scope: oidc.entities.Grant?.getResourceScope(indicator) ?? String(oidc.params?.scope),
        accessTokenFormat: "jwt" as const,
        jwt: { sign: { alg: "ES256" as const, kid: tokens.keys[0].id } },
      };
    },
  };
}

function configuration(core: Core): Configuration {
  const { publicUrl, tokens, vault, outbound, clock } = core.services;
  return {
    adapter: (model) => new Records(core, model),
    clients: [commandLineClient],
    clientAuthMethods: CLIENT_AUTH_METHODS,
    clientBasedCORS: () => false,
    clientDefaults: { id_token_signed_response_alg: "ES256" },
    cookies: { keys: vault.keysFor("oauth cookies") },
    expiresWithSession: () => false,
    extraClientMetadata: requiringClientName,
    features: {
      clientIdMetadataDocument: { enabled: true, ack: "draft-03" },
      devInteractions: { enabled: false },
      dPoP: { enabled: false },
      pushedAuthorizationRequests: { enabled: false },
      registration: { enabled: true, issueRegistrationAccessToken: false },
      resourceIndicators: resourceIndicators(core),
      revocation: { enabled: true, allowedPolicy: onlyOwnTokens },
      rpInitiatedLogout: { enabled: false },
      userinfo: { enabled: false },
    },
    fetch: fetchClientDocument(outbound),
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    formats: {
      customizers: {
        // With these claims it is a token like any other of Proctor's.
        jwt(_context, token, jwt) {
          const { orgId, grantId } = parseGrantKey("grantId" in token ? token.grantId : "");
          const iat = Math.floor(clock().getTime() / 1_000);
          const exp = iat + ACCESS_TOKEN_SECONDS;
          Object.assign(jwt.payload, { org: orgId, grant: grantId, iat, exp });
        },
      },
    },
    interactions: {
      url: (_context, { uid, params }) =>
        `/auth/${parseResource(publicUrl, params.resource)?.org}/consent/${uid}`,
    },
    issueRefreshToken: (_context, _client, code) => code.scope !== PERSON_SCOPE,
    jwks: { keys: tokens.keys.map(({ privateKey }) => privateKey) },
    pkce: { required: () => true },
    renderError(context, { error, error_description: why = "" }) {
      context.type = "text/plain";
      context.body = `Proctor cannot connect this app: ${why} (${error}).\nStart again from the app.\n`;
    },
    responseTypes: ["code"],
    revokeGrantPolicy: endingTheGrant(core),
    rotateRefreshToken: true,
    routes: endpoints,
    ttl: {
      AccessToken: ACCESS_TOKEN_SECONDS,
      Grant: GRANT_SECONDS,
      Interaction: CONSENT_SECONDS,
      RefreshToken: GRANT_SECONDS,
      Session: CONSENT_SECONDS,
    },
  };
}

/** Anyone can register a site, so a faulty request must not be a link that leads straight to it. */
function showErrorInPlace({ oidc }: KoaContextWithOIDC, error: errors.OIDCProviderError): void {
  const redirect = URL.parse(String(oidc.params?.redirect_uri));
  const isAfterConsent = oidc.route === "resume";
  if (!isAfterConsent && !(redirect && isLocalRedirect(redirect))) error.allow_redirect = false;
}

export function createProvider(core: Core): Provider {
  const provider = new Provider(core.services.publicUrl, configuration(core));
  provider.proxy = true;
  provider.use(revokingAccessTokens(core));
  provider.on("authorization.error", showErrorInPlace);
  provider.on("server_error", (_context, err) => core.log.error({ err }, "failed"));
  return provider;
}
