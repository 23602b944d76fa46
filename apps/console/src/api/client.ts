import type { RefusalCode } from "@proctor/contract";
import { requestFor } from "@proctor/contract/request";
import { QueryClient } from "@tanstack/react-query";
import type { Input, Name, Output } from "./types.ts";

/** A refusal, as the server's problem JSON gave it. */
export class Refused extends Error {
  constructor(
    readonly status: number,
    readonly code: RefusalCode,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

export function isRefused(error: unknown, code: RefusalCode): error is Refused {
  return error instanceof Refused && error.code === code;
}

export type Problem = { status: number; code: RefusalCode; detail: string };

export function refusalOf({ code, detail, ...details }: Problem): Refused {
  return new Refused(details.status, code, detail, details);
}

export async function send(path: string, body: unknown, headers = {}): Promise<Response> {
  const request = requestFor(body);
  const response = await fetch(path, {
    method: "POST",
    headers: { ...request.headers, ...headers },
    body: request.body,
  }).catch(() => undefined);
  // Whatever answers without JSON is a proxy in front of a server that is down.
  if (!response?.headers.get("content-type")?.includes("json")) {
    throw new Refused(0, "unavailable", "Proctor cannot be reached. Check your connection.");
  }
  if (response.ok) return response;
  throw refusalOf({ ...((await response.json()) as Problem), status: response.status });
}

export async function post<Answer>(path: string, body: unknown): Promise<Answer> {
  return (await (await send(path, body)).json()) as Answer;
}

/** `address` is `<org>` or `<org>/<project>`. */
export function call<N extends Name>(address: string, name: N, input: Input<N>) {
  return post<Output<N>>(`/api/v1/${address}/${name}`, input);
}

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      staleTime: 2000,
      networkMode: "always",
      retry: (failures, error) => failures < 2 && isRefused(error, "unavailable"),
    },
  },
});
