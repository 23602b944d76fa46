import {
  Refusal,
  type Grant,
  type OutsideContext,
  type Project,
  type TenantDb,
} from "@proctor/contract";
import { statement } from "@proctor/db";
import { LRUCache } from "lru-cache";

/** Of one session's marks. One that is forgotten here is only stored again. */
const MOST_REMEMBERED = 10;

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
  readonly #stored = new LRUCache<string, string[]>({ max: 20_000 });

  constructor(private readonly storedSources: StoredSource[]) {}

  /** Resolves once every process would see the marks, which must be before the text is shown. */
  mark(context: OutsideContext, sources: string[]): Promise<void> | undefined {
    const { sessionId } = context.caller;
    const unmarked = sources.filter((source) => !this.#isMarked(sessionId, source));
    return sessionId && unmarked.length > 0 ? this.#store(context, sessionId, unmarked) : undefined;
  }

  #isMarked(sessionId: string | undefined, source: string): boolean {
    return sessionId !== undefined && this.#stored.get(sessionId)?.includes(source) === true;
  }

  async #store({ now, transaction }: OutsideContext, sessionId: string, sources: string[]) {
    await transaction((db) => add(db, sessionId, sources, now));
    const known = [...sources, ...(this.#stored.get(sessionId) ?? [])];
    this.#stored.set(sessionId, known.slice(0, MOST_REMEMBERED));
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
      if (this.#isMarked(caller.sessionId, source.name) || !source.isUntrustedIn(project)) continue;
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
