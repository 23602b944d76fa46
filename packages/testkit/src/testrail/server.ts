import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import type { TestGateway } from "../gateway.ts";
import { serveLoopback } from "../loopback.ts";
import { answer, ApiError, type ApiCall, type Edition } from "./api.ts";
import { Instance, PROJECT } from "./instance.ts";

/** A status or a dropped connection, instead of the call or after it has been applied. */
export interface Fault {
  status: number | "drop";
  afterApplying?: boolean;
  retryAfter?: number;
}

/** A stand-in for TestRail on a port of its own. `data` is what its users see and change. */
export async function serveTestRail(gateway: TestGateway, edition: Edition) {
  const double = {
    data: new Instance(gateway.clock.now),
    credentials: { account: "sync@example.com", apiKey: "testrail-key-for-tests" },
    calls: [] as (ApiCall & { isWrite: boolean })[],
    fault: (_: ApiCall, _isWrite: boolean): Fault | undefined | Promise<Fault | undefined> =>
      undefined,
  };

  function apply(request: IncomingMessage, call: ApiCall): [status: number, body: unknown] {
    const { account, apiKey } = double.credentials;
    if (request.headers.authorization !== `Basic ${btoa(`${account}:${apiKey}`)}`) {
      return [401, { error: "Authentication failed." }];
    }
    try {
      return [200, answer(double.data, edition, call, request.method === "POST")];
    } catch (error) {
      if (error instanceof ApiError) return [error.status, { error: error.message }];
      throw error;
    }
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const [, method = "", path = "", query] =
      /^\/index\.php\?\/api\/v2\/(\w+)(?:\/([\w/-]+))?(.*)$/.exec(request.url ?? "") ?? [];
    const body = JSON.parse((await text(request)) || "{}") as ApiCall["body"];
    const call = { method, path, id: parseInt(path), filters: new URLSearchParams(query), body };
    const isWrite = request.method === "POST";
    double.calls.push({ ...call, isWrite });
    const fault = await double.fault(call, isWrite);
    const [status, content] = fault && !fault.afterApplying ? [0, null] : apply(request, call);
    response.setHeader("date", double.data.clock().toUTCString());
    if (!fault)
      response.writeHead(status).end(Buffer.isBuffer(content) ? content : JSON.stringify(content));
    else if (fault.status === "drop") response.destroy();
    else
      response
        .writeHead(fault.status, { "retry-after": String(fault.retryAfter ?? 0) })
        .end("<h1>Try later</h1>");
  }

  const server = await serveLoopback(
    (request, response) => void serve(request, response).catch(() => response.destroy()),
    gateway,
  );
  return Object.assign(double, server, {
    /** The input of `connect_testrail`. */
    connection: { url: server.url, ...double.credentials, projectId: PROJECT },
  });
}
