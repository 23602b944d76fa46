import { quote, Refusal, type TenantDb, type WriteContext } from "@proctor/contract";
import { statement } from "@proctor/db";
import { consolePath, notify } from "@proctor/guard";
import { z } from "zod";
import { runKeys } from "./keys.ts";
import type { Run } from "./lookup.ts";

export const assigneesInput = z.array(z.string().max(254)).max(50).describe("E-mail addresses");

/** Of these addresses, the people who may report results here. */
export const testers = statement<{ id: string; email: string }, [emails: string[]]>(`
  select id, email from people
  where email = any($1) and removed_at is null and (role = 'admin' or exists (
    select from memberships where person_id = people.id and memberships.role <> 'viewer'))`);

/** The ids of people who may report results here, each once. */
export async function resolveAssignees(db: TenantDb, emails: string[]): Promise<string[]> {
  if (emails.length === 0) return [];
  const wanted = [...new Set(emails.map((address) => address.toLowerCase()))];
  const ids = new Map((await testers(db, wanted)).map((person) => [person.email, person.id]));
  return wanted.map((address) => {
    const id = ids.get(address);
    if (id) return id;
    throw new Refusal(
      "invalid_input",
      `assignee: ${quote(address)} is not the e-mail address of a tester or lead of this project.`,
    );
  });
}

/** Tells people, other than the caller, that they have been given work in a run. */
export function notifyAssignees({ db, caller, now }: WriteContext, run: Run, people: string[]) {
  const key = runKeys.format(run.number);
  return notify(
    db,
    people.filter((id) => id !== caller.person.id),
    {
      kind: "run_assigned",
      message: `${caller.person.email} assigned you cases in ${key}, ${quote(run.title)}.`,
      path: consolePath(caller, `runs/${key}`),
      createdAt: now,
    },
  );
}
