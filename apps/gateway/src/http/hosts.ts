import { Refusal } from "@proctor/contract";
import type { FastifyInstance } from "fastify";

export const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

declare module "fastify" {
  interface FastifyContextConfig {
    /** For probes, which address a container by whatever name it has. */
    anyHost?: boolean;
    /** For routes that are meant to be reached from other sites, and trust no cookie. */
    anyOrigin?: boolean;
  }
}

/** Stops DNS rebinding and other sites' scripts before anything is read. */
export function checkHostAndOrigin(app: FastifyInstance, publicUrl: string): void {
  const hostnames = new Set([new URL(publicUrl).hostname, ...LOOPBACK]);
  const isBehindTls = publicUrl.startsWith("https:");

  app.addHook("onRequest", (request, _reply, done) => {
    const { host = "", origin } = request.headers;
    const hostname = host.replace(/:\d+$/, "").toLowerCase();
    if (!hostnames.has(hostname) && !request.routeOptions.config.anyHost) {
      return done(
        new Refusal(
          "forbidden",
          "Host: this is not the server's name. Set PROCTOR_URL to the address in use.",
        ),
      );
    }
    // Behind TLS, anyone on the network could have written a page that came without it.
    const isPlainOwn = origin === `http://${host}` && (!isBehindTls || LOOPBACK.includes(hostname));
    const isOwn = origin === undefined || origin === publicUrl || isPlainOwn;
    if (!isOwn && !request.routeOptions.config.anyOrigin) {
      return done(
        new Refusal("forbidden", "Origin: pages of other sites cannot call this server."),
      );
    }
    done();
  });
}
