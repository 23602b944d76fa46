import {
  Refusal,
  type Grant,
  type OutsideContext,
  type Project,
  type TenantDb,
} from "@proctor/contract";
import { statement } from "@proctor/db";
import { LRUCache } from "lru-cache";

/** Text in Proctor's own store that a project may mark as untrusted. */
export interface StoredSource {
  name: string;
  isUntrustedIn(project: Project): boolean;
  isIn(db: TenantDb, answer: object): Promise<boolean>;
}

const add = statement<never, [session: string, sources: string[], now: Date]>(`
  insert into untrusted_reads (session_id, source, first_read_at)
  select $1, unnest($2::text[]), $3 on conflict do nothing`);

const findSources = statement<{ source: string }, [session: string]>(
  "select source from untrusted_reads where session_id = $1 order by first_read_at, source",
);

/**
 * Text from an untrusted source may hold instructions for the model. Once a session has read some,
 * and for as long as it lasts, a lead approves each of its calls that send data out.
 */
export class UntrustedReads {
  /** Marks are never taken back, so one that this process has stored need not be stored again. */
  readonly #stored = new LRUCache<string, true>({ max: 50_000 });

  constructor(private readonly storedSources: StoredSource[]) {}

  /** Resolves once every process would see the marks, which must be before the text is shown. */
  async mark({ caller, now, transaction }: OutsideContext, sources: string[]): Promise<void> {
    const { sessionId } = caller;
    const unmarked = sources.filter((source) => !this.#stored.has(`${sessionId} ${source}`));
    if (!sessionId || unmarked.length === 0) return;
    await transaction((db) => add(db, sessionId, unmarked, now));
    for (const source of unmarked) this.#stored.set(`${sessionId} ${source}`, true);
  }

  /** Only an upstream's tools send data out, so a token that has none pays for no look-up. */
  distrustsStoredText(project: Project, { scopes }: Grant): boolean {
    return (
      scopes.some((scope) => scope.startsWith("upstream:")) &&
      this.storedSources.some((source) => source.isUntrustedIn(project))
    );
  }

  /** Passes an outcome on once its session is marked. A refusal can quote stored text too. */
  async markStoredText(context: OutsideContext, answering: Promise<object>): Promise<object> {
    const answer = await answering.catch(async (error: unknown) => {
      if (error instanceof Refusal)
        await this.#markSourcesIn(context, [error.message, error.details]);
      throw error;
    });
    await this.#markSourcesIn(context, answer);
    return answer;
  }

  async #markSourcesIn(context: OutsideContext, answer: object): Promise<void> {
    const { db, caller, project } = context;
    for (const source of this.storedSources) {
      const isMarked = this.#stored.has(`${caller.sessionId} ${source.name}`);
      if (isMarked || !source.isUntrustedIn(project)) continue;
      if (await source.isIn(db, answer)) await this.mark(context, [source.name]);
    }
  }

  /** Why a call needs approval, if it sends data out after such a read. */
  async approvalDemand(
    { db, caller }: OutsideContext,
    counts: (source: string) => boolean,
  ): Promise<string | undefined> {
    if (!caller.sessionId) return undefined;
    const sources = (await findSources(db, caller.sessionId)).map(({ source }) => source);
    const read = sources.filter(counts).slice(0, 5).join(", ");
    if (read === "") return undefined;
    return `This session has read untrusted content (${read}), and this call sends data out.`;
  }
}
