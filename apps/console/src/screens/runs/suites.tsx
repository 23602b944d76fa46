import { FolderTree } from "lucide-react";
import { useState } from "react";
import { useApi, usePages } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { nameOf } from "../../components/author.tsx";
import { Badge, type Tone } from "../../components/badge.tsx";
import { DialogButton, FormDialog } from "../../components/dialog.tsx";
import { Empty } from "../../components/empty.tsx";
import { Select, TextArea } from "../../components/fields.tsx";
import { inWords, words } from "../../components/format.ts";
import { PagedTable } from "../../components/paged-table.tsx";
import { useRoles } from "../../shell/me.ts";
import { suiteName, suiteTrail } from "../cases/suite-tree.tsx";
import { Passed } from "./passed.tsx";
import type { Run } from "./status.tsx";
import { takesResults } from "./status.tsx";

type Suite = Output<"list_run_suites">["suites"][number];

const tones = {
  not_started: "neutral",
  in_progress: "info",
  completed: "good",
  blocked: "warn",
} satisfies Record<Suite["status"], Tone>;
const statuses = Object.keys(tones) as Suite["status"][];

function Override({ run, suite, onClose }: { run: string; suite: Suite; onClose(): void }) {
  const api = useApi();
  const [status, setStatus] = useState<Suite["status"] | "">(suite.status);
  const [reason, setReason] = useState(suite.override?.reason ?? "");
  const verdict = status ? { status, reason } : { status: null };
  return (
    <FormDialog
      title={`Set the status of ${suiteName(suite.path)}`}
      submit="Save"
      onSubmit={() => api.write("override_suite_status", { run, suite: suite.key, ...verdict })}
      onClose={onClose}
    >
      <Select<typeof status>
        label="Status"
        hint="The results of its cases stay as they are."
        value={status}
        onChange={setStatus}
        options={[["", "As its results say"], ...inWords(statuses)]}
      />
      {status && <TextArea label="Reason" value={reason} onChange={setReason} required />}
    </FormDialog>
  );
}

export function RunSuites({ run }: { run: Run }) {
  const { key, state } = run;
  const canOverride = useRoles().lead && takesResults(run);
  const query = usePages("list_run_suites", { key }, { everyMs: state === "open" && 5000 });
  return (
    <PagedTable
      label="Suites in the run"
      query={query}
      rowsOf={({ suites }) => suites}
      rowKey={(suite) => suite.key}
      empty={<Empty icon={FolderTree} title="No case is in this run" />}
      columns={[
        {
          header: "Suite",
          cell: ({ path, override }) => (
            <div className="prewrap">
              {suiteTrail(path)}
              {override && (
                <div className="muted small">
                  Set by {nameOf(override.author)}: {override.reason}
                </div>
              )}
            </div>
          ),
        },
        {
          header: "Progress",
          kind: "fit",
          wideOnly: true,
          cell: ({ progress }) => <Passed of={progress} />,
        },
        {
          header: "Status",
          kind: "fit",
          cell: ({ status }) => <Badge tone={tones[status]}>{words(status)}</Badge>,
        },
        {
          header: "Override",
          kind: "actions",
          cell: (suite) =>
            canOverride && (
              <DialogButton
                variant="quiet"
                label={`Override ${suiteTrail(suite.path)}`}
                dialog={(close) => <Override run={key} suite={suite} onClose={close} />}
              >
                Override
              </DialogButton>
            ),
        },
      ]}
    />
  );
}
