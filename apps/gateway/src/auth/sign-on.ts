import {
  beginSignOn,
  finishSignOn,
  SIGN_ON_MS,
  signInMethodsOf,
  SignOnFailed,
} from "@proctor/identity";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { Core } from "../core.ts";
import { createLimit } from "../http/rate-limits.ts";
import { browserOrigin, orgKeyOf, type OrgRoute } from "./browser.ts";
import { keepSignedIn, privateCookie } from "./cookies.ts";

const STEPS_A_MINUTE = 300;
/** It has to fit in a cookie. */
const MAX_NEXT_LENGTH = 1_000;

type Exchange = [request: FastifyRequest, reply: FastifyReply];

export function signOnRoutes(app: FastifyInstance, { database, services }: Core): void {
  const { publicUrl } = services;
  // Lax, because the provider sends the browser back from another site.
  const pendingCookie = (org: string) =>
    privateCookie(publicUrl, {
      name: `proctor-sign-on_${org}`,
      sameSite: "lax",
      paths: [`/auth/${org}/sign-on`],
    });
  const countStep = createLimit(services.counters, {
    name: "sign-on",
    what: "sign-on requests a minute from this address",
    aMinute: STEPS_A_MINUTE,
  });

  /** Only a page of this org, so that signing in can lead nowhere else. */
  function pageOf(org: string, next: string | null): string {
    const home = `${publicUrl}/${org}`;
    const href = URL.parse(next ?? "", publicUrl)?.href ?? "";
    return href.startsWith(`${home}/`) && href.length < MAX_NEXT_LENGTH ? href : home;
  }

  function step(path: string, go: (org: string, ...exchange: Exchange) => Promise<string>) {
    app.get<OrgRoute>(path, { exposeHeadRoute: false }, async (request, reply) => {
      const org = orgKeyOf(request);
      const flood = await countStep(request.ip, reply);
      if (flood) throw flood;
      const destination = await go(org, request, reply).catch((error: unknown) => {
        if (!(error instanceof SignOnFailed)) throw error;
        if (error.cause) request.log.warn({ err: error, org }, "single sign-on failed");
        return `${publicUrl}/${org}/sign-in?problem=${error.problem}`;
      });
      return reply.header("cache-control", "no-store").redirect(destination, 303);
    });
  }

  step("/auth/:org/sign-on", async (org, request, reply) => {
    const next = pageOf(org, new URL(request.url, publicUrl).searchParams.get("next"));
    const { url, sealed } = await beginSignOn(database, services, { org, next });
    pendingCookie(org).write(reply, sealed, SIGN_ON_MS / 1_000);
    return url;
  });

  step("/auth/:org/sign-on/callback", async (org, request, reply) => {
    const sealed = pendingCookie(org).read(request) ?? "";
    pendingCookie(org).clear(reply);
    const query = new URL(request.url, publicUrl).search;
    const origin = browserOrigin(request);
    const signedIn = await finishSignOn(database, services, { org, query, sealed, origin });
    keepSignedIn(reply, services, org, signedIn);
    return signedIn.next;
  });

  app.post<OrgRoute>("/auth/:org/methods", (request) =>
    signInMethodsOf(database, orgKeyOf(request)),
  );
}
