import type { Output } from "../../api/types.ts";
import { Badge } from "../../components/badge.tsx";
import { inWords, words } from "../../components/format.ts";
import { Facts } from "../../components/page.tsx";
import "./diagnosis.css";

type Diagnosis = Output<"diagnose_failure">;
type Severity = Diagnosis["severity"];

const tones = { critical: "bad", high: "bad", medium: "warn", low: "neutral" } as const;

export const severityOptions = inWords(Object.keys(tones) as Severity[]);

export function SeverityBadge({ severity }: { severity: Severity }) {
  return <Badge tone={tones[severity]}>{words(severity)}</Badge>;
}

export const causeName = (diagnosis: Diagnosis) => diagnosis.pattern ?? words(diagnosis.class);

export function Cause({ diagnosis }: { diagnosis: Diagnosis }) {
  const { evidence, likelyCause, suggestedFix, note } = diagnosis;
  return (
    <>
      {evidence.length > 0 && (
        <p className="evidence">{evidence.map(({ text }) => text).join("\n")}</p>
      )}
      <Facts facts={{ "Likely cause": likelyCause, "Suggested fix": suggestedFix, Note: note }} />
    </>
  );
}
