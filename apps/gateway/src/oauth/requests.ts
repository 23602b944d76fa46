import { builtInScopes } from "@proctor/contract";
import { isProctorScope } from "./resources.ts";

const AUTHORIZATION_PARAMETERS = [
  "client_id",
  "code_challenge",
  "code_challenge_method",
  "redirect_uri",
  "resource",
  "response_type",
  "state",
];

/** A client that names none of Proctor's scopes asks for all. */
function knownScopes(list: string): string {
  const asked = list.split(" ").filter(isProctorScope);
  return (asked.length > 0 ? asked : builtInScopes).join(" ");
}

/** Drops what belongs to OpenID Connect. A repeated parameter stays, for the library to refuse. */
export function authorizationRequest(query: URLSearchParams): URLSearchParams {
  const kept = new URLSearchParams(
    [...query].filter(([name]) => AUTHORIZATION_PARAMETERS.includes(name)),
  );
  const lists = query.has("scope") ? query.getAll("scope") : [""];
  for (const list of lists) kept.append("scope", knownScopes(list));
  return kept;
}

/**
 * A token always carries its whole grant, and the answer says so. Some clients repeat, on each
 * refresh, scopes that the person took away at consent.
 */
export function tokenRequest(form: URLSearchParams): URLSearchParams {
  return new URLSearchParams([...form].filter(([name]) => name !== "scope"));
}
