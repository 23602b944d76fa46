import type { TenantDb } from "@proctor/contract";
import { statement } from "@proctor/db";
import type { Findings, ReportedCause, ReportedResult } from "@proctor/formats";
import { scrubText } from "@proctor/guard";
import { tally } from "@proctor/qa/verdict";
import { caseKeys } from "../cases/keys.ts";
import { defectKeys } from "../defects/lookup.ts";
import type { Tested } from "../diagnosis/outcomes.ts";
import { problemsAmong, type Problem } from "../diagnosis/problems.ts";
import { fixesWhere } from "../fixes/lookup.ts";
import { groupBy } from "../group-by.ts";
import { runKeys } from "../runs/keys.ts";
import { runJson, type RunOutput } from "../runs/summary.ts";
import { topOf } from "../suites/path.ts";
import type { Subject, weighEvidence } from "./evidence.ts";

const WITHOUT_CASE = "CI tests without a case";

const runsIn = statement<{ run: RunOutput }, [runs: number[]]>(
  `select ${runJson} as run from runs where number = any($1) order by number`,
);
const fixesFor = fixesWhere<[runs: number[], defects: number[]]>(
  "state <> 'withdrawn' and (baseline = any($1) or defect = any($2)) order by number",
);

function describeCause({ diagnosis, failures }: Problem, index: number): ReportedCause {
  const { severity, likelyCause, suggestedFix, evidence } = diagnosis;
  return {
    key: `#${index + 1}`,
    class: diagnosis.class,
    severity,
    likelyCause,
    suggestedFix,
    evidence: evidence.map(({ text }) => text),
    failures: failures.length,
    defects: [...new Set(failures.flatMap(({ defect }) => defect ?? []))].map(defectKeys.format),
  };
}

function describeResult(tested: Tested, causeKeys: Map<string | null, string>): ReportedResult {
  const { caseNumber, title, suite, status, outcome, failures, note } = tested;
  const causes = [...new Set(failures.flatMap(({ signature }) => causeKeys.get(signature) ?? []))];
  return {
    run: runKeys.format(tested.run),
    case: caseNumber === null ? undefined : caseKeys.format(caseNumber),
    title,
    suite: caseNumber === null ? WITHOUT_CASE : suite,
    configuration: tested.configuration || undefined,
    status,
    outcome,
    flaky: tested.flaky || undefined,
    unverified: tested.unverified || undefined,
    durationSeconds: tested.durationSeconds ?? undefined,
    causes: causes.length > 0 ? causes : undefined,
    note: note ? scrubText(note) : undefined,
  };
}

function byTopSuite(tested: Tested[]): Findings["suites"] {
  const suites = groupBy(tested, ({ suite }) => topOf(suite) || WITHOUT_CASE);
  return [...suites].map(([suite, members]) => ({ suite, ...tally(members) }));
}

async function describeRuns(db: TenantDb, numbers: number[]): Promise<Findings["runs"]> {
  return (await runsIn(db, numbers)).map(({ run }) => {
    const { key, title, state, environment, configurations, summary, createdAt, closedBy } = run;
    const said = summary && scrubText(summary);
    return { key, title, state, environment, configurations, summary: said, createdAt, closedBy };
  });
}

type Evidence = Awaited<ReturnType<typeof weighEvidence<Tested>>>;

export async function gatherFindings(
  db: TenantDb,
  subject: Subject,
  evidence: Evidence,
): Promise<Findings> {
  const { tested, defects, verdict } = evidence;
  const problems = await problemsAmong(db, [
    ...new Set(tested.flatMap(({ failures }) => failures)),
  ]);
  const causes = problems.map(describeCause);
  const causeKeys = new Map(
    problems.map(({ diagnosis }, index) => [diagnosis.signature, causes[index]?.key ?? ""]),
  );
  const defectNumbers = defects.flatMap(({ key }) => defectKeys.parse(key) ?? []);
  return {
    verdict,
    runs: await describeRuns(db, subject.runs),
    totals: tally(tested),
    suites: byTopSuite(tested),
    defects: defects.map(({ key, title, severity, state, resolution, links }) => {
      const tickets = links.map(({ ticket }) => ticket);
      return { key, title, severity, state, resolution, tickets };
    }),
    causes,
    fixes: (await fixesFor(db, subject.runs, defectNumbers)).map(({ fix }) => {
      const { key, title, state, defect, verification } = fix;
      return { key, title, state, defect, outcome: verification?.outcome };
    }),
    results: [...groupBy(tested, ({ suite }) => suite).values()]
      .flat()
      .map((one) => describeResult(one, causeKeys)),
  };
}
