import { OutsideFailure, type OutsideContext, type RefusalCode } from "@proctor/contract";
import { scrubLabel } from "@proctor/guard";
import { z } from "zod";
import { OutboundError } from "../outbound/errors.ts";
import type { OutboundResponse } from "../outbound/outbound.ts";
import type { Provider } from "./provider.ts";
import { tokenPurpose, type Workflow } from "./workflow.ts";

const IN_DOUBT = "It may have started: look with get_ci_status before you trigger it again.";

const complaint = z.object({ message: z.unknown().optional(), error: z.string().optional() });

/** Nothing for an empty answer, which may be a success, and null for one such as a sign-in page. */
function jsonOf({ body }: OutboundResponse): unknown {
  if (body.length === 0) return undefined;
  try {
    return JSON.parse(body.toString());
  } catch {
    return null;
  }
}

/** One workflow's CI service. Each failure says who can mend it, and how. */
export class VendorApi {
  private constructor(
    private readonly context: OutsideContext,
    private readonly provider: Provider,
    private readonly workflow: Workflow,
    private readonly token: string,
  ) {}

  static async open(context: OutsideContext, provider: Provider, workflow: Workflow) {
    const token = await context.services.vault.open(tokenPurpose(workflow), workflow.sealedToken);
    return new VendorApi(context, provider, workflow, token);
  }

  /** A GET or, with a body, a POST that is never retried. */
  async ask<Answer>(path: string, schema: z.ZodType<Answer>, body?: object): Promise<Answer> {
    const isWrite = body !== undefined;
    const response = await this.#send(path, body);
    const answer = schema.safeParse(jsonOf(response));
    if (response.ok && answer.success) return answer.data;
    const [code, message] = this.#explain(response);
    if (isWrite && (response.ok || response.status >= 500)) {
      throw new OutsideFailure("unknown", code, `${message} ${IN_DOUBT}`);
    }
    throw new OutsideFailure("error", code, message);
  }

  async #send(path: string, body: object | undefined): Promise<OutboundResponse> {
    const { services, signal, sent } = this.context;
    try {
      const response = await services.outbound.request(`${this.workflow.apiUrl}${path}`, {
        method: body ? "POST" : "GET",
        headers: {
          ...this.provider.headers(this.token),
          ...(body && { "content-type": "application/json" }),
        },
        body: body && JSON.stringify(body),
        // A trigger that its caller gave up on is still seen through, so that its outcome is known.
        signal: body ? undefined : signal(),
      });
      sent(true);
      return response;
    } catch (error) {
      if (!(error instanceof OutboundError)) throw error;
      sent(error.wasSent);
      if (!body || !error.wasSent) throw new OutsideFailure("error", error.code, error.message);
      throw new OutsideFailure("unknown", error.code, `${error.message} ${IN_DOUBT}`);
    }
  }

  #words(response: OutboundResponse): string {
    const { message, error } = complaint.safeParse(jsonOf(response)).data ?? {};
    const words = typeof message === "object" ? JSON.stringify(message) : (message ?? error ?? "");
    const safe = scrubLabel(String(words).replaceAll(this.token, "[redacted]"), 300);
    return `HTTP ${response.status}${safe && `: ${safe}`}`;
  }

  #explain(response: OutboundResponse): [RefusalCode, string] {
    const { status, headers } = response;
    const { title, tokenNeeds } = this.provider;
    const { name, repository } = this.workflow;
    const said = `${title} answered ${this.#words(response)}.`;
    const admin = `An admin can change ${name} under Integrations`;
    const wait = Number(headers["retry-after"]);
    // GitHub's secondary limits may come with neither header.
    const isLimited =
      wait > 0 || headers["x-ratelimit-remaining"] === "0" || /rate limit/i.test(said);
    if (status === 429 || (status === 403 && isLimited)) {
      return ["rate_limited", `${said} Try again ${wait > 0 ? `in ${wait} seconds` : "later"}.`];
    }
    if (status === 401) {
      return ["forbidden", `${said} The token is wrong or has expired. ${admin}.`];
    }
    if (status === 403) return ["forbidden", `${said} The token needs ${tokenNeeds}. ${admin}.`];
    if (status === 404) {
      const causes = `There is no such run or workflow, or the token cannot see ${repository}`;
      return ["not_found", `${said} ${causes}. ${admin}.`];
    }
    if (status === 400 || status === 422) return ["invalid_input", `${said} Nothing was started.`];
    if (status >= 500) return ["unavailable", said];
    const causes = "The API address is wrong, or the repository has moved";
    return ["unavailable", `${said} That is not what its API describes. ${causes}. ${admin}.`];
  }
}
