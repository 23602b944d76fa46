import { Author } from "../../components/author.tsx";
import { number, plural, words } from "../../components/format.ts";
import { Loaded } from "../../components/loaded.tsx";
import { Markdown } from "../../components/markdown.tsx";
import { Page, Section } from "../../components/page.tsx";
import { Tabs } from "../../components/tabs.tsx";
import { Time } from "../../components/time.tsx";
import { useFilters, usePlace } from "../../shell/place.ts";
import { Comparison } from "../diagnosis/comparison.tsx";
import { Problems } from "../diagnosis/problems.tsx";
import { ReportButton } from "../reports/new-report.tsx";
import { RunActions } from "./actions.tsx";
import { Attachments } from "./attachments.tsx";
import { CiTests, testViews } from "./ci-tests.tsx";
import { Items } from "./items.tsx";
import { useLiveRun } from "./live.ts";
import { ProgressInFull, RunState, type Row, type Run } from "./status.tsx";
import { RunSuites } from "./suites.tsx";
import { Tickets } from "./tickets.tsx";

const testViewNames = Object.keys(testViews) as (keyof typeof testViews)[];

function About({ run }: { run: Run }) {
  const labels = [run.environment, run.release, run.build].filter(Boolean);
  return (
    <div className="row">
      <span className="key">{run.key}</span>
      <RunState run={run} />
      <span>
        {labels.map((label) => `${label} · `)}
        <Author author={run.author} /> · <Time at={run.createdAt} />
        {run.closedBy && ` · signed off by ${run.closedBy}`}
      </span>
    </div>
  );
}

function Standing({ run: { progress, tests, summary } }: { run: Run }) {
  return (
    <div className="run-progress">
      {summary && (
        <div className="run-summary" role="group" aria-label="Summary" tabIndex={0}>
          <Markdown>{summary}</Markdown>
        </div>
      )}
      <ProgressInFull of={progress}>
        {number(progress.total - progress.untested - progress.inProgress)} of{" "}
        {plural(progress.total, "case")} done
        {tests && ` · ${number(tests.passed)} of ${plural(tests.total, "automated test")} passed`}
      </ProgressInFull>
    </div>
  );
}

function Evidence({ run }: { run: string }) {
  return (
    <>
      <Section title="Files" about="Screenshots, logs and reports, of the run and of its results.">
        <Attachments of={run} />
      </Section>
      <Section title="Tickets" about="In Jira, Linear, GitHub or GitLab.">
        <Tickets of={run} />
      </Section>
    </>
  );
}

function Shown({ run, rows, wanted }: { run: Run; rows: Row[]; wanted?: string }) {
  const { to } = usePlace();
  const { tests } = run;
  const [{ view = tests && !wanted ? "failed" : "cases" }] = useFilters<"view">();
  const testView = testViewNames.find((name) => name === view);
  const tab = (name: string, label: string, count?: number) => ({
    to: to(`runs/${run.key}?view=${name}`),
    label,
    count,
    current: name === view,
  });
  return (
    <Page
      title={run.title}
      back={{ to: to("runs"), label: "Runs" }}
      about={<About run={run} />}
      actions={
        <>
          <ReportButton about={run.key} />
          <RunActions run={run} rows={rows} />
        </>
      }
    >
      <Standing run={run} />
      <Tabs
        label="Run"
        tabs={[
          ...(tests
            ? testViewNames.map((name) =>
                tab(name, `${words(name)} tests`, tests[name === "all" ? "total" : name]),
              )
            : []),
          tab("cases", "Cases", rows.length),
          tab("suites", "Suites"),
          tab("causes", "Causes"),
          tab("compare", "Compare"),
          tab("evidence", "Evidence"),
        ]}
      />
      {view === "causes" ? (
        <Problems run={run.key} />
      ) : view === "compare" ? (
        <Comparison run={run.key} />
      ) : view === "suites" ? (
        <RunSuites run={run} />
      ) : view === "evidence" ? (
        <Evidence run={run.key} />
      ) : testView ? (
        <CiTests key={testView} run={run.key} view={testView} />
      ) : (
        <Items {...{ run, rows, wanted }} />
      )}
    </Page>
  );
}

export function RunPage({ runKey, wanted }: { runKey: string; wanted?: string }) {
  const query = useLiveRun(runKey);
  return <Loaded query={query}>{({ run, rows }) => <Shown {...{ run, rows, wanted }} />}</Loaded>;
}
