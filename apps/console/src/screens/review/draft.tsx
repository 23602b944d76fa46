import { useState } from "react";
import { Link } from "wouter";
import { useRead } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Author, nameOf } from "../../components/author.tsx";
import { Badge } from "../../components/badge.tsx";
import { plural, words } from "../../components/format.ts";
import { revealedInProse } from "../../components/hidden-characters.ts";
import { Loaded } from "../../components/loaded.tsx";
import { Notice } from "../../components/notice.tsx";
import { Time } from "../../components/time.tsx";
import { usePlace } from "../../shell/place.ts";
import { Changes } from "../cases/changes.tsx";
import { AsWritten, CaseContent, Labels } from "../cases/content.tsx";
import { suiteTrail } from "../cases/suite-tree.tsx";
import { Status } from "../runs/status.tsx";

export type Draft = Output<"get_draft">;

export const isPending = ({ state }: Draft) => state === "open" || state === "changes_requested";

export function Flags({ draft }: { draft: Draft }) {
  const { kind, stale, likelyDuplicate, warnings, trial } = draft;
  return (
    <>
      {kind === "edit" && <Badge tone="info">Edits {draft.case}</Badge>}
      {stale && <Badge tone="warn">Case has changed</Badge>}
      {likelyDuplicate && <Badge tone="bad">Likely duplicate</Badge>}
      {warnings.length > 0 && <Badge tone="warn">{plural(warnings.length, "warning")}</Badge>}
      {trial && <Status of={{ status: `trial ${trial.status}`, outcome: trial.status }} />}
    </>
  );
}

function Ask({ name, children }: { name: string; children?: string }) {
  if (!children) return null;
  return (
    <div className="ask">
      <span className="part-name">{name}</span>
      <p className="prewrap">{children}</p>
    </div>
  );
}

function Decided({ draft }: { draft: Draft }) {
  const { to } = usePlace();
  const { state, reviewer, comment } = draft;
  if (state === "open") return <Ask name="The last review said">{comment}</Ask>;
  return (
    <Notice tone={state === "promoted" ? "good" : "neutral"}>
      <strong>{words(state)}</strong>
      {reviewer && ` by ${reviewer}`}.{" "}
      {state === "promoted" && <Link to={to(`cases/${draft.case}`)}>Open {draft.case}</Link>}
      {comment && <p className="prewrap">{comment}</p>}
    </Notice>
  );
}

function Stale({ draft, stale }: { draft: Draft; stale: NonNullable<Draft["stale"]> }) {
  if (stale.archived)
    return <Notice tone="warn">{draft.case} is archived, so this edit cannot be promoted.</Notice>;
  return (
    <div className="stack tight">
      <Notice tone="warn">
        {draft.case} went from version {draft.baseVersion} to {stale.caseVersion} since this was
        written.{" "}
        {stale.conflicts.length > 0 ? (
          <strong>Promoting overwrites its {stale.conflicts.join(", ")}.</strong>
        ) : (
          "Promoting keeps these changes."
        )}
      </Notice>
      <Changes changes={stale.changes} />
    </div>
  );
}

function Trial({ draft, trial }: { draft: Draft; trial: NonNullable<Draft["trial"]> }) {
  return (
    <p className="muted small">
      {nameOf(trial.author)} tried{" "}
      {trial.draftVersion === draft.version ? "this" : "an earlier version"}
      {trial.environment && ` on ${trial.environment}`} <Time at={trial.time} />
      {trial.attempts > 1 && `, in ${trial.attempts} attempts`}. {trial.notes}
    </p>
  );
}

function Proposed({ draft }: { draft: Draft }) {
  const { trial, warnings } = draft;
  const warn = (step: number | null) =>
    warnings
      .filter((warning) => warning.step === step)
      .map(({ message }, index) => (
        <Notice key={index} tone="warn">
          {message}
        </Notice>
      ));

  function under(step: number) {
    const tried =
      trial?.draftVersion === draft.version && trial.steps.find((one) => one.step === step);
    return (
      <>
        {tried && (
          <p className="muted small">
            <Status of={{ status: tried.status, outcome: tried.status }} /> {tried.note}
          </p>
        )}
        {warn(step)}
      </>
    );
  }

  return (
    <div className="stack tight">
      {warn(null)}
      <AsWritten value={draft.kind === "new"}>
        <CaseContent of={draft} under={under} />
      </AsWritten>
      <Labels of={draft} />
      {trial && <Trial draft={draft} trial={trial} />}
    </div>
  );
}

function Similar({ draft }: { draft: Draft }) {
  const { to } = usePlace();
  const [picked, setPicked] = useState<string>();
  const shown = draft.similar.find(({ key }) => key === picked) ?? draft.similar[0];
  const query = useRead("get_case", { key: shown?.key ?? "" });
  return (
    <section className="stack tight">
      <h3 className="clipped">
        Similar: <Link to={to(`cases/${shown?.key}`)}>{shown?.key}</Link>{" "}
        <span className="muted">{shown?.title}</span>
      </h3>
      <Loaded query={query}>{(similar) => <CaseContent of={similar} />}</Loaded>
      {shown?.differs && <p className="muted small">How the draft differs: {shown.differs}</p>}
      {shown && draft.distinctFrom.includes(shown.key) && (
        <p className="muted small">The agent says that the draft tests something else.</p>
      )}
      <ul className="similar" aria-label="Similar cases">
        {draft.similar.map(({ key, title, score, likelyDuplicate }) => (
          <li key={key}>
            <button aria-pressed={key === shown?.key} onClick={() => setPicked(key)}>
              <span className="key">{key}</span>
              <span className="clipped grow">{title}</span>
              <Badge tone={likelyDuplicate ? "bad" : "neutral"}>
                {Math.round(score * 100)}% alike
              </Badge>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function DraftView({ draft }: { draft: Draft }) {
  const { changes, stale } = draft;
  return (
    <article className="split-body stack">
      <div className="stack tight">
        <div className="row muted">
          <span className="key">{draft.key}</span>
          {revealedInProse(suiteTrail(draft.suite))}
          {draft.newSuite && <Badge tone="info">New suite</Badge>}
          <Flags draft={draft} />
        </div>
        <h2 className="split-title">{revealedInProse(draft.title)}</h2>
        <p className="muted">
          <Author author={draft.author} /> · <Time at={draft.createdAt} />
        </p>
      </div>
      <Decided draft={draft} />
      <Ask name="Prompt">{draft.prompt}</Ask>
      <Ask name="Reason">{draft.reason}</Ask>
      {changes && (
        <section className="stack tight">
          <h3>What changes in {draft.case}</h3>
          <Changes changes={changes} />
        </section>
      )}
      {stale && <Stale draft={draft} stale={stale} />}
      <div className="columns compare">
        <section className="stack tight">
          <h3>{changes ? "With the edit" : "This draft"}</h3>
          <Proposed draft={draft} />
        </section>
        {draft.similar.length > 0 && <Similar draft={draft} />}
      </div>
    </article>
  );
}
