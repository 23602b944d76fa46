import { z } from "zod";
import { LOOPBACK } from "../http/hosts.ts";
import { GRANT_TYPES } from "./metadata.ts";

/** Any program can claim a custom scheme, so each is allowed by its exact address. */
const APP_REDIRECTS = ["cursor://anysphere.cursor-mcp/oauth/callback"];

export const REDIRECT_RULE = `Use http on loopback, https elsewhere, or ${APP_REDIRECTS.join(", ")}.`;

const isLoopback = ({ hostname }: URL) => LOOPBACK.includes(hostname);

function isSafeRedirect(address: string): boolean {
  const url = URL.parse(address);
  if (!url || url.username || url.password) return false;
  return APP_REDIRECTS.includes(address) || url.protocol === (isLoopback(url) ? "http:" : "https:");
}

/** Of the safe redirects, those that stay on the person's own machine. */
export const isLocalRedirect = ({ protocol }: URL) => protocol !== "https:";

/** A name is shown to a person, so it may not hide or reorder the text around it. */
const shownName = (name: string) =>
  name
    .replace(/[\p{Cc}\p{Cf}\s]+/gu, " ")
    .trim()
    .slice(0, 80)
    .toWellFormed() || undefined;

/**
 * What Proctor keeps of a client's own description, whether registered or fetched. Clients list
 * grant types and scopes that are not offered here; those are dropped, never refused.
 */
export const clientDescription = z
  .object({
    client_id: z.string().nullish(),
    client_name: z.string().transform(shownName).nullish(),
    redirect_uris: z
      .array(z.string().max(2_000))
      .max(20)
      .transform((addresses) => addresses.filter(isSafeRedirect)),
    token_endpoint_auth_method: z.string().nullish(),
    token_endpoint_auth_methods_supported: z.array(z.string()).nullish(),
  })
  .transform((described) => ({
    ...Object.fromEntries(Object.entries(described).filter(([, value]) => value != null)),
    redirect_uris: described.redirect_uris,
    // A native client may listen on any loopback port, whichever it registered.
    application_type: "native",
    grant_types: GRANT_TYPES,
    response_types: ["code"],
  }));

/** `proctor login`. It alone may ask for a person's own grant. */
export const commandLineClient = {
  client_id: "proctor-cli",
  client_name: "Proctor CLI",
  application_type: "native" as const,
  redirect_uris: ["http://127.0.0.1/callback"],
  token_endpoint_auth_method: "none" as const,
  grant_types: GRANT_TYPES,
};
