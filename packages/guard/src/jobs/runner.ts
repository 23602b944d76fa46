import { setMaxListeners } from "node:events";
import type { Services, Tenant, Transaction } from "@proctor/contract";
import type { Database } from "@proctor/db";
import { orgs, projects } from "@proctor/db/identity";
import { eq } from "drizzle-orm";
import type PgBoss from "pg-boss";
import { TryLater, type Job } from "./job.ts";
import { Leases } from "./leases.ts";
import { repeat } from "./loop.ts";
import { bossOver, postpone, QUEUE, type Envelope } from "./queue.ts";
import { enqueueScheduled } from "./schedule.ts";

const AT_ONCE = 8;
const POLL_MS = 1_000;
const SCHEDULE_MS = 10_000;
const LEASES_MS = 10_000;
const TIME_LIMIT_MS = 600_000;

/** Runs the jobs that wait in Postgres. Any number of processes may do so at once. */
export class JobRunner {
  readonly #boss: PgBoss;
  readonly #leases: Leases;
  readonly #stopping = new AbortController();
  readonly #running = new Set<Promise<void>>();
  readonly #turns: { name: string; pauseMs: number; turn: () => Promise<boolean | void> }[] = [];
  #loops: Promise<void>[] = [];

  constructor(
    private readonly database: Database,
    private readonly services: Services,
    private readonly jobs: readonly Job[],
    private readonly logFailure: (error: unknown, context: object) => void,
  ) {
    this.#boss = bossOver(database.system);
    this.#leases = new Leases(database.system);
    setMaxListeners(0, this.#stopping.signal);
  }

  /** Makes or upgrades the queue's tables. */
  async install(): Promise<void> {
    await this.#boss.start();
    await this.#boss.createQueue(QUEUE, { name: QUEUE, policy: "short" });
  }

  start(): void {
    this.every(POLL_MS, "queue", () => this.#fillSlots());
    this.every(SCHEDULE_MS, "schedule", () => this.enqueueScheduled());
    this.every(LEASES_MS, "leases", () => this.tendLeases());
    this.#loops = this.#turns.map(({ name, pauseMs, turn }) => {
      const onError = (error: unknown) => this.logFailure(error, { job: name });
      return repeat(turn, { pauseMs, signal: this.#stopping.signal, onError });
    });
  }

  /** For work that is too frequent to be worth a row in the queue. It starts with the runner. */
  every(pauseMs: number, name: string, turn: () => Promise<boolean | void>): void {
    this.#turns.push({ name, pauseMs, turn });
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#loops);
    await Promise.all(this.#running);
  }

  enqueueScheduled(): Promise<void> {
    return enqueueScheduled(this.database, this.jobs, this.services.clock());
  }

  /** Keeps this process's jobs, returns those of dead processes to the queue, and drops old ones. */
  async tendLeases(): Promise<void> {
    await this.#leases.renew();
    // With one connection, a job's own long transaction can make its renewal look late.
    if (this.database.kind === "embedded" && this.#leases.size > 0) return;
    await this.#boss.maintain();
  }

  /** Gives every waiting job one try now, whatever its delay, and then the jobs that those add. */
  async runWaiting(): Promise<void> {
    for (let ignoreStartAfter = true; ; ignoreStartAfter = false) {
      const taken = await this.#take({ batchSize: 1_000, ignoreStartAfter });
      if (taken.length === 0) return;
      for (const entry of taken) await this.#attempt(entry);
    }
  }

  /** Runs one job here and now, outside the queue, and throws what it throws. */
  run(name: string, tenant?: Tenant, payload?: unknown): Promise<void> {
    return this.#run({ job: name, tenant, payload }, new AbortController());
  }

  async #run({ job: name, tenant, payload }: Envelope, ending: AbortController): Promise<void> {
    const job = this.jobs.find((candidate) => candidate.name === name);
    if (!job) throw new Error(`There is no job named ${name}`);
    const place = tenant ? await this.#enter(tenant) : { database: this.database };
    if (!place) return;
    // Not `AbortSignal.any`, which would leave a trace of every job on the long-lived signal.
    const end = () => ending.abort();
    const timer = setTimeout(end, TIME_LIMIT_MS).unref();
    if (this.#stopping.signal.aborted) end();
    this.#stopping.signal.addEventListener("abort", end);
    const { services } = this;
    try {
      await job.run({ ...place, services, signal: ending.signal, now: services.clock() }, payload);
    } finally {
      clearTimeout(timer);
      this.#stopping.signal.removeEventListener("abort", end);
    }
  }

  /** Nothing, if the tenant has been deleted since. */
  async #enter(tenant: Tenant) {
    const db = this.database.reader(tenant, TIME_LIMIT_MS);
    const [org] = await db.select().from(orgs);
    const [project] = tenant.projectId
      ? await db.select().from(projects).where(eq(projects.id, tenant.projectId))
      : [];
    if (!org || (tenant.projectId && !project)) return undefined;
    const transaction = <T>(work: (db: Transaction) => Promise<T>) =>
      this.database.transaction(tenant, work, TIME_LIMIT_MS);
    return { org, project, db, transaction };
  }

  #take(options: PgBoss.FetchOptions) {
    return this.#boss.fetch<Envelope>(QUEUE, { ...options, includeMetadata: true });
  }

  async #fillSlots(): Promise<boolean> {
    if (this.#running.size >= AT_ONCE) await Promise.race(this.#running);
    const batchSize = AT_ONCE - this.#running.size;
    const taken = await this.#take({ batchSize });
    for (const entry of taken) {
      const attempt = this.#attempt(entry)
        .catch((error: unknown) => this.logFailure(error, { job: entry.data.job }))
        .finally(() => this.#running.delete(attempt));
      this.#running.add(attempt);
    }
    return taken.length === batchSize;
  }

  async #attempt(entry: PgBoss.JobWithMetadata<Envelope>): Promise<void> {
    const { id, data } = entry;
    const ending = new AbortController();
    let isOurs = true;
    this.#leases.hold(entry, () => {
      isOurs = false;
      ending.abort();
    });
    // A job that will not stop when told to must not hold its place for ever.
    ending.signal.addEventListener("abort", () => this.#leases.release(entry));
    try {
      await this.#run(data, ending);
    } catch (error) {
      this.logFailure(error, { job: data.job, ...data.tenant });
      return isOurs ? await this.#fail(id, error) : undefined;
    } finally {
      this.#leases.release(entry);
    }
    if (isOurs) await this.#boss.deleteJob(QUEUE, id);
  }

  async #fail(id: string, error: unknown): Promise<void> {
    await this.#boss.fail(QUEUE, id);
    if (error instanceof TryLater) await postpone(this.database.system, id, error.waitMs);
  }
}
