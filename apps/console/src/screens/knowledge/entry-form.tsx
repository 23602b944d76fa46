import { useState } from "react";
import { useApi } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { FormDialog } from "../../components/dialog.tsx";
import { Select, TextArea, TextField } from "../../components/fields.tsx";
import { inWords } from "../../components/format.ts";
import { toast } from "../../components/toast.tsx";
import { useRoles } from "../../shell/me.ts";

export type Entry = Output<"list_knowledge">["entries"][number];
type Match = NonNullable<Entry["match"]>;

export const kinds: Record<Entry["kind"], string> = {
  rule: "Every agent is told it when it connects, and by get_project.",
  convention: "How this project writes and names things. Agents read it in get_project.",
  failure_pattern: "Decides a diagnosis before the built-in classes do.",
  decision: "What was settled and why. Agents can look it up.",
};

const classes: Match["class"][] = [
  "environment",
  "access_denied",
  "ambiguous_locator",
  "assertion_failed",
  "browser_closed",
  "code_error",
  "connection_failed",
  "database_constraint",
  "database_lock",
  "database_schema",
  "dns_failure",
  "element_not_actionable",
  "element_not_found",
  "file_missing",
  "missing_module",
  "rate_limited",
  "resource_exhausted",
  "server_error",
  "snapshot_mismatch",
  "syntax_error",
  "timeout",
  "tls_error",
  "unknown",
];

function MatchFields({ match, onChange }: { match: Match; onChange(match: Match): void }) {
  return (
    <>
      <TextField
        label="Pattern"
        hint="Plain text, or an RE2 expression. Letter case is ignored."
        required
        value={match.pattern}
        onChange={(pattern) => onChange({ ...match, pattern })}
      />
      <Select
        label="Class"
        options={inWords(classes)}
        value={match.class}
        onChange={(chosen) => onChange({ ...match, class: chosen })}
      />
      <TextField
        label="Suggested fix"
        value={match.suggestedFix ?? ""}
        onChange={(fix) => onChange({ ...match, suggestedFix: fix || undefined })}
      />
    </>
  );
}

/** A lead's entry is in force at once. Anyone else's waits for one. */
export function EntryForm({ replaces, onClose }: { replaces?: Entry; onClose(): void }) {
  const api = useApi();
  const { lead } = useRoles();
  const [kind, setKind] = useState(replaces?.kind ?? "rule");
  const [title, setTitle] = useState(replaces?.title ?? "");
  const [text, setText] = useState(replaces?.text ?? "");
  const [match, setMatch] = useState<Match>(
    replaces?.match ?? { pattern: "", class: "environment" },
  );
  const isPattern = kind === "failure_pattern";
  async function save() {
    const entry = {
      kind,
      title,
      text,
      match: isPattern ? match : undefined,
      replaces: replaces?.key,
    };
    const { key } = await api.write("propose_knowledge", entry);
    if (lead) await api.write("review_knowledge", { key, verdict: "approve" });
    else toast(`${key} waits for a lead`);
  }
  return (
    <FormDialog
      title={replaces ? `Replace ${replaces.key}` : "New entry"}
      submit={lead ? "Save and approve" : "Propose"}
      onSubmit={save}
      onClose={onClose}
    >
      {!replaces && (
        <Select<Entry["kind"]>
          label="Kind"
          hint={kinds[kind]}
          options={inWords(Object.keys(kinds) as Entry["kind"][])}
          value={kind}
          onChange={setKind}
        />
      )}
      <TextField label="Title" required maxLength={100} value={title} onChange={setTitle} />
      <TextArea
        label={isPattern ? "Likely cause" : "Text"}
        required
        value={text}
        onChange={setText}
      />
      {isPattern && <MatchFields match={match} onChange={setMatch} />}
    </FormDialog>
  );
}
