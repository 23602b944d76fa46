import { Refusal } from "@proctor/contract";
import { takeNumbers } from "@proctor/db";
import type { TaskContext } from "@proctor/guard";
import { caseKeys } from "../cases/keys.ts";
import { lockCaseWriters, lockForLargeImport } from "../cases/lock.ts";
import { readCases, type StoredCase } from "../cases/read.ts";
import { saveCases } from "../cases/store.ts";
import { IndexChanges } from "../search/reindex.ts";
import { CASES_AT_ONCE, slices } from "../slices.ts";
import { saysTheSame } from "./likeness.ts";
import { Matcher, type Incoming, type Matched } from "./matching.ts";
import { readOrigins, sourceOf, stateDigest, storeOrigins, type Origin } from "./origins.ts";
import { RenumberingGuard } from "./renumbering.ts";
import { Notices, type ImportReport } from "./report.ts";
import { isExact, keptNumber, stateOf, survey, type CaseSource, type Survey } from "./source.ts";
import { withUnsaid } from "./unsaid.ts";
import { GrowingVocabulary } from "./vocabulary.ts";

const BATCH = { cases: 500, characters: 1_000_000 };
const PENDING_INDEX_ENTRIES = 100_000;
const LARGE_IMPORT = 10_000;

export interface ImportOptions {
  dryRun?: boolean;
  /** Replaces cases that were edited in Proctor, too. */
  overwrite?: boolean;
}

class Import {
  readonly #counts = { created: 0, updated: 0, unchanged: 0 };
  readonly #skipped = new Notices();
  readonly #warnings = new Notices();
  readonly #renumbering = new RenumberingGuard();
  readonly #matcher: Matcher;
  readonly index = new IndexChanges();
  readonly vocabulary: GrowingVocabulary;

  constructor(
    private readonly context: TaskContext,
    surveyed: Survey,
    private readonly options: ImportOptions,
  ) {
    this.#matcher = new Matcher(context.db, surveyed, this.#warnings);
    this.vocabulary = new GrowingVocabulary(context.project, this.#warnings);
  }

  async *batches(sources: CaseSource[]): AsyncGenerator<Incoming[]> {
    let batch: Incoming[] = [];
    let characters = 0;
    for (const source of sources) {
      const file = await source.open();
      const exact = isExact(file);
      let hasCases = false;
      for await (const entry of file.entries()) {
        if (entry.kind !== "case") {
          (entry.kind === "skipped" ? this.#skipped : this.#warnings).add(entry.where, entry.why);
          continue;
        }
        hasCases = true;
        const { id, aliases = [], suite } = entry.record;
        const state = stateOf(entry.record, file, this.vocabulary);
        batch.push({
          suite,
          content: state.content,
          id,
          aliases,
          exact,
          isOwnSheet: file.format === "sheet",
          columns: entry.columns,
          where: entry.where,
          digest: stateDigest(state),
        });
        characters += JSON.stringify(state).length;
        if (batch.length < BATCH.cases && characters < BATCH.characters) continue;
        yield batch;
        batch = [];
        characters = 0;
      }
      if (!hasCases) this.#warnings.add({ file: source.name }, "It has no cases.");
    }
    if (batch.length > 0) yield batch;
  }

  async store(batch: Incoming[]): Promise<void> {
    const matched = await this.#matcher.match(batch);
    for (const slice of slices(matched, CASES_AT_ONCE)) await this.#write(slice);
  }

  async #write(matched: Matched[]): Promise<void> {
    const { db } = this.context;
    const numbers = matched.flatMap(({ number }) => number ?? []);
    const [current, origins] = await Promise.all([
      readCases(
        db,
        numbers.map((number) => ({ number })),
      ),
      readOrigins(db, numbers),
    ]);
    const bases = new Map(current.map((base) => [base.number, base]));
    const writes = matched.flatMap((given) => {
      const base = given.number === undefined ? undefined : bases.get(given.number);
      const record =
        base && given.columns ? { ...given, ...withUnsaid(given, base, given.columns) } : given;
      const origin = base && origins.get(base.number);
      this.#renumbering.check(record, base, origin);
      if (base && saysTheSame(record, base)) {
        return { ...writeOf(record, base), content: base.content };
      }
      const obstacle = base && this.#obstacle(base, origin);
      if (!obstacle) return writeOf(record, base);
      this.#skipped.add(record.where, `${caseKeys.format(base.number)} ${obstacle}`);
      return [];
    });
    const saved = await saveCases(this.context, writes, "import", this.index);
    if (this.index.size >= PENDING_INDEX_ENTRIES) await this.index.store(db);
    const written = saved.flatMap(({ number, outcome }, place): Origin[] => {
      this.#counts[outcome]++;
      this.#matcher.claim(number);
      const record = writes[place]?.record;
      if (!record || outcome === "unchanged") return [];
      const { id = null, where, identity, content } = record;
      this.vocabulary.learn(content, where);
      return [{ number, id, file: sourceOf(where), identity, state: stateDigest(record) }];
    });
    await storeOrigins(db, written);
  }

  assertNotRenumbered(): Promise<void> {
    const isPresent = (number: number) => this.#matcher.isClaimed(number);
    return this.#renumbering.checkMissingCases(this.context.db, isPresent);
  }

  #obstacle(base: StoredCase, origin: Origin | undefined): string | undefined {
    if (base.archived) return "is archived. Unarchive it to update it.";
    if (this.options.overwrite || origin?.state === stateDigest(base)) return undefined;
    return "was edited in Proctor, and is kept as it is. Import with overwrite to replace it.";
  }

