import { useState } from "react";
import { useApi } from "../../api/hooks.ts";
import { Button } from "../../components/button.tsx";
import { ConfirmButton, DialogButton, FormDialog } from "../../components/dialog.tsx";
import { ListField, TextArea, TextField } from "../../components/fields.tsx";
import { number, plural } from "../../components/format.ts";
import { ifAny } from "../../components/lists.ts";
import { Notice } from "../../components/notice.tsx";
import { toast } from "../../components/toast.tsx";
import { useMe, useRoles } from "../../shell/me.ts";
import { SuiteField } from "../cases/case-fields.tsx";
import type { Row, Run } from "./status.tsx";
import { takesResults } from "./status.tsx";

interface DialogProps {
  run: Run;
  onClose(): void;
}

function Edit({ run, onClose }: DialogProps) {
  const api = useApi();
  const [title, setTitle] = useState(run.title);
  const [environment, setEnvironment] = useState(run.environment ?? "");
  const [suite, setSuite] = useState("");
  const [cases, setCases] = useState<string[]>([]);
  const save = () =>
    api.write("update_run", {
      key: run.key,
      title,
      environment: environment.trim() || null,
      addSuites: suite ? [suite] : undefined,
      addCases: ifAny(cases),
    });
  return (
    <FormDialog title={`Edit ${run.key}`} submit="Save" onSubmit={save} onClose={onClose}>
      <TextField label="Title" value={title} onChange={setTitle} required />
      <TextField label="Environment" value={environment} onChange={setEnvironment} />
      <SuiteField label="Add a suite" value={suite} onChange={setSuite} />
      <ListField
        label="Add cases"
        hint="By key, such as TC-12."
        value={cases}
        onChange={setCases}
      />
    </FormDialog>
  );
}

function Assign({ run: { key }, onClose }: DialogProps) {
  const api = useApi();
  const [assignee, setAssignee] = useState(useMe().email);
  const [suite, setSuite] = useState("");
  const [cases, setCases] = useState<string[]>([]);

  async function assign() {
    const input = {
      key,
      assignee: assignee || null,
      suites: suite ? [suite] : undefined,
      cases: ifAny(cases),
    };
    toast(`Assigned ${plural((await api.write("assign_run_cases", input)).assigned, "case")}`);
  }

  return (
    <FormDialog title="Assign cases" submit="Assign" onSubmit={assign} onClose={onClose}>
      <TextField
        label="Tester's e-mail address"
        hint="Leave it empty for nobody."
        type="email"
        value={assignee}
        onChange={setAssignee}
      />
      <SuiteField label="This suite" value={suite} onChange={setSuite} />
      <ListField
        label="These cases"
        hint="With no suite and no cases, the whole run is assigned."
        value={cases}
        onChange={setCases}
      />
    </FormDialog>
  );
}

function Finish({ run: { key }, onClose }: DialogProps) {
  const api = useApi();
  const [summary, setSummary] = useState("");
  const finish = () => api.write("finish_run", { key, summary: summary.trim() || undefined });
  return (
    <FormDialog title="Hand over for sign-off" submit="Finish" onSubmit={finish} onClose={onClose}>
      <TextArea label="Summary (optional)" value={summary} onChange={setSummary} />
    </FormDialog>
  );
}

function SignOff({ run: { key, progress }, rows, onClose }: DialogProps & { rows: Row[] }) {
  const api = useApi();
  const doubts = Object.entries({
    failed: progress.failed,
    blocked: progress.blocked,
    "not finished": progress.untested + progress.inProgress,
    unverified: rows.filter(({ last }) => last?.unverified).length,
  }).filter(([, count]) => count > 0);
  return (
    <FormDialog
      title={`Sign off ${key}?`}
      submit="Sign off"
      onSubmit={() => api.write("close_run", { key })}
      onClose={onClose}
    >
      <p>
        {number(progress.passed)} of {plural(progress.total, "case")} passed. Signing off freezes
        the results under your name.
      </p>
      {doubts.length > 0 && (
        <Notice tone="warn">
          {doubts.map(([what, count]) => `${number(count)} ${what}`).join(", ")}.
        </Notice>
      )}
    </FormDialog>
  );
}

export function RunActions({ run, rows }: { run: Run; rows: Row[] }) {
  const api = useApi();
  const { tester, lead } = useRoles();
  const { key, state, progress } = run;
  if (!tester) return null;
  return (
    <>
      {state === "open" && (
        <>
          {progress.untested === progress.total && (
            <ConfirmButton
              verb="Discard"
              title={`Discard ${key}?`}
              onSubmit={() => api.write("discard_run", { key })}
            >
              <p>For a run that was made by mistake. You can reopen it.</p>
            </ConfirmButton>
          )}
          <DialogButton dialog={(onClose) => <Edit {...{ run, onClose }} />}>Edit</DialogButton>
          <DialogButton dialog={(onClose) => <Assign {...{ run, onClose }} />}>Assign</DialogButton>
          {!lead && (
            <DialogButton dialog={(onClose) => <Finish {...{ run, onClose }} />}>
              Finish
            </DialogButton>
          )}
        </>
      )}
      {state !== "open" && (lead || state !== "closed") && (
        <Button onClick={() => api.write("reopen_run", { key })}>Reopen</Button>
      )}
      {lead && takesResults(run) && (
        <DialogButton
          variant={state === "open" ? "plain" : "primary"}
          dialog={(onClose) => <SignOff {...{ run, rows, onClose }} />}
        >
          Sign off
        </DialogButton>
      )}
    </>
  );
}
