import type { FastifyReply, FastifyRequest } from "fastify";
import requestContext from "oidc-provider/lib/helpers/als.js";
import type { Core } from "../core.ts";
import { takeOver } from "../observability/observer.ts";
import { Consent, type ConsentRoute } from "./consent.ts";
import { handOff } from "./hand-off.ts";
import { createProvider } from "./provider.ts";

let answering = 0;

/** Before Node 24, the library's AsyncLocalStorage slows every promise of the process while it is on. */
async function withRequestContext(answer: () => Promise<void>): Promise<void> {
  answering += 1;
  try {
    await answer();
  } finally {
    if (--answering === 0) requestContext.disable();
  }
}

/** Everything that needs oidc-provider. It is loaded by the first request that does. */
export function createAuthorizationServer(core: Core) {
  const provider = createProvider(core);
  const handle = provider.callback();
  return {
    async answer(
      request: FastifyRequest,
      reply: FastifyReply,
      tidied?: Parameters<typeof handOff>[2],
    ): Promise<void> {
      takeOver(reply).setHeader("x-content-type-options", "nosniff");
      const handedOff = handOff(request, core.services.publicUrl, tidied);
      await withRequestContext(() => handle(handedOff, reply.raw));
    },
    consent: (request: FastifyRequest<ConsentRoute>, reply: FastifyReply) =>
      Consent.open(core, provider, request, reply),
  };
}