  report(): ImportReport {
    const { newPriorities, newFields } = this.vocabulary;
    return {
      ...this.#counts,
      skipped: this.#skipped.listed,
      warnings: this.#warnings.listed,
      ...(this.#skipped.more && { moreSkipped: this.#skipped.more }),
      ...(this.#warnings.more && { moreWarnings: this.#warnings.more }),
      ...(newPriorities.length > 0 && { newPriorities }),
      ...(newFields.size > 0 && { newFields: [...newFields.keys()] }),
      ...(this.options.dryRun && { dryRun: true }),
    };
  }
}

function writeOf(record: Matched, base: StoredCase | undefined) {
  const { suite, content, id, aliases } = record;
  const number = base?.number ?? keptNumber(id);
  const isOwnKey = id === undefined || (number !== undefined && caseKeys.parse(id) === number);
  return { record, suite, content, base, number, aliases: isOwnKey ? aliases : [id, ...aliases] };
}

/** So that no new case is given a number which a later record brings with it. */
async function reserveNumbers({ db }: TaskContext, highest: number): Promise<void> {
  if (highest === 0) return;
  const next = await takeNumbers(db, "case", 0);
  if (highest >= next) await takeNumbers(db, "case", highest - next + 1);
}

/** Creates and updates cases in the caller's transaction, holding one batch in memory at a time. */
export async function importCases(
  context: TaskContext,
  sources: CaseSource[],
  options: ImportOptions,
): Promise<ImportReport> {
  const { db, progress } = context;
  const words = new GrowingVocabulary(context.project, new Notices());
  const surveyed = await survey(sources, words, (done) =>
    progress({ done, message: "Checking cases" }),
  );
  await (surveyed.total > LARGE_IMPORT ? lockForLargeImport : lockCaseWriters)(db);
  // A dry run does the real work and takes it back, so that it cannot disagree with an import.
  if (options.dryRun) await db.$client.query({ text: "savepoint dry_run" });
  await reserveNumbers(context, surveyed.highestKeptNumber);

  const running = new Import(context, surveyed, options);
  let done = 0;
  for await (const batch of running.batches(sources)) {
    if (context.signal().aborted) {
      throw new Refusal("unavailable", "The import was cancelled, and changed nothing.");
    }
    await running.store(batch);
    done += batch.length;
    progress({ done, total: surveyed.total, message: "Importing cases" });
  }
  await running.index.store(db);
  await running.assertNotRenumbered();
  if (options.dryRun) await db.$client.query({ text: "rollback to savepoint dry_run" });
  else await running.vocabulary.save(db);
  return running.report();
}
