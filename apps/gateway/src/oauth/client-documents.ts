import type { Outbound } from "@proctor/connectors";
import type { Configuration } from "oidc-provider";
import { InvalidClientMetadata } from "oidc-provider/lib/helpers/errors.js";
import { clientDescription } from "./clients.ts";

const MAX_DOCUMENT_BYTES = 20_000;

/** The only thing that the library fetches, since a client's other addresses are never kept. */
export function fetchClientDocument(outbound: Outbound) {
  return async (url: string | URL | Request) => {
    const { status, headers, body } = await outbound.request(String(url), {
      headers: { accept: "application/json" },
      timeoutMs: 5_000,
      maxBytes: MAX_DOCUMENT_BYTES,
    });
    if (status !== 200) throw new Error(`The document answered HTTP ${status}`);
    const document = JSON.parse(body.toString()) as Record<string, unknown>;
    // A published secret is passed on, for the library to refuse.
    const { client_secret, client_secret_expires_at } = document;
    const kept = { ...clientDescription.parse(document), client_secret, client_secret_expires_at };
    return Response.json(kept, {
      headers: { "cache-control": String(headers["cache-control"] ?? "") },
    });
  };
}

/** MCP requires a name of a document. Checked here, a document without one is not cached. */
export const requiringClientName: Configuration["extraClientMetadata"] = {
  properties: ["client_name"],
  validator(_context, _property, name, { client_id }) {
    if (name || !URL.canParse(client_id)) return;
    throw new InvalidClientMetadata("the client's metadata document must have a client_name");
  },
};
