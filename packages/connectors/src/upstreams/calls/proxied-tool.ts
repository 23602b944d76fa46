import {
  defineOutsideOperation,
  isWrite,
  OutsideFailure,
  type OutsideContext,
  type Progress,
  type ProjectOperation,
} from "@proctor/contract";
import { z } from "zod";
import type { Credential } from "../credentials/credentials.ts";
import { UpstreamFault } from "../protocol/faults.ts";
import { mirroredArguments } from "../protocol/http-headers.ts";
import type { Definition } from "../protocol/list-tools.ts";
import type { Fields } from "../protocol/messages.ts";
import type { Peer } from "../protocol/peer.ts";
import type { Terms } from "../review/terms.ts";
import { Outflow } from "../trust/outflow.ts";
import { exposedName, type Upstream } from "../upstream.ts";
import { argumentsSchema, attributed } from "./arguments.ts";
import { imageIn, withImageHandles } from "./image-handles.ts";
import { answerFrom, note, type Answer } from "./results.ts";
import { narrowedSchema } from "./rules.ts";
import { textWithoutSecrets } from "./secrets.ts";

const MAX_PROGRESS_REPORTS = 1_000;
const MAX_PROGRESS_CHARACTERS = 2_000;

const output = z.looseObject({ content: z.array(z.looseObject({})) });

export interface ApprovedTool {
  upstream: Upstream;
  definition: Definition;
  fingerprint: string;
  terms: Terms;
  /** The fingerprint of each of the upstream's tools, as last recorded. */
  recorded: Map<string, string>;
}

function failureOf(error: unknown, { upstream, terms }: ApprovedTool, wasSent: boolean): unknown {
  if (!(error instanceof UpstreamFault)) return error;
  const code = error.kind === "too_large" ? "too_large" : "unavailable";
  const cause = `The upstream ${upstream.name} failed. ${error.message}`;
  if (!wasSent) return new OutsideFailure("error", code, `${cause} The call did not run.`);
  if (!isWrite(terms)) return new OutsideFailure("error", code, cause);
  const remedy = "Look with a read before you send it again.";
  return new OutsideFailure(
    "unknown",
    code,
    `${cause} Whether the write took effect is unknown. ${remedy}`,
  );
}

async function send(
  context: OutsideContext,
  { upstream, definition, terms }: ApprovedTool,
  input: Fields,
  { peer, credential }: { peer: Peer; credential: Credential },
): Promise<Answer> {
  const { secrets: known } = credential;
  const found = new Set<string>();
  let reportsLeft = MAX_PROGRESS_REPORTS;
  const progress = ({ message, ...figures }: Progress) => {
    if (reportsLeft-- <= 0) return;
    const isShown = message !== undefined && message.length <= MAX_PROGRESS_CHARACTERS;
    context.progress({
      ...figures,
      message: isShown ? textWithoutSecrets(message, found, known) : undefined,
    });
  };
  const params = {
    name: definition.name,
    arguments: attributed(input, terms.attribution, context.caller),
  };
  try {
    const reply = await peer.request("tools/call", params, {
      timeoutMs: upstream.timeoutSeconds * 1_000,
      signal: context.cancellation,
      progress: context.wantsProgress ? progress : undefined,
      headers: Object.assign(
        mirroredArguments(definition.inputSchema, params.arguments),
        credential.headers,
      ),
    });
    return answerFrom(reply, { maxCharacters: upstream.maxResultCharacters, known, found });
  } finally {
    reportsLeft = 0;
    for (const kind of found) context.redacted(kind);
  }
}

async function call(context: OutsideContext, tool: ApprovedTool, input: Fields): Promise<Answer> {
  const { caller, services } = context;
  const { upstream, definition, terms } = tool;
  let wasSent = false;
  try {
    const answer = await services.upstreams.use(
      tool,
      caller,
      { mayRepeat: !isWrite(terms) },
      (line) => {
        wasSent = true;
        return send(context, tool, input, line).catch((error: unknown) => {
          if (error instanceof UpstreamFault) wasSent = error.mayHaveRun;
          throw error;
        });
      },
    );
    // A protocol error reaches the client without content, so the note waits.
    if (!answer.protocolError && services.upstreams.takeLostState(upstream, caller)) {
      answer.content.push(
        note(`${upstream.name} restarted, so what earlier calls set up there is gone.`),
      );
    }
    if (!answer.content.some(imageIn)) return answer;
    return await withImageHandles(context, answer, exposedName(upstream, definition.name));
  } catch (error) {
    throw failureOf(error, tool, wasSent);
  } finally {
    context.sent(wasSent);
  }
}

/** An approved tool as an operation, so that the guard treats it like any other. */
export function proxiedTool(tool: ApprovedTool, testHosts: string[]): ProjectOperation {
  const { upstream, definition, terms } = tool;
  const name = exposedName(upstream, definition.name);
  const outflow = new Outflow(upstream, terms.sendsOut, testHosts);
  return defineOutsideOperation({
    name,
    description: definition.description ?? definition.title ?? "",
    tier: terms.tier,
    scope: `upstream:${upstream.name}`,
    toolset: upstream.name,
    input: argumentsSchema(definition, terms),
    output,
    undo: { impossible: `It was written to ${upstream.name}, outside Proctor.` },
    proxied: {
      server: upstream.name,
      title: definition.title ?? definition.annotations?.title,
      inputSchema: narrowedSchema(definition, terms.rules),
      outputSchema: definition.outputSchema,
      timeoutMs: upstream.timeoutSeconds * 1_000,
      repeatable: terms.repeatable,
      sources: outflow.sources,
      sendsOutAfter: outflow.sendsOutAfter,
      prepare: ({ services, caller }) =>
        services.upstreams
          .use(tool, caller, { mayRepeat: true, listsAnew: true }, async () => {})
          .catch((error: unknown) => Promise.reject(failureOf(error, tool, false))),
    },
    run(context, input) {
      if (isWrite(terms)) context.changed({ kind: "upstream_write", key: name });
      // First, because progress can bring text in before the result does.
      const marking = context.services.untrusted.mark(context, outflow.sources(input));
      return marking ? marking.then(() => call(context, tool, input)) : call(context, tool, input);
    },
  });
}
