import { fork, type ChildProcess } from "node:child_process";
import { constants, getPriority, setPriority } from "node:os";
import { Readable } from "node:stream";
import { Refusal, type TenantDb } from "@proctor/contract";
import { relayTo } from "@proctor/db";
import { freeDeadBuffers } from "../heap.ts";
import { connect, type Lender, type Performer } from "./channel.ts";
import type { Lent } from "./task.ts";

/** It collects on one core, and often: left alone, V8 lets a heap grow to four times what is live. */
const FLAGS = ["--single-threaded-gc", "--max-semi-space-size=4", "--heap-growing-percent=30"];
/** It reads strangers' files, so it is given none of the settings. */
const INHERITED = ["TZ", "LANG", "LC_ALL", "LD_LIBRARY_PATH"];
/** Postgres ends a transaction that stays silent, and a workbook can take longer than that to read. */
const KEEP_ALIVE_MS = 2_000;
const STATEMENTS_A_COLLECTION = 40;

function keepAlive(db: TenantDb): NodeJS.Timeout | undefined {
  if (!("withCommit" in db)) return undefined;
  const ping = () => void db.$client.query({ text: "select" }).catch(() => {});
  return setInterval(ping, KEEP_ALIVE_MS);
}

interface Loan {
  context: Lent;
  /** The task gets only a copy, by which an outage or a deadlock could not be told. */
  databaseError?: unknown;
}

/** One life of the bulk process. It has no connections: its statements go to the caller's handle. */
export class Child {
  readonly #process: ChildProcess;
  readonly #performer;
  readonly #loans = new Map<number, Loan>();
  #started = 0;
  #statements = 0;

  constructor(script: string) {
    this.#process = fork(script, {
      execArgv: FLAGS,
      env: Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
      serialization: "advanced",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    // Calls come first when cores are short. Set this early, the threads that Node starts inherit it.
    const { pid } = this.#process;
    if (pid) setPriority(pid, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
    this.#performer = connect<Performer, Lender>(this.#process, {
      query: async (task, config, values) => {
        const loan = this.#loans.get(task);
        if (!loan) throw new Error("A database handle was used after its task ended");
        if (++this.#statements % STATEMENTS_A_COLLECTION === 0) freeDeadBuffers();
        return relayTo(loan.context.db)(config, values).catch((error: unknown) => {
          loan.databaseError ??= error;
          throw error;
        });
      },
      progress: (task, progress) => this.#loans.get(task)?.context.progress?.(progress),
    });
    this.#process.on("error", (error) => this.#performer.$close(error));
    this.#process.on("exit", (code, signal) =>
      this.#performer.$close(new Error(`The bulk process ended with ${signal ?? code}`)),
    );
  }

  get hasEnded(): boolean {
    return this.#performer.$closed;
  }

  /** A task that gives a stream goes on until that is closed. */
  async run(name: string, context: Lent, input: unknown, onEnd: () => void): Promise<unknown> {
    const { db, project, author, now } = context;
    const [task, loan]: [number, Loan] = [++this.#started, { context }];
    const tell = (what: "cancel" | "forget") =>
      void this.#performer[what].asEvent(task).catch(() => {});
    const cancel = () => tell("cancel");
    const [signal, pinging] = [context.signal?.(), keepAlive(db)];
    this.#loans.set(task, loan);
    const end = () => {
      this.#loans.delete(task);
      clearInterval(pinging);
      signal?.removeEventListener("abort", cancel);
      tell("forget");
      onEnd();
    };

    const order = { name, input, tenant: db.tenant, facts: { project, author, now } };
    const running = this.#performer.run(task, order);
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    const outcome = await running.catch((error: unknown) => {
      end();
      throw loan.databaseError ?? error;
    });
    if ("isStream" in outcome) return this.#streamOf(task, loan).on("close", end);
    end();
    if ("refusal" in outcome) {
      const { code, message, details } = outcome.refusal;
      throw loan.databaseError ?? new Refusal(code, message, { details });
    }
    for (const change of outcome.changes) context.changed?.(change);
    return outcome.value;
  }

  kill(): void {
    this.#process.kill("SIGKILL");
  }

  #streamOf(task: number, loan: Loan): Readable {
    const stream = new Readable({
      read: () =>
        void this.#performer.read(task).then(
          (piece) => stream.push(piece),
          (error: unknown) => stream.destroy((loan.databaseError ?? error) as Error),
        ),
    });
    return stream;
  }
}
