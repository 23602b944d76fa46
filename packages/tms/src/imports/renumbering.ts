import { Refusal, type TenantDb } from "@proctor/contract";
import { statement } from "@proctor/db";
import { describeWhere, type Where } from "@proctor/formats";
import { fingerprint } from "@proctor/guard";
import { caseKeys } from "../cases/keys.ts";
import { readCases, type StoredCase } from "../cases/read.ts";
import { CASES_AT_ONCE, slices } from "../slices.ts";
import type { Matched } from "./matching.ts";
import { sourceOf, type Origin } from "./origins.ts";
import { isCommonId } from "./source.ts";

const textOf = ({ content }: Pick<StoredCase, "content">) =>
  fingerprint(content.title, content.steps);
const titleOf = ({ content }: Pick<StoredCase, "content">) => fingerprint(content.title);

const numberedIn = statement<{ number: number }, [files: string[]]>(
  "select case_number as number from case_imports where file = any($1) and id is not null",
);

function moved(number: number, where: Where): Refusal {
  return new Refusal(
    "invalid_input",
    `${describeWhere(where)}: This is ${caseKeys.format(number)} under another id, so the rows ` +
      "seem to be numbered anew. Put the old ids back or, to match by title, map the id column " +
      "to ignore.",
  );
}

/**
 * Where ids are row numbers, one row put in or taken out gives every later case the text of its
 * neighbour, under its own key and results. It shows as a text that leaves one id for another.
 */
export class RenumberingGuard {
  readonly #left = new Map<string, number>();
  readonly #arrived = new Map<string, Where>();
  /** The arrivals that take the place of another text, and the files that those came from. */
  readonly #replacing = new Map<string, Where>();
  readonly #files = new Set<string>();

  check(record: Matched, base: StoredCase | undefined, origin: Origin | undefined): void {
    const { id, where, columns, content } = record;
    if (id === undefined || !(record.isOwnSheet || isCommonId(id))) return;
    if (base && textOf(base) === textOf(record)) return;
    // A row may be edited as it moves. Beside steps that stay, though, a new title is only that.
    const showsSteps = !columns || columns.has("action");
    const isRetitled = base?.content.title !== content.title;
    const keepsSteps =
      base && showsSteps && fingerprint(base.content.steps) === fingerprint(content.steps);
    for (const markOf of isRetitled && !keepsSteps ? [textOf, titleOf] : [textOf]) {
      this.#arrived.set(markOf(record), where);
      this.#assertNotMoved(markOf(record));
      if (!base) continue;
      this.#left.set(markOf(base), base.number);
      this.#assertNotMoved(markOf(base));
      this.#replacing.set(markOf(record), where);
      this.#files.add(origin?.file ?? sourceOf(where));
    }
  }

  /** When a row is taken out, the last id goes too, so no record shows its text leaving it. */
  async checkMissingCases(db: TenantDb, isPresent: (number: number) => boolean): Promise<void> {
    if (this.#files.size === 0) return;
    const missing = (await numberedIn(db, [...this.#files])).filter(
      ({ number }) => !isPresent(number),
    );
    for (const slice of slices(missing, CASES_AT_ONCE)) {
      for (const stored of await readCases(db, slice)) {
        const where = this.#replacing.get(textOf(stored)) ?? this.#replacing.get(titleOf(stored));
        if (where) throw moved(stored.number, where);
      }
    }
  }

  #assertNotMoved(mark: string): void {
    const [number, where] = [this.#left.get(mark), this.#arrived.get(mark)];
    if (number !== undefined && where !== undefined) throw moved(number, where);
  }
}
