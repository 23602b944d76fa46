import { useState } from "react";
import { useApi } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Radios } from "../../components/choices.tsx";
import { Code } from "../../components/code.tsx";
import { ListField, TextField } from "../../components/fields.tsx";
import { Form } from "../../components/form.tsx";
import { plural } from "../../components/format.ts";
import { ifAny } from "../../components/lists.ts";
import { Notice } from "../../components/notice.tsx";
import { Section } from "../../components/page.tsx";
import { useFilters } from "../../shell/place.ts";
import { SuiteField } from "../cases/case-fields.tsx";

type Exported = Output<"export_cases">;

const formats = [
  { value: "jsonl", label: "JSON Lines", hint: "Every field. It imports back without loss." },
  {
    value: "testrail-csv",
    label: "CSV",
    hint: "For TestRail's importer, or a spreadsheet. Formulas stay text.",
  },
  {
    value: "markdown",
    label: "Markdown",
    hint: "An archive with a document and its metadata for each case, for retrieval pipelines.",
  },
] as const;

function Outcome({ cases, url, removed, removedUrl, snapshot }: Exported) {
  if (cases === 0 && removed === undefined) {
    return (
      <Notice tone="warn">
        There is no case to export. Widen the selection, or write or import some first.
      </Notice>
    );
  }
  return (
    <>
      {cases === 0 ? (
        <Notice>No case was added, edited or moved since that snapshot.</Notice>
      ) : (
        <Notice tone="good">
          Exported {plural(cases, "case")}. If the download has not begun, use{" "}
          <a href={url}>this link</a> within 15 minutes.
        </Notice>
      )}
      {!!removed && (
        <Notice tone="warn">
          Archived since, or no longer selected:{" "}
          <a href={removedUrl}>a list of {plural(removed, "case")}</a>.
        </Notice>
      )}
      <Section title="Snapshot" about="Give it to a later export, to get only what has changed.">
        <Code label="snapshot">{snapshot}</Code>
      </Section>
    </>
  );
}

export default function Export() {
  const api = useApi();
  const [filters, setFilters] = useFilters<"format" | "suite">();
  const { value: format } = formats.find(({ value }) => value === filters.format) ?? formats[0];
  const [suite, setSuite] = useState(filters.suite ?? "");
  const [tags, setTags] = useState<string[]>([]);
  const [since, setSince] = useState("");
  const [exported, setExported] = useState<Exported>();

  async function download() {
    setExported(undefined);
    const answer = await api.call("export_cases", {
      format,
      suites: suite ? [suite] : undefined,
      tags: ifAny(tags),
      since: since.trim() || undefined,
    });
    setExported(answer);
    if (answer.cases > 0) location.assign(answer.url);
  }

  return (
    <>
      <Form submit="Export" onSubmit={download}>
        <p className="muted">
          An export holds the current version of each case, and no drafts or archived cases.
        </p>
        <Radios
          legend="Format"
          options={formats}
          value={format}
          onChange={(chosen) => setFilters({ format: chosen })}
        />
        <div className="columns">
          <SuiteField label="Only this suite (optional)" value={suite} onChange={setSuite} />
          <ListField label="Only these tags (optional)" value={tags} onChange={setTags} />
        </div>
        <TextField
          label="Only changes since this snapshot (optional)"
          hint="Each export gives one. Choose the same suite and tags as then."
          autoComplete="off"
          value={since}
          onChange={setSince}
        />
      </Form>
      <div className="stack" role="status">
        {exported && <Outcome {...exported} />}
      </div>
    </>
  );
}
