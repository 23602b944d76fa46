import { quote, Refusal } from "@proctor/contract";
import { describeWhere, type CaseFile, type CaseRecord, type Where } from "@proctor/formats";
import { validate } from "@proctor/guard";
import { z } from "zod";
import { contentOf, type CaseState } from "../cases/content.ts";
import { label, storedContent } from "../cases/inputs.ts";
import { caseKeys } from "../cases/keys.ts";
import { suitePath } from "../suites/path.ts";
import { stateDigest } from "./origins.ts";
import type { GrowingVocabulary } from "./vocabulary.ts";

/** A file is read twice, and opened anew each time so that only one workbook is in memory. */
export interface CaseSource {
  name: string;
  open(): Promise<CaseFile>;
}

const storableRecord = storedContent.extend({
  id: label.optional(),
  aliases: z.array(label).max(100).optional(),
  suite: suitePath,
  priority: z.string().max(200).optional(),
  fields: z.unknown().optional(),
});

/** Search keeps a score for every number up to the highest, so a key far out is only an alias. */
const MAX_KEPT_NUMBER = 500_000;

/** The number that a new case keeps, when its id looks like one of Proctor's own keys. */
export function keptNumber(id: string | undefined): number | undefined {
  const number = id === undefined ? undefined : caseKeys.parse(id);
  return number !== undefined && number <= MAX_KEPT_NUMBER ? number : undefined;
}

/** Every sheet and every project has a case `7`, `1.2` or `TC-7`, so such an id proves nothing. */
export const isCommonId = (id: string) => /^(tc|test)?[-_ #]?\d+(\.\d+)*$/i.test(id);

/** Proctor's own format is taken as written. Others are matched to the project's spelling. */
export const isExact = ({ format }: CaseFile) => format === "jsonl";

/** The form in which a record would be stored. */
export function stateOf(
  record: CaseRecord,
  file: CaseFile,
  vocabulary: GrowingVocabulary,
): CaseState {
  return {
    suite: record.suite,
    content: contentOf(isExact(file) ? record : vocabulary.translate(record)),
  };
}

export interface Survey {
  total: number;
  ids: Map<string, Where>;
  /** By the digest of a state, how many records have it and no id or alias. */
  nameless: Map<string, number>;
  highestKeptNumber: number;
}

function assertStorable(record: CaseRecord, where: Where): void {
  try {
    validate(storableRecord, record);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.code, `${describeWhere(where)}: ${error.message}`);
  }
}

const CASES_BETWEEN_REPORTS = 5000;

/** An import remembers each of these to its end, and many files of short rows can hold millions. */
const MOST = { cases: 500_000, "ids and aliases": 1_000_000 };

function assertAtMost(what: keyof typeof MOST, count: number): void {
  if (count <= MOST[what]) return;
  throw new Refusal(
    "too_large",
    `One import may hold ${MOST[what]} ${what}. Import fewer at a time.`,
  );
}

/** Reads everything once, so that a broken file is refused before any other writer has to wait. */
export async function survey(
  sources: CaseSource[],
  vocabulary: GrowingVocabulary,
  onProgress: (done: number) => void,
): Promise<Survey> {
  const found: Survey = { total: 0, ids: new Map(), nameless: new Map(), highestKeptNumber: 0 };
  let nameCount = 0;
  for (const source of sources) {
    const file = await source.open();
    for await (const entry of file.entries()) {
      if (entry.kind !== "case") continue;
      const { record, where } = entry;
      assertStorable(record, where);
      if (++found.total % CASES_BETWEEN_REPORTS === 0) onProgress(found.total);
      const names = [record.id ?? [], record.aliases ?? []].flat();
      assertAtMost("cases", found.total);
      assertAtMost("ids and aliases", (nameCount += names.length));
      const numbers = names.map((name) => keptNumber(name) ?? 0);
      found.highestKeptNumber = Math.max(found.highestKeptNumber, ...numbers);
      if (names.length === 0) {
        const digest = stateDigest(stateOf(record, file, vocabulary));
        found.nameless.set(digest, (found.nameless.get(digest) ?? 0) + 1);
      }
      if (record.id === undefined) continue;
      const first = found.ids.get(record.id);
      if (first && !isCommonId(record.id)) {
        throw new Refusal(
          "invalid_input",
          `${describeWhere(where)}: The id ${quote(record.id)} is also that of the case at ` +
            `${describeWhere(first)}. Give each case its own, or import the files one at a time.`,
        );
      }
      found.ids.set(detached(record.id), where);
    }
  }
  return found;
}

/** A copy, since a slice would keep its whole piece of the file in memory. */
export const detached = (text: string) => Buffer.from(text).toString();
