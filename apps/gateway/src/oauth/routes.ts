import type { Services } from "@proctor/contract";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { orgKeyOf } from "../auth/browser.ts";
import type { Core } from "../core.ts";
import { unreadable } from "../http/bodies.ts";
import { createLimit } from "../http/rate-limits.ts";
import { clientDescription, REDIRECT_RULE } from "./clients.ts";
import type { ConsentRoute } from "./consent.ts";
import { endpoints, serverMetadata } from "./metadata.ts";
import { authorizationRequest, tokenRequest } from "./requests.ts";
import type { createAuthorizationServer } from "./server.ts";

const FORM = "application/x-www-form-urlencoded";
const MAX_BODY_BYTES = 50_000;

type LoadServer = () => Promise<ReturnType<typeof createAuthorizationServer>>;

const formOf = ({ body }: FastifyRequest) =>
  new URLSearchParams(typeof body === "string" ? body : "");

/** Route options for an endpoint that anyone may call, and that trusts no console cookie. */
function openEndpoint(services: Services, what: string, max: number) {
  const count = createLimit(services.counters, {
    name: `oauth:${what}`,
    what: `${what} a minute from this address`,
    aMinute: max,
  });
  return {
    config: { anyOrigin: true },
    bodyLimit: MAX_BODY_BYTES,
    exposeHeadRoute: false,
    async onRequest(request: FastifyRequest, reply: FastifyReply) {
      const flood = await count(request.ip, reply);
      if (flood) throw flood;
    },
  };
}

/** OAuth has its own form for errors, and clients read no other. */
function answerUnreadable(error: unknown, { routeOptions }: FastifyRequest, reply: FastifyReply) {
  if (!unreadable(error)) throw error;
  const isRegistration = routeOptions.url === endpoints.registration;
  return reply.code(400).send({
    error: isRegistration ? "invalid_client_metadata" : "invalid_request",
    error_description: `Send at most ${MAX_BODY_BYTES} bytes of ${isRegistration ? "JSON" : FORM}.`,
  });
}

function clientRoutes(app: FastifyInstance, { services }: Core, server: LoadServer) {
  app.addContentTypeParser(FORM, { parseAs: "string" }, (_request, body, done) => done(null, body));
  app.setErrorHandler(answerUnreadable);
  const authorizing = openEndpoint(services, "authorization requests", 300);
  // A hosted client's users all come from a few addresses.
  const exchanging = openEndpoint(services, "token requests", 3_000);

  app.post(
    endpoints.registration,
    openEndpoint(services, "registrations", 120),
    async (request, reply) => {
      const { data: client, error } = clientDescription.safeParse(request.body);
      if (client && client.redirect_uris.length > 0) {
        return (await server()).answer(request, reply, { body: JSON.stringify(client) });
      }
      const issue = error?.issues[0];
      return reply.code(400).send({
        error: issue ? "invalid_client_metadata" : "invalid_redirect_uri",
        error_description: issue ? [...issue.path, issue.message].join(": ") : REDIRECT_RULE,
      });
    },
  );

  app.get(endpoints.authorization, authorizing, async (request, reply) => {
    const query = authorizationRequest(new URL(request.url, services.publicUrl).searchParams);
    return (await server()).answer(request, reply, { url: `${endpoints.authorization}?${query}` });
  });

  app.get(`${endpoints.authorization}/:id`, authorizing, async (request, reply) =>
    (await server()).answer(request, reply),
  );

  app.post(endpoints.token, exchanging, async (request, reply) =>
    (await server()).answer(request, reply, { body: tokenRequest(formOf(request)).toString() }),
  );

  app.post(endpoints.revocation, exchanging, async (request, reply) =>
    (await server()).answer(request, reply, { body: formOf(request).toString() }),
  );

  const published = { config: { anyOrigin: true } };
  app.get("/.well-known/oauth-authorization-server", published, async () =>
    serverMetadata(services.publicUrl),
  );
  app.get(endpoints.jwks, published, async () => ({
    keys: services.tokens.keys.map(({ publicKey }) => publicKey),
  }));
}

/** The request's cookie is scoped to this path, so several can be open in one browser. */
function consentRoutes(app: FastifyInstance, server: LoadServer) {
  const path = "/auth/:org/consent/:id";
  app.get<ConsentRoute>(path, async (request, reply) => {
    const query = new URLSearchParams({ request: request.params.id });
    return reply.redirect(`/${orgKeyOf(request)}/consent?${query}`, 303);
  });
  app.post<ConsentRoute>(`${path}/describe`, async (request, reply) =>
    (await (await server()).consent(request, reply)).describe(),
  );
  app.post<ConsentRoute>(`${path}/decide`, async (request, reply) => {
    const consent = await (await server()).consent(request, reply);
    return { next: await consent.decide(request.body) };
  });
}

export async function oauthRoutes(app: FastifyInstance, core: Core): Promise<void> {
  let loading: ReturnType<LoadServer> | undefined;
  const { tokens } = core.services;
  let { keys } = tokens;
  const server: LoadServer = () => {
    // The library takes its keys once, so a change of keys needs a new server.
    if (keys !== tokens.keys) [keys, loading] = [tokens.keys, undefined];
    loading ??= import("./server.ts").then((loaded) => loaded.createAuthorizationServer(core));
    return loading;
  };
  consentRoutes(app, server);
  // A scope of its own, so that nothing else comes to accept forms.
  await app.register(async (scope) => clientRoutes(scope, core, server));
}
