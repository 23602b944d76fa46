import type { Outbound } from "@proctor/connectors";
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
    const document = JSON.parse(body.toString()) as { client_secret?: unknown };
    // A published secret is passed on, for the library to refuse.
    const kept = { ...clientDescription.parse(document), client_secret: document.client_secret };
    return Response.json(kept, {
      headers: { "cache-control": String(headers["cache-control"] ?? "") },
    });
  };
}

/** MCP requires it of a document, and the library does not. */
export function requireClientName(_context: unknown, client: { clientName?: string }): true {
  if (client.clientName) return true;
  throw new InvalidClientMetadata("the client's metadata document must have a client_name");
}
