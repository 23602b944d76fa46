import { signInWithLink, signInWithPassword, signOut, Unauthenticated } from "@proctor/identity";
import type { FastifyInstance } from "fastify";
import type { Core } from "../core.ts";
import { createLimit } from "../http/rate-limits.ts";
import { browserOrigin, orgKeyOf, signedInPerson, type OrgRoute } from "./browser.ts";
import { keepSignedIn, signInCookie } from "./cookies.ts";
import { signOnRoutes } from "./sign-on.ts";

const METHODS = [
  { method: "link", signIn: signInWithLink, perMinute: 600 },
  { method: "password", signIn: signInWithPassword, perMinute: 60 },
];

export function authRoutes(app: FastifyInstance, core: Core): void {
  const { database, services } = core;

  for (const { method, signIn, perMinute } of METHODS) {
    const count = createLimit(services.counters, {
      name: `sign-in:${method}`,
      what: `${method}s a minute from this address`,
      aMinute: perMinute,
    });
    app.post<OrgRoute>(`/auth/:org/${method}`, async (request, reply) => {
      const org = orgKeyOf(request);
      const flood = await count(request.ip, reply);
      if (flood) throw flood;
      const origin = browserOrigin(request);
      const signedIn = await signIn(database, services, { org, input: request.body, origin });
      keepSignedIn(reply, services, org, signedIn);
      return reply.header("cache-control", "no-store").send({ expiresAt: signedIn.expiresAt });
    });
  }

  signOnRoutes(app, core);

  app.post<OrgRoute>("/auth/:org/sign-out", async (request, reply) => {
    const org = orgKeyOf(request);
    try {
      await signOut(database, services, await signedInPerson(core, request, org));
    } catch (error) {
      if (!(error instanceof Unauthenticated)) throw error;
    }
    signInCookie(services.publicUrl, org).clear(reply);
    return {};
  });
}
