import { endGrant } from "@proctor/identity";
import type { KoaContextWithOIDC } from "oidc-provider";
import { InvalidGrant } from "oidc-provider/lib/helpers/errors.js";
import type { Core } from "../core.ts";
import { parseGrantKey } from "./grant-keys.ts";

type Grant = ReturnType<typeof parseGrantKey>;

function end({ database, services }: Core, { oidc, ip }: KoaContextWithOIDC, grant: Grant) {
  const reason = oidc.route === "revocation" ? "client_revoked" : "credential_reused";
  const origin = { face: "api" as const, ip, client: oidc.client?.clientName };
  return endGrant(database, services, grant, { origin, reason });
}

/** For a code that is used twice, the library has not yet put it among the request's entities. */
async function revokedGrantKey({ entities, params, provider }: KoaContextWithOIDC["oidc"]) {
  const source =
    entities.RefreshToken ??
    (await provider.AuthorizationCode.find(String(params?.code), { ignoreExpiration: true }));
  return source?.grantId;
}

/** When the library revokes its grant, Proctor's ends too. */
export function endingTheGrant(core: Core) {
  return async (context: KoaContextWithOIDC) => {
    const key = await revokedGrantKey(context.oidc);
    if (key) await end(core, context, parseGrantKey(key));
    return true;
  };
}

const notTheClients = () =>
  Object.assign(new InvalidGrant(), { error_description: "it was issued to another client" });

export function onlyOwnTokens(
  _context: unknown,
  client: { clientId: string },
  token: { clientId?: string },
): true {
  if (token.clientId !== client.clientId) throw notTheClients();
  return true;
}

/** The library authenticates the client, and only then says that it cannot revoke a JWT. */
export function revokingAccessTokens(core: Core) {
  return async (context: KoaContextWithOIDC, next: () => Promise<unknown>) => {
    await next();
    const { error } = (context.body ?? {}) as { error?: string };
    if (error !== "unsupported_token_type") return;
    const { client, params } = context.oidc;
    const claims = await core.services.tokens.read(String(params?.token));
    if (claims && claims.client_id !== client?.clientId) {
      const { error, error_description } = notTheClients();
      context.body = { error, error_description };
      return;
    }
    if (claims) await end(core, context, { orgId: claims.org, grantId: claims.grant });
    context.status = 200;
    context.body = "";
  };
}
