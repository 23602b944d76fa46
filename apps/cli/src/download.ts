import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import type { RefusalCode } from "@proctor/contract";
import { httpFor, type Client } from "./client.ts";
import { Refused } from "./errors.ts";

/** Follows a link at the address that this command uses, which may not be the public one. */
export async function download<T>(
  { credentials }: Client,
  link: string,
  consume: (body: IncomingMessage) => Promise<T>,
): Promise<T> {
  const url = new URL(new URL(link).pathname, credentials.url);
  const { get } = await httpFor(url.href);
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      get(url, resolve).on("error", reject),
    );
    if (response.statusCode === 200) return await consume(response);
    const { code, detail } = (await json(response)) as { code: RefusalCode; detail: string };
    throw new Refused(code, detail);
  } catch (error) {
    if (error instanceof Refused) throw error;
    throw new Refused("unavailable", `The download did not finish: ${(error as Error).message}.`);
  }
}
