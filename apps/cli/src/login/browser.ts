import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { Refused } from "../errors.ts";

const WAIT_MS = 10 * 60_000;

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** The address is printed too, so it does not matter if no browser opens. */
export function openBrowser(address: string): void {
  const { BROWSER } = process.env;
  const [command = "xdg-open", ...options] = BROWSER
    ? [BROWSER]
    : (OPENERS[process.platform] ?? []);
  spawn(command, [...options, address], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}

/** Waits on loopback for the browser. From a remote shell, its last address can be pasted instead. */
export async function listenForCallback(state: string) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const redirectUri = `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`;
  const terminal = process.stdin.isTTY ? createInterface({ input: process.stdin }) : undefined;
  let timer: NodeJS.Timeout | undefined;

  const arrival = new Promise<URL>((resolve, reject) => {
    const accept = (address = "") => {
      const url = URL.parse(address.trim(), redirectUri);
      const isOurs =
        url?.href.startsWith(`${redirectUri}?`) && url.searchParams.get("state") === state;
      if (url && isOurs) resolve(url);
      return isOurs;
    };
    terminal?.on("line", accept);
    server.on("request", (request, response) => {
      const isOurs = accept(request.url);
      response.writeHead(isOurs ? 200 : 404, { "content-type": "text/plain", connection: "close" });
      response.end(isOurs ? "Proctor has your answer. You can close this tab.\n" : "");
    });
    const late = new Refused("unavailable", "Nobody answered in the browser within 10 minutes.");
    timer = setTimeout(reject, WAIT_MS, late);
  });

  const stop = () => {
    clearTimeout(timer);
    terminal?.close();
    server.close();
    // Browsers open spare connections, which would keep the command from ending.
    setTimeout(() => server.closeAllConnections(), 100).unref();
  };
  return { redirectUri, arrival: arrival.finally(stop) };
}
