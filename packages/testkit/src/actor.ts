import type { InputOf, Operation, OutputOf, RefusalCode } from "@proctor/contract";
import { requestFor } from "@proctor/contract/request";
import { operations } from "@proctor/gateway";
import { connectMcp, type Era } from "./mcp.ts";

type Known = (typeof operations)[number];
type Named<Name> = Extract<Known, { name: Name }>;

export interface Problem {
  status: number;
  code: RefusalCode;
  message: string;
  [detail: string]: unknown;
}

export interface Place {
  url: string;
  org: string;
  project: string;
}

const byName = new Map<string, Operation>(
  operations.map((operation) => [operation.name, operation]),
);

/** Someone with a token, who calls the real HTTP API. */
export class Actor {
  constructor(
    readonly place: Place,
    readonly token: string,
    /** The grant's id. */
    readonly id = "",
    readonly person = { id: "", email: "" },
  ) {}

  /** The same token at another address. */
  at(place: Partial<Place>): Actor {
    return new Actor({ ...this.place, ...place }, this.token, this.id, this.person);
  }

  get connectorUrl(): string {
    return `${this.place.url}/mcp/${this.place.org}/${this.place.project}`;
  }

  post(name: string, input: unknown = {}, headers: Record<string, string> = {}): Promise<Response> {
    const { url, org, project } = this.place;
    const path = byName.get(name)?.level === "org" ? org : `${org}/${project}`;
    const request = requestFor(input);
    return fetch(`${url}/api/v1/${path}/${name}`, {
      method: "POST",
      headers: {
        authorization: `Bearer ${this.token}`,
        ...request.headers,
        ...headers,
      },
      body: request.body,
    });
  }

  /** Throws on a refusal, and on an answer that breaks the operation's output schema. */
  async call<Name extends Known["name"]>(
    name: Name,
    input?: InputOf<Named<Name>>,
    headers?: Record<string, string>,
  ): Promise<OutputOf<Named<Name>>> {
    const response = await this.post(name, input, headers);
    const body = (await response.json()) as { code?: string; detail?: string };
    if (!response.ok) throw new Error(`${body.code}: ${body.detail}`);
    byName.get(name)?.output.parse(body);
    return body as OutputOf<Named<Name>>;
  }

  /** Throws unless the call is refused. */
  async refusal(name: string, input?: unknown, headers?: Record<string, string>): Promise<Problem> {
    const response = await this.post(name, input, headers);
    const { detail, ...problem } = (await response.json()) as Problem;
    if (response.ok) throw new Error(`${name} was not refused: ${JSON.stringify(problem)}`);
    return { ...problem, message: String(detail) };
  }

  mcp(era: Era = "2026", query = "") {
    return connectMcp(`${this.connectorUrl}${query}`, this.token, era);
  }
}
