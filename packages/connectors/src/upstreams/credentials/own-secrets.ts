import { unescape } from "node:querystring";

/** Shorter values, such as a version number, would be found all over ordinary text. */
const SHORTEST_SECRET = 8;
const CARRIES_SECRET = /auth|key|token|secret|cookie|pass|credential|signature|session/i;

type Named = [name: string, value: string];

const mayBeSecret = ([name, value]: Named) => CARRIES_SECRET.test(name) || /\d/.test(value);

/** A key with no digit is told from a word by its length or its mixed case. */
const looksRandom = (text: string) => text.length >= 20 || text.split(/[a-z][A-Z]/).length > 3;

function inHeader([name, value]: Named): string[] {
  if (name === "cookie") return value.split(/; */).map((cookie) => cookie.replace(/^[^=]*=/, ""));
  return [value.replace(/^(?:Bearer|Basic|Token) +/i, "")];
}

/** Each both as it is sent and as the server reads it. */
function inAddress({ pathname, search }: URL): string[] {
  const segments = pathname.split("/").map((segment): Named => ["", segment]);
  const parameters = search.split(/[?&]/).map((pair): Named => [pair, pair.replace(/^[^=]*=/, "")]);
  return [...segments, ...parameters]
    .filter((named) => mayBeSecret(named) || looksRandom(named[1]))
    .flatMap(([, value]) => [value, unescape(value)]);
}

/** Stricter than for a header: variables hold paths, addresses and project keys too. */
function inEnvironment([name, value]: Named): string[] {
  const isKey = /key$/i.test(name) && (/\d/.test(value) || looksRandom(value));
  return isKey || /(?:token|secret|pass|password|_pat)$/i.test(name) ? [value] : [];
}

/** Of what Proctor gives an upstream, the values that must not come back in a result. */
export function ownSecrets(
  headers: Record<string, string>,
  url?: URL,
  env: Record<string, string> = {},
): string[] {
  const all = new Set([
    ...Object.entries(headers).filter(mayBeSecret).flatMap(inHeader),
    ...(url ? inAddress(url) : []),
    ...Object.entries(env).flatMap(inEnvironment),
  ]);
  return [...all].filter((value) => value.length >= SHORTEST_SECRET);
}
