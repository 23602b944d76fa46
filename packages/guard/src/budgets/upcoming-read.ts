import { isWrite, type Caller, type Project, type Services } from "@proctor/contract";
import { USE_TOOL } from "../catalogue/use-tool.ts";
import type { CallRequest } from "../pipeline/call.ts";
import { readMeter, type Session } from "../sessions/sessions.ts";
import { hourOf, type ReadCount, type ReadMeter } from "./counters.ts";

declare module "@proctor/contract" {
  interface Caller {
    /** A read that was counted in the same trip as the request's rate, for the guard to use. */
    paidRead?: { meter: ReadMeter; count: ReadCount };
  }
}

/** Reads that ride on the same meter are counted as one command. */
const lastMeters = new WeakMap<Session, { project: Project; meter: ReadMeter }>();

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
  let last = lastMeters.get(session);
  if (last?.project !== project || last.meter.hour !== hourOf(now)) {
    lastMeters.set(
      session,
      (last = { project, meter: readMeter(project, person.id, session, now) }),
    );
  }
  last.meter.floor = session.reads;
  return last.meter;
}
