import { Link } from "wouter";
import { useApi, usePages } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Button, LinkButton } from "../../components/button.tsx";
import { ConfirmButton, DialogButton } from "../../components/dialog.tsx";
import { number, plural } from "../../components/format.ts";
import { Loaded } from "../../components/loaded.tsx";
import { Markdown, OutsideLink } from "../../components/markdown.tsx";
import { Notice } from "../../components/notice.tsx";
import { Page, Section } from "../../components/page.tsx";
import { Pager } from "../../components/pager.tsx";
import { Table } from "../../components/table.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import { ReportButton } from "../reports/new-report.tsx";
import { itemPage, ProgressInFull, Status } from "../runs/status.tsx";
import { ReleaseForm } from "./release-form.tsx";
import { ReleaseRuns } from "./release-runs.tsx";
import { Day, ReleaseState } from "./standing.tsx";

type Readiness = Output<"get_release">;

function Verdict({ release: { ready, blockers, warnings } }: { release: Readiness }) {
  return (
    <Notice tone={ready ? "good" : "warn"}>
      <strong>{ready ? "Nothing stands in the way." : "What stands in the way"}</strong>
      <ul>
        {blockers.map((blocker) => (
          <li key={blocker}>{blocker}</li>
        ))}
      </ul>
      {warnings.length > 0 && <p>Worth a look. {warnings.join(". ")}.</p>}
    </Notice>
  );
}

function Actions({ release }: { release: Readiness }) {
  const api = useApi();
  const { to } = usePlace();
  const { lead } = useRoles();
  const { key, name, releasedAt } = release;
  const mark = (released: boolean) => api.write("update_release", { key, released });
  return (
    <>
      <LinkButton to={to(`requirements?release=${key}`)}>Coverage</LinkButton>
      <ReportButton about={key} />
      {lead && (
        <DialogButton dialog={(onClose) => <ReleaseForm {...{ release, onClose }} />}>
          Edit
        </DialogButton>
      )}
      {lead && releasedAt && <Button onClick={() => mark(false)}>Mark as unreleased</Button>}
      {lead && !releasedAt && (
        <ConfirmButton
          verb="Mark as released"
          title={`Has ${name} shipped?`}
          onSubmit={() => mark(true)}
        >
          <Verdict release={release} />
        </ConfirmButton>
      )}
    </>
  );
}

function Problems({ problems }: Pick<Readiness, "problems">) {
  const { to } = usePlace();
  return (
    <Table
      label="Failed and blocked cases"
      rows={problems}
      rowKey={(problem) => `${problem.case} ${problem.configuration}`}
      columns={[
        {
          header: "Case",
          cell: (problem) => (
            <>
              <Link className="row-link two-lines" to={to(itemPage(problem.run, problem))}>
                {problem.title}
              </Link>
              <div className="muted small">
                {[problem.case, problem.run, problem.configuration].filter(Boolean).join(" · ")}
              </div>
            </>
          ),
        },
        {
          header: "Tickets",
          kind: "fit",
          cell: ({ links = [] }) => (
            <div className="row">
              {links.map(({ key, url, ticket }) => (
                <OutsideLink key={key} href={url}>
                  {ticket}
                </OutsideLink>
              ))}
            </div>
          ),
        },
        { header: "Priority", kind: "fit", wideOnly: true, cell: ({ priority }) => priority },
        { header: "Status", kind: "fit", cell: (problem) => <Status of={problem} /> },
      ]}
    />
  );
}

function Cases({ release: { progress, runs } }: { release: Readiness }) {
  if (progress.total === 0) return null;
  return (
    <div className="stack tight">
      <ProgressInFull of={progress}>
        {number(progress.passed)} of {plural(progress.total, "case")} passed, by their latest
        verdict in {plural(runs, "run")}
      </ProgressInFull>
    </div>
  );
}

export function ReleasePage({ reference }: { reference: string }) {
  const { to } = usePlace();
  const query = usePages("get_release", { key: reference });
  const problems = query.data?.flatMap((page) => page.problems) ?? [];
  return (
    <Loaded query={{ data: query.data?.[0], error: query.error }}>
      {(release) => (
        <Page
          title={release.name}
          back={{ to: to("releases"), label: "Releases" }}
          about={
            <div className="row">
              <span className="key">{release.key}</span>
              <ReleaseState of={release} />
              {release.dueOn && (
                <span>
                  Due <Day on={release.dueOn} />
                </span>
              )}
            </div>
          }
          actions={<Actions release={release} />}
        >
          {release.description && <Markdown>{release.description}</Markdown>}
          <Verdict release={release} />
          <Cases release={release} />
          {problems.length > 0 && (
            <Section title="Failed and blocked cases">
              <Problems problems={problems} />
              <Pager query={query} />
            </Section>
          )}
          <ReleaseRuns release={release.key} />
        </Page>
      )}
    </Loaded>
  );
}
