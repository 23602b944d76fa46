import type { IncomingMessage } from "node:http";
import type { InputOf, OutputOf, Progress, RefusalCode } from "@proctor/contract";
import { linesOf } from "@proctor/contract/lines";
import { requestFor } from "@proctor/contract/request";
import type { operations } from "@proctor/gateway";
import type { Credentials } from "./credentials.ts";
import { Refused, UsageError } from "./errors.ts";
import { version } from "./version.ts";

type Known = (typeof operations)[number];
type Named<Name> = Extract<Known, { name: Name }>;

interface Problem {
  code?: RefusalCode;
  detail?: string;
}

/** A line of a streamed answer or, for a request turned away at the door, the problem itself. */
type Line = Problem & { progress?: Progress; answer?: object; problem?: Problem };

interface CallOptions {
  level?: "org" | "project";
  onProgress?(progress: Progress): void;
}

/** `node:http`, because loading `fetch` would add a third to the time that a command takes. */
export const httpFor = (url: string) =>
  url.startsWith("https:") ? import("node:https") : import("node:http");

async function post(url: string, token: string, input: unknown): Promise<IncomingMessage> {
  const { request } = await httpFor(url);
  const { body, headers: ofBody } = requestFor(input);
  const headers = {
    authorization: `Bearer ${token}`,
    ...ofBody,
    accept: "application/x-ndjson",
    "user-agent": `proctor-cli/${version}`,
  };
  return new Promise((resolve, reject) =>
    request(url, { method: "POST", headers }, resolve).on("error", reject).end(body),
  );
}

export class Client {
  constructor(readonly credentials: Credentials) {}

  call<Name extends Known["name"]>(name: Name, input: InputOf<Named<Name>>, options?: CallOptions) {
    return this.callByName(name, input, options) as Promise<OutputOf<Named<Name>>>;
  }

  async callByName(name: string, input: unknown, options: CallOptions = {}): Promise<object> {
    const { url, token, org, project } = this.credentials;
    if (options.level !== "org" && !project)
      throw new UsageError("Set PROCTOR_PROJECT to org/project.");
    const path = options.level === "org" ? org : `${org}/${project}`;
    let why = "its answer was cut off";
    try {
      const response = await post(`${url}/api/v1/${path}/${name}`, token, input);
      if (!response.headers["content-type"]?.includes("json"))
        throw new Error(`HTTP ${response.statusCode}`);
      for await (const text of linesOf(response.setEncoding("utf8"))) {
        const line = JSON.parse(text) as Line;
        const { code, detail = "" } = line.problem ?? line;
        if (code) throw new Refused(code, detail);
        if (line.answer) return line.answer;
        if (line.progress) options.onProgress?.(line.progress);
      }
    } catch (error) {
      if (error instanceof Refused) throw error;
      const { message, code } = error as NodeJS.ErrnoException;
      why = code ?? message;
    }
    throw new Refused(
      "unavailable",
      `Proctor at ${url} did not answer (${why}). Check PROCTOR_URL.`,
    );
  }
}
