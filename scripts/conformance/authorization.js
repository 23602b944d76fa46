import { freePort } from "@proctor/testkit/free-port";
import { post } from "./subject.js";
import { runSuite } from "./suite.js";

/** Does what a person's browser would: signs in, consents, and goes back to the suite. */
async function consent({ url, signInUrl }, address) {
  const cookies = [];
  const keepCookies = (response) => {
    cookies.push(...response.headers.getSetCookie().map((line) => line.split(";")[0]));
    return response;
  };
  const headers = () => ({ origin: url, cookie: cookies.join("; ") });
  async function redirectFrom(from) {
    const response = keepCookies(await fetch(from, { redirect: "manual", headers: headers() }));
    return new URL(response.headers.get("location"), url).href;
  }

  keepCookies(await post(`${url}/auth/acme/link`, { code: signInUrl.split("#code=")[1] }));
  const request = await redirectFrom(address);
  const decided = await post(
    `${request}/decide`,
    { verdict: "allow", scopes: ["read"] },
    headers(),
  );
  await fetch(await redirectFrom((await decided.json()).next));
}

export async function runAuthorizationSuite(scratch, subject) {
  const { url, connectorUrl } = subject;
  const port = await freePort();
  const registered = await post(`${url}/oauth/register`, {
    client_name: "Conformance suite",
    redirect_uris: [`http://127.0.0.1:${port}/callback`],
    token_endpoint_auth_method: "none",
  });
  const client = ["--client-id", (await registered.json()).client_id, "--port", String(port)];
  const args = ["authorization", "--url", url, "--resource", connectorUrl, ...client];
  return runSuite(scratch, args, async (output) => {
    const [address] = /^http\S+\/oauth\/authorize\?\S+$/m.exec(output) ?? [];
    if (address) await consent(subject, address);
  });
}
