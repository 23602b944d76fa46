import {
  isWrite,
  notFound,
  OutsideFailure,
  proxiedOf,
  Refusal,
  type Caller,
  type Operation,
  type Services,
} from "@proctor/contract";
import { isOutage, isTimeout, type Database } from "@proctor/db";
import { approvalReason, passApprovalAlone } from "../approvals/gate.ts";
import { Attempt } from "../audit/event.ts";
import { Allowance } from "../budgets/allowance.ts";
import { inputOf } from "../catalogue/schemas.ts";
import { USE_TOOL, useTool } from "../catalogue/use-tool.ts";
import { assertMayCall } from "../policy/access.ts";
import { Call, readerFor, type CallRequest } from "./call.ts";
import { validate } from "./validate.ts";
import { WriteOnce } from "./write-once.ts";
import { outsideContext, writeInside, writeOutside, type Written } from "./write.ts";

function publicMessage(cause: unknown): string {
  if (isTimeout(cause)) {
    return "This call ran too long, or waited too long behind another. Ask for less, or send it again shortly.";
  }
  return isOutage(cause)
    ? "The database is not answering. Send the call again shortly."
    : "Proctor failed on this call, and has logged why.";
}

/** A fault of Proctor's own or of its stores. The caller learns nothing of the cause. */
export class Failure extends Refusal {
  readonly isBug: boolean;

  constructor(cause: unknown) {
    super("unavailable", publicMessage(cause), { cause });
    this.isBug = !isOutage(cause);
  }
}

/** `use_tool` is unwrapped once, and the call is then one to the tool that it names. */
function unwrap(attempt: Attempt): void {
  if (attempt.name !== USE_TOOL) return;
  const wrapped = validate(inputOf(useTool), attempt.input) as { name: string; arguments?: object };
  attempt.name = wrapped.name;
  attempt.input = wrapped.arguments ?? {};
}

function outcomeOf(refusal: Refusal, { operation, wasSent }: Attempt) {
  if (refusal instanceof OutsideFailure) return refusal.outcome;
  if (!(refusal instanceof Failure)) return "refused";
  return wasSent && operation && isWrite(operation) ? "unknown" : "error";
}

/** Every call through every face: policy, validation, replay, approval, budget, handler, audit. */
export class Guard {
  constructor(
    private readonly database: Database,
    private readonly services: Services,
    private readonly logFailure: (error: unknown, context: object) => void,
  ) {}

  /** Resolves to the answer, or rejects with a `Refusal`. Either way there is one audit event. */
  async call(caller: Caller, request: CallRequest): Promise<object> {
    const attempt = new Attempt(caller, request, this.services.clock());
    this.services.audit.assertHasRoom();
    let allowance: Allowance | undefined;
    try {
      const { grant, project, paidRead } = caller;
      if (grant.kind === "agent" && project) {
        const { sessions, counters } = this.services;
        const { caller: audited, now } = attempt;
        const session = sessions.known(grant, now) ?? (await sessions.open(audited, project, now));
        audited.sessionId = session.id;
        const stores = { database: this.database, counters, sessions };
        allowance = new Allowance(stores, audited, project, session, now, paidRead);
      }
      unwrap(attempt);
      const operation =
        this.services.registry.find(attempt.name, caller.project) ?? (await this.#load(attempt));
      const call = this.#admit(attempt, operation, request, allowance);
      const answer = await this.#answerWarily(call);
      const budgetWarning = allowance?.warning();
      return budgetWarning ? { ...answer, budgetWarning } : answer;
    } catch (error) {
      throw await this.#refuse(attempt, error, allowance);
    }
  }

  /** Audits a call that was turned away before it could reach the guard. */
  async turnedAway(caller: Caller, request: CallRequest, refusal: Refusal): Promise<void> {
    const { audit, clock, registry } = this.services;
    if (!audit.hasRoom) return;
    const attempt = new Attempt(caller, request, clock());
    try {
      unwrap(attempt);
    } catch {
      // It names no tool, so it is audited as use_tool.
    }
    attempt.operation = registry.find(attempt.name, caller.project);
    const event = attempt.failed("refused", refusal.code);
    if (attempt.operation && isWrite(attempt.operation)) await audit.store(event);
    else audit.buffer(event);
  }

  #admit(
    attempt: Attempt,
    operation: Operation,
    request: CallRequest,
    allowance: Allowance | undefined,
  ): Call {
    attempt.operation = operation;
    assertMayCall(attempt.caller, operation);
    const input = validate(inputOf(operation, attempt.caller.project), attempt.input);
    return new Call(attempt, operation, input, allowance, request, this.services);
  }

