import { isWrite, type Caller, type Services } from "@proctor/contract";
import { USE_TOOL } from "../catalogue/use-tool.ts";
import type { CallRequest } from "../pipeline/call.ts";
import { readMeter } from "../sessions/sessions.ts";
import type { ReadCount, ReadMeter } from "./counters.ts";

declare module "@proctor/contract" {
  interface Caller {
    /** A read that was counted in the same trip as the request's rate, for the guard to use. */
    paidRead?: { meter: ReadMeter; count: ReadCount };
  }
}

/** Where a call is going to spend a read, if that is certain: answered or refused, a read costs one. */
export function upcomingRead(
  { registry, sessions, clock }: Services,
  { grant, person, project }: Caller,
  { name, input }: CallRequest,
): ReadMeter | undefined {
  const now = clock();
  const session = sessions.known(grant, now);
  if (!project || !session || session.stopped.includes("reads")) return undefined;
  const tool = name === USE_TOOL ? (input as { name?: unknown } | null)?.name : name;
  const operation = typeof tool === "string" && registry.find(tool, project);
  if (!operation || isWrite(operation)) return undefined;
  return readMeter(project, person.id, session, now);
}
