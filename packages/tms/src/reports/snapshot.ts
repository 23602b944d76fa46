import { createHash } from "node:crypto";
import { Refusal, type ProjectContext } from "@proctor/contract";
import { defineTask } from "@proctor/guard";
import { groupBy } from "../group-by.ts";
import { readOutcomes } from "../diagnosis/outcomes.ts";
import { countPending } from "../diagnosis/problems.ts";
import { weighEvidence, type Subject } from "./evidence.ts";
import { gatherFindings } from "./findings.ts";

const MAX_RESULTS = 200_000;
/** This many take no longer to gather, or to write as a page, than other large calls do. */
export const FEW_RESULTS = 5_000;

interface Wanted {
  subject: Subject;
  /** At most. */
  results: number;
}

/** What a report stores, or else the runs whose failures have to be diagnosed first. */
export const snapshotFindings = defineTask({
  name: "snapshot_findings",
  isSmall: ({ results }: Wanted) => results <= FEW_RESULTS,
  async run(context: Pick<ProjectContext, "db" | "project">, { subject }: Wanted) {
    const evidence = await weighEvidence(context, subject, readOutcomes);
    if (evidence.tested.length > MAX_RESULTS) {
      const message = `A report holds ${MAX_RESULTS} results at most. get_verdict has no such limit.`;
      throw new Refusal("too_large", message);
    }
    const undiagnosed = [...groupBy(evidence.tested, ({ run }) => run)]
      .map(([run, tested]) => ({
        run,
        pending: countPending(tested.flatMap(({ failures }) => failures)),
      }))
      .filter(({ pending }) => pending > 0);
    if (undiagnosed.length > 0) return { undiagnosed };
    const gathered = await gatherFindings(context.db, subject, evidence);
    const findings = JSON.stringify(gathered);
    const digest = createHash("sha256").update(findings).digest("hex");
    const snapshot = { verdict: gathered.verdict, totals: gathered.totals, findings, digest };
    return { undiagnosed, snapshot };
  },
});
