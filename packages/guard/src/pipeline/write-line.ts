import type { Tenant, Transaction } from "@proctor/contract";
import { isOutage, isTimeout, onlyRow, type Database } from "@proctor/db";

/** A session's transactions commit in turn. More at once would only hold connections and locks. */
const TRANSACTIONS_AT_ONCE = 3;
const MOST_SHARING = 8;

/** The write was rolled back through no certain fault of its own, and has to run again alone. */
export class TakenBack extends Error {}

export interface Write<Outcome> {
  /** Writes with different subjects may share a transaction. One with none runs alone. */
  subject: string | undefined;
  work: (db: Transaction) => Promise<Outcome>;
  /** After all of the transaction's work, so that the budget's lock is the last one taken. */
  pay(db: Transaction, outcome: Outcome): void;
}

interface Waiting {
  write: Write<unknown>;
  settle: (outcome: Promise<unknown>) => void;
}

interface Line {
  open: number;
  waiting: Waiting[];
}

/** By database too, since one process can hold several gateways. */
const linesOn = new WeakMap<Database, Map<string, Line>>();

/** The first who waits, and those right behind it that can go along. */
function nextParty(waiting: Waiting[]): Waiting[] {
  const subjects = new Set<string>();
  for (const { write } of waiting) {
    const { subject } = write;
    if (subject === undefined || subjects.has(subject) || subjects.size === MOST_SHARING) break;
    subjects.add(subject);
  }
  // In one order everywhere, so that no two parties wait for each other's locks.
  return waiting
    .splice(0, Math.max(subjects.size, 1))
    .sort((one, other) => (String(one.write.subject) < String(other.write.subject) ? -1 : 1));
}

async function transact<Outcome>(database: Database, tenant: Tenant, party: Write<Outcome>[]) {
  try {
    return await database.transaction(tenant, async (db) => {
      const works = party.map((write) => write.work(db));
      await Promise.allSettled(works);
      const outcomes = await Promise.all(works);
      for (const [place, outcome] of outcomes.entries()) party[place]?.pay(db, outcome);
      return outcomes;
    });
  } catch (error) {
    const mayHaveCommitted = isOutage(error) && !isTimeout(error);
    throw party.length === 1 || mayHaveCommitted ? error : new TakenBack();
  }
}

/**
 * Commits a write when it is its session's turn. No write waits for company, but those that have
 * had to wait go in one transaction, and so share its round trips, its locks and its flush to disk.
 */
export function commitInTurn<Outcome>(
  database: Database,
  tenant: Tenant,
  session: string | undefined,
  write: Write<Outcome>,
): Promise<Outcome> {
  if (session === undefined) return transact(database, tenant, [write]).then(onlyRow);
  const lines = linesOn.get(database) ?? new Map<string, Line>();
  linesOn.set(database, lines);
  const line = lines.get(session) ?? { open: 0, waiting: [] };
  lines.set(session, line);

  const serve = async () => {
    line.open += 1;
    while (line.waiting.length > 0) {
      const party = nextParty(line.waiting);
      const committed = transact(
        database,
        tenant,
        party.map(({ write }) => write),
      );
      party.forEach(({ settle }, place) => settle(committed.then((outcomes) => outcomes[place])));
      await committed.catch(() => {});
    }
    if (--line.open === 0) lines.delete(session);
  };

  return new Promise((settle) => {
    line.waiting.push({ write, settle: settle as Waiting["settle"] });
    if (line.open < TRANSACTIONS_AT_ONCE) void serve();
  });
}
