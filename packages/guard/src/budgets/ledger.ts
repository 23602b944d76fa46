import type { Cost, TenantDb, Transaction } from "@proctor/contract";
import { onlyRow, postgresError, statement } from "@proctor/db";
import { CEILING_HOURS, hourOf } from "./counters.ts";

export interface Spending extends Cost {
  sessionId: string;
  personId: string;
  limit: number;
  ceiling: number;
  now: Date;
}

/** Why Postgres turned a write away, and how much there was left. */
export type Shortfall =
  { limit: "ended" } | (Cost & { limit: "session" | "ceiling"; left: number });

const spend = statement<
  { left: number },
  [
    session: string,
    person: string,
    budget: string,
    amount: number,
    limit: number,
    ceiling: number,
    hour: number,
  ]
>(`select spend($1, $2, $3, $4, $5, $6, $7, ${CEILING_HOURS}) as left`);

const sumHours = statement<{ budget: Spending["budget"]; spent: number }, [string, number]>(`
  select budget, sum(value::int)::int as spent from daily_spend, jsonb_each(hours)
  where person_id = $1 and key::int > $2::int - ${CEILING_HOURS} group by budget`);

/**
 * Spends in the write's own transaction, as its last act: if there is too little, the COMMIT
 * fails with a shortfall. The figure that it returns is filled in by the time of the commit.
 */
export function spendOnCommit(db: Transaction, spending: Spending): { left: number } {
  const { sessionId, personId, budget, amount, limit, ceiling, now } = spending;
  const account = { left: limit };
  db.withCommit(async () => {
    const spent = await spend(db, sessionId, personId, budget, amount, limit, ceiling, hourOf(now));
    account.left = onlyRow(spent).left;
  });
  return account;
}

export function shortfallIn(error: unknown): Shortfall | undefined {
  const refused = postgresError(error);
  return refused?.code === "PR001" ? (JSON.parse(refused.message) as Shortfall) : undefined;
}

export async function spentToday(db: TenantDb, personId: string, now: Date) {
  const spent = { writes: 0, results: 0 };
  for (const row of await sumHours(db, personId, hourOf(now))) spent[row.budget] = row.spent;
  return spent;
}