  /** A name that is not built in may be one of the project's upstream tools. */
  async #load({ name, caller }: Attempt): Promise<Operation> {
    const db = readerFor(this.database, caller);
    const own = caller.project && (await this.services.registry.projectTools(db, caller.project));
    const operation = own?.tools.get(name);
    if (operation) return operation;
    throw own?.withheld.get(name) ?? notFound("tool", name, "Look for one with find_tools.");
  }

  /** Keeps what an agent has read from untrusted sources from steering what it sends out. */
  #answerWarily(call: Call): Promise<object> {
    const { untrusted } = this.services;
    const { project, grant, sessionId } = call.caller;
    if (!project || !sessionId) return this.#answer(call);
    const proxied = proxiedOf(call.operation);
    if (!proxied) {
      if (!untrusted.distrustsStoredText(project, grant)) return this.#answer(call);
      return untrusted.markStoredText(outsideContext(this.database, call), this.#answer(call));
    }
    const counts = proxied.sendsOutAfter(call.input);
    if (!counts) return this.#answer(call);
    return untrusted.approvalDemand(outsideContext(this.database, call), counts).then((demand) => {
      call.approvalDemand = demand;
      return this.#answer(call);
    });
  }

  #write(call: Call, isOutside: boolean): Promise<Written> {
    const proxied = proxiedOf(call.operation);
    if (proxied) return new WriteOnce(this.database, call, proxied).write();
    return (isOutside ? writeOutside : writeInside)(this.database, call);
  }

  #answer(call: Call): Promise<object> {
    const { operation } = call;
    const isOutside = operation.level === "project" && operation.outside;
    return isWrite(operation)
      ? this.#answerWrite(call, isOutside)
      : this.#answerRead(call, isOutside);
  }

  async #answerWrite(call: Call, isOutside: boolean): Promise<object> {
    const { answer, replayed } = await this.#write(call, isOutside);
    if (!replayed) return answer;
    // The first call marked its own session, which may have ended since.
    const sources = proxiedOf(call.operation)?.sources(call.input);
    if (sources) await this.services.untrusted.mark(outsideContext(this.database, call), sources);
    await this.#spendRead(call.attempt, call.allowance);
    await this.services.audit.store(call.attempt.succeeded(answer, { replayed }));
    return { ...answer, replayed };
  }

  async #answerRead(call: Call, isOutside: boolean): Promise<object> {
    const { operation, attempt } = call;
    try {
      const spending = this.#spendRead(attempt, call.allowance);
      if (spending) await spending;
    } catch (error) {
      const isStop = error instanceof Refusal && error.code === "budget_exhausted";
      if (!(isStop && operation.level === "project" && operation.answersWhenStopped)) throw error;
    }
    const reason = approvalReason(call);
    if (reason !== undefined) await passApprovalAlone(this.database, call, reason);
    const context = isOutside
      ? outsideContext(this.database, call)
      : call.context(readerFor(this.database, call.caller));
    const answer = await call.run(context);
    this.services.audit.buffer(attempt.succeeded(answer));
    return answer;
  }

  #spendRead(attempt: Attempt, allowance: Allowance | undefined): Promise<void> | undefined {
    if (attempt.isCharged) return undefined;
    attempt.isCharged = true;
    return allowance?.spendRead();
  }

  async #refuse(
    attempt: Attempt,
    error: unknown,
    allowance: Allowance | undefined,
  ): Promise<Refusal> {
    let refusal = error instanceof Refusal ? error : new Failure(error);
    if (refusal instanceof Failure) {
      const reqId = attempt.caller.requestId;
      this.logFailure(error, { reqId, tool: attempt.operation?.name, event: attempt.id });
    } else {
      // A refusal costs a read, so that an agent stuck in a loop runs out.
      try {
        await this.#spendRead(attempt, allowance);
      } catch (stop) {
        if (stop instanceof Refusal && refusal.code !== "budget_exhausted") refusal = stop;
      }
    }
    const event = attempt.failed(outcomeOf(refusal, attempt), refusal.code);
    const mustBeStored = attempt.operation && isWrite(attempt.operation) && !isOutage(error);
    if (mustBeStored) await this.services.audit.store(event);
    else this.services.audit.buffer(event);
    return refusal;
  }
}
