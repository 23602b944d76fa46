import { Check, CheckCheck, X } from "lucide-react";
import { useEffect, useState } from "react";
import { Link } from "wouter";
import { useApi, useRead } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Author } from "../../components/author.tsx";
import { Badge } from "../../components/badge.tsx";
import { Button } from "../../components/button.tsx";
import { ConfirmButton, DialogButton, FormDialog } from "../../components/dialog.tsx";
import { Select, TextArea } from "../../components/fields.tsx";
import { inWords } from "../../components/format.ts";
import { Loaded } from "../../components/loaded.tsx";
import { Notice } from "../../components/notice.tsx";
import { Time } from "../../components/time.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import { CaseContent, Part } from "../cases/content.tsx";
import { suiteTrail } from "../cases/suite-tree.tsx";
import { Attachments } from "./attachments.tsx";
import { Marks, outcomeTones, Status, takesResults, type Row, type Run } from "./status.tsx";
import { Tickets } from "./tickets.tsx";

type Item = Output<"get_run_item">;

/** Gives these steps one status; for a case without steps, the case itself. */
type Report = (steps: number[], status: string, note?: string) => Promise<void>;

interface NoteProps {
  steps: number[];
  status: string;
  note?: string;
  report: Report;
  onClose(): void;
}

function NoteDialog({ report, onClose, ...first }: NoteProps) {
  const statuses = useRead("get_project", {}).data?.statuses ?? [{ name: first.status }];
  const [steps] = useState(first.steps);
  const [status, setStatus] = useState(first.status);
  const [note, setNote] = useState(first.note ?? "");
  return (
    <FormDialog
      title={steps.length === 1 ? `Step ${steps[0]}` : "The rest of the case"}
      submit="Record"
      onSubmit={() => report(steps, status, note.trim() || undefined)}
      onClose={onClose}
    >
      <TextArea
        label="What happened"
        hint="Ctrl+Enter records it."
        value={note}
        onChange={setNote}
      />
      <Select
        label="Status"
        value={status}
        onChange={setStatus}
        options={inWords(statuses.map(({ name }) => name))}
      />
    </FormDialog>
  );
}

function Standing({
  result,
  canChange,
}: {
  result: NonNullable<Item["result"]>;
  canChange: boolean;
}) {
  const api = useApi();
  return (
    <div className="card stack tight">
      <div className="row spread">
        <span className="muted">
          <Author author={result.author} /> · <Time at={result.time} />
          {result.durationSeconds !== undefined && ` · ${result.durationSeconds} s`}
        </span>
        <div className="row">
          <Attachments of={result.key} />
          <Tickets of={result.key} />
          {canChange && (
            <ConfirmButton
              verb="Retract"
              title="Retract this result?"
              onSubmit={() => api.write("retract_result", { key: result.key })}
            >
              <p>The result before it stands again. Both stay in the history.</p>
            </ConfirmButton>
          )}
        </div>
      </div>
      <Part name="Notes">{result.notes}</Part>
      <Part name="Tester's notes">{result.personNotes}</Part>
    </div>
  );
}

interface ItemProps {
  run: Run;
  row: Row;
  /** Called when the person has finished with a case that did not fail. */
  onDone(): void;
}

function Execute({ run, item, onDone }: Omit<ItemProps, "row"> & { item: Item }) {
  const api = useApi();
  const { to } = usePlace();
  const { result, configuration } = item;
  const canChange = useRoles().tester && takesResults(run);
  const resultOf = (step: number) => result?.steps.find((one) => one.step === step);
  const left = item.steps
    .map(({ step }) => step)
    .filter((step) => (resultOf(step)?.outcome ?? "untested") === "untested");
  const next = left.slice(0, 1);
  const hasSteps = item.steps.length > 0;

  const report: Report = async (steps, status, note) => {
    const said = hasSteps
      ? {
          steps: steps.map((step, index) => ({
            step,
            status,
            note: index === 0 ? note : undefined,
          })),
        }
      : { status, notes: note };
    const answer = await api.write("report_result", {
      run: run.key,
      case: item.case,
      configuration,
      ...said,
    });
    if (answer.status !== item.status && ["passed", "skipped"].includes(answer.status)) onDone();
  };
  const ask = (steps: number[], status: string, note?: string) => (onClose: () => void) => (
    <NoteDialog {...{ steps, status, note, report, onClose }} />
  );

  function under(step: number) {
    const done = resultOf(step);
    if (!done && !canChange) return null;
    return (
      <>
        {done?.note && done.outcome !== "passed" && (
          <Notice tone={outcomeTones[done.outcome]}>
            <span className="prewrap">{done.note}</span>
          </Notice>
        )}
        <div className={`row step-result${canChange && next[0] === step ? " step-next" : ""}`}>
          <span className="grow muted prewrap">
            {done && <Status of={done} />} {done?.outcome === "passed" && done.note}
          </span>
          {canChange && (
            <div className="row" role="group" aria-label={`Step ${step}`}>
              <Button variant="quiet" icon={Check} onClick={() => report([step], "passed")}>
                Pass
              </Button>
              <DialogButton variant="quiet" icon={X} dialog={ask([step], "failed", done?.note)}>
                Fail
              </DialogButton>
              <DialogButton
                variant="quiet"
                dialog={ask([step], done?.status ?? "blocked", done?.note)}
              >
                Other
              </DialogButton>
            </div>
          )}
        </div>
      </>
    );
  }

  return (
    <>
      <article className="split-body stack">
        <div className="stack tight">
          <div className="row muted">
            <Link className="key" to={to(`cases/${item.case}`)}>
              {item.case}
            </Link>
            {suiteTrail(item.suite)}
            {configuration && <Badge>{configuration}</Badge>}
            <Status of={item} />
            <Marks of={result} />
            {item.assignee && <span>for {item.assignee}</span>}
          </div>
          <h2 className="split-title">{item.title}</h2>
        </div>
        {item.latestVersion && (
          <Notice>
            This run pins version {item.version}. The case is now at version {item.latestVersion}.
          </Notice>
        )}
        {result && <Standing result={result} canChange={canChange} />}
        <CaseContent of={item} under={under} />
      </article>
      {canChange && (left.length > 0 || !hasSteps) && (
        <div className="split-foot row spread">
          <div className="row">
            <Button
              variant="primary"
              icon={Check}
              shortcut="p"
              onClick={() => report(next, "passed")}
            >
              {hasSteps ? `Pass step ${next[0]}` : "Pass"}
            </Button>
            <DialogButton icon={X} shortcut="f" dialog={ask(next, "failed")}>
              Fail
            </DialogButton>
            {hasSteps && (
              <Button icon={CheckCheck} shortcut="a" onClick={() => report(left, "passed")}>
                Pass the rest
              </Button>
            )}
            <DialogButton shortcut="s" dialog={ask(left, "skipped")}>
              Skip
            </DialogButton>
          </div>
          <span className="muted small wide-only">
            <kbd>j</kbd> <kbd>k</kbd> move
          </span>
        </div>
      )}
    </>
  );
}

export function RunItem({ run, row, onDone }: ItemProps) {
  const query = useRead("get_run_item", {
    run: run.key,
    case: row.case,
    configuration: row.configuration,
  });
  const { refetch } = query;
  // The run's poll says when someone else has reported on this case.
  useEffect(() => void refetch({ cancelRefetch: false }), [refetch, row.last?.time]);
  return <Loaded query={query}>{(item) => <Execute {...{ run, item, onDone }} />}</Loaded>;
}
