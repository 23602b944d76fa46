import type { testRail } from "@proctor/connectors";
import { statement } from "@proctor/db";
import { fingerprint } from "@proctor/guard";
import { testers } from "../../runs/assignees.ts";
import { runKeys } from "../../runs/keys.ts";
import { setRunFields, type Run } from "../../runs/lookup.ts";
import { clearProblems, noteProblem } from "../ledger.ts";
import type { Layout } from "../mapping/layout.ts";
import { cut } from "../mapping/text.ts";
import type { Sync, Turn } from "../sync.ts";

/** People's ids by the number of a case, or by `WHOLE_RUN`. */
export type Assignees = Record<number, string>;
const WHOLE_RUN = 0;

/** Which of TestRail's users can be given work here. */
export async function readTesters(sync: Sync, { users }: Layout) {
  const emailOf = (user: Layout["users"][number]) => user.email?.toLowerCase() ?? "";
  const found = await testers(sync.job.db, users.map(emailOf));
  const byEmail = new Map(found.map(({ id, email }) => [email, id]));
  const known = users.map((user) => ({ ...user, personId: byEmail.get(emailOf(user)) }));
  return {
    byId: new Map(known.map((user) => [user.id, user])),
    digest: fingerprint([...byEmail.keys()].sort()),
  };
}

export type Testers = Awaited<ReturnType<typeof readTesters>>;

const assign = statement<never, [run: number, configuration: string, number[], (string | null)[]]>(`
  update run_items set assignee = given.person, changed_in = pg_current_xact_id()
  from unnest($3::int[], $4::uuid[]) as given (number, person)
  where run = $1 and configuration = $2 and case_number = given.number`);

interface AssigneePull {
  run: Run;
  configuration: string;
  remote: testRail.Run;
  tests: { caseNumber: number | undefined; assignedto_id?: number | null }[];
  testers: Testers;
  earlier: Assignees | undefined;
}

/** Applies only what changed there since `earlier`, so that an assignment made here stands. */
export async function pullAssignees(turn: Turn, pull: AssigneePull): Promise<Assignees> {
  const { db } = turn;
  const { run, remote, earlier = {} } = pull;
  const theirs: Assignees = {};
  const strangers = new Set<string>();
  const whole = { caseNumber: WHOLE_RUN, assignedto_id: remote.assignedto_id };
  for (const { caseNumber, assignedto_id: userId } of [whole, ...pull.tests]) {
    if (!userId || caseNumber === undefined) continue;
    const user = pull.testers.byId.get(userId);
    if (user?.personId) theirs[caseNumber] = user.personId;
    else strangers.add(user?.name ?? `user ${userId}`);
  }

  const changed = Object.keys({ ...earlier, ...theirs })
    .map(Number)
    .filter((number) => theirs[number] !== earlier[number]);
  if (changed.length > 0) {
    const people = changed.map((number) => theirs[number] ?? null);
    await assign(db, run.number, pull.configuration, changed, people);
    turn.changed({ kind: "run", key: runKeys.format(run.number) });
  }
  if (changed.includes(WHOLE_RUN)) {
    const others = run.assignees.filter((id) => id !== earlier[WHOLE_RUN]);
    await setRunFields(db, run, {
      assignees: [...new Set(others.concat(theirs[WHOLE_RUN] ?? []))],
    });
  }

  const subject = `TestRail run ${remote.id} assignees`;
  if (strangers.size === 0 || remote.is_completed) await clearProblems(db, [subject]);
  else {
    const names = cut([...strangers].join(", "), 500);
    const cause = "No tester here has the e-mail address of";
    await noteProblem(
      turn,
      subject,
      `Not assigned in ${runKeys.format(run.number)}. ${cause} ${names}.`,
    );
  }
  return theirs;
}
