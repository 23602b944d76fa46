import type { Transaction } from "@proctor/contract";
import { closingInsert } from "@proctor/db";
import type { Call } from "./call.ts";

const append = closingInsert(`
  insert into changes (session_id, event_id, person_id, client, conversation, tool, time, kind, key, detail)
  select $1, $2, $3, $4, $5, $6, $7, kind, key, detail
  from rows from (json_to_recordset($8) as (kind text, key text, detail jsonb))
    with ordinality as change (kind, key, detail, position)
  order by position`);

/** Keeps what an agent's call changed, so that its session can be reviewed and undone. */
export function journalOnCommit(db: Transaction, { attempt, caller, operation, now }: Call): void {
  const { sessionId, person, client, conversation } = caller;
  if (!sessionId || attempt.changes.length === 0) return;
  const changes = JSON.stringify(attempt.changes);
  append(db, sessionId, attempt.id, person.id, client, conversation, operation.name, now, changes);
}
