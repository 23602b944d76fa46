import {
  cursorInput,
  cursorOutput,
  cutPage,
  decodeCursor,
  defineOperation,
  encodeCursor,
  Refusal,
  type TenantDb,
} from "@proctor/contract";
import { statement } from "@proctor/db";
import { LINT_RULES, lintCase } from "@proctor/qa/checks";
import { z } from "zod";
import { caseKeys, caseReference } from "../cases/keys.ts";
import { resolveCases } from "../cases/lookup.ts";
import { readCases } from "../cases/read.ts";
import { lintSetting } from "../drafts/lint-rules.ts";
import { resolveSubtrees } from "../suites/lookup.ts";
import { suiteReference } from "../suites/path.ts";

const MAX_KEYS = 1000;
/** Checking this many holds up other calls for about 20 ms. */
const CASES_PER_PAGE = 250;

/** The case to go on from, and how many of its findings have been given. */
const position = z.tuple([z.int32(), z.int32().min(0)]);

async function named(db: TenantDb, keys: string[], from: number) {
  const numbers = new Set((await resolveCases(db, keys)).map(({ number }) => number));
  return [...numbers]
    .filter((number) => number >= from)
    .sort((a, b) => a - b)
    .map((number) => ({ number }));
}

const inSuites = statement<{ number: number }, [suites: number[], from: number]>(`
  select number from (
    select number from cases where archived_at is null and suite = any($1) and number >= $2 offset 0
  ) cases order by number limit ${CASES_PER_PAGE + 1}`);

async function under(db: TenantDb, suite: string, from: number) {
  const suites = (await resolveSubtrees(db, [suite])).map(({ number }) => number);
  return inSuites(db, suites, from);
}

export const lintCases = defineOperation({
  name: "lint_cases",
  description:
    "Check stored cases, by keys or by suite, for vague or missing expected results and other " +
    "faults that a draft is checked for. Cannot mend them: use propose_edit.",
  tier: "read",
  scope: "read",
  toolset: "quality",
  input: z.strictObject({
    keys: z.array(caseReference).min(1).max(MAX_KEYS).optional(),
    suite: suiteReference.optional(),
    cursor: cursorInput,
  }),
  output: z.object({
    findings: z.array(
      z.object({
        case: z.string(),
        /** Counted from 1; null when the finding is about the whole case. */
        step: z.number().nullable(),
        rule: z.enum(LINT_RULES),
        severity: z.enum(["error", "warning"]),
        message: z.string(),
      }),
    ),
    cursor: cursorOutput,
  }),
  async run({ db, caller, project }, { keys, suite, cursor }) {
    if ((keys === undefined) === (suite === undefined)) {
      throw new Refusal("invalid_input", "Give either keys or suite.");
    }
    const [from, given] = decodeCursor(cursor, position) ?? [0, 0];
    // Named cases are few enough to lint at once, and a caller expects an answer for each.
    const pageSize = keys?.length ?? CASES_PER_PAGE;
    const wanted = await (suite === undefined
      ? named(db, keys ?? [], from)
      : under(db, suite, from));
    const cases = await readCases(db, wanted.slice(0, pageSize));
    const placed = cases.flatMap(({ number, content }) =>
      lintCase(content, lintSetting.of(project))
        .map((finding, index) => ({
          finding: { case: caseKeys.format(number), ...finding },
          next: [number, index + 1],
        }))
        .slice(number === from ? given : 0),
    );
    const findings = placed.map(({ finding }) => finding);
    const page = cutPage(caller, findings, Infinity, (_, index) => placed[index]?.next);
    const unread = wanted[pageSize]?.number;
    const rest = unread === undefined ? undefined : encodeCursor([unread, 0]);
    return { findings: page.items, cursor: page.cursor ?? rest };
  },
});
