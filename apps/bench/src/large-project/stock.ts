import { Actor, errors } from "@proctor/testkit";
import { caseMaker } from "../harness/cases.ts";
import type { Furnished } from "./build.ts";

/** The cases below this are left as they were built, for the reads. */
const FIRST_TO_CHANGE = 100;

/** Makes the things that timed writes use up. */
export function stockOf({ lead, caseCount, openRun }: Furnished) {
  const seed = Date.now();
  const nextContent = caseMaker(seed);
  let [used, reported] = [seed, 0];
  /** A case from the project's past, which no write has had yet. */
  const oldCase = () => `TC-${FIRST_TO_CHANGE + (used++ % (caseCount - FIRST_TO_CHANGE))}`;
  const newContent = () => ({ ...nextContent(), suite: "Area 2" });
  const newRun = async (caller: Actor, id: number) =>
    (await caller.call("create_run", { title: `Run ${id}`, suites: ["Area 1 > Feature 1"] })).key;
  /** An agent may not replace what a person reported, so each has every other case. */
  const caseOfOpenRun = (reporter: Actor) => {
    const own = openRun.cases.filter((_, index) => index % 2 === Number(reporter === lead));
    return own[reported++ % own.length] ?? "";
  };
  return {
    oldCase,
    newContent,
    newRun,
    caseOfOpenRun,
    async caseToEdit() {
      const { key, version } = await lead.call("get_case", { key: oldCase() });
      return { key, expectedVersion: version };
    },
    async newDraft(caller: Actor) {
      const content = newContent();
      return { ...content, key: (await caller.call("draft_case", content)).key };
    },
    /** A failure in the open run, which no defect explains yet. */
    async newFailure(id: number) {
      const failed = { run: openRun.key, case: caseOfOpenRun(lead) };
      const notes = `${errors.assertion} in basket ${id}`;
      await lead.call("report_result", { ...failed, status: "failed", notes });
      return failed;
    },
    /** The session of a new agent, which has drafted a case. */
    async newSession(id: number) {
      const terms = { label: `Agent ${id}`, scopes: ["read", "draft"] };
      const agent = new Actor(lead.place, (await lead.call("create_token", terms)).token);
      await agent.call("draft_case", newContent());
      return (await agent.call("get_project")).session?.id ?? "";
    },
  };
}

export type Stock = ReturnType<typeof stockOf>;
