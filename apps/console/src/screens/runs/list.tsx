import { ListChecks, Plus } from "lucide-react";
import { Link } from "wouter";
import { useAllRows, usePages } from "../../api/hooks.ts";
import { nameOf } from "../../components/author.tsx";
import { LinkButton } from "../../components/button.tsx";
import { timeColumn } from "../../components/columns.tsx";
import { Empty } from "../../components/empty.tsx";
import { number } from "../../components/format.ts";
import type { Query } from "../../components/loaded.tsx";
import { Page } from "../../components/page.tsx";
import { PagedTable } from "../../components/paged-table.tsx";
import type { Paging } from "../../components/pager.tsx";
import { Tabs } from "../../components/tabs.tsx";
import { useRoles } from "../../shell/me.ts";
import { useFilters, usePlace } from "../../shell/place.ts";
import { Progress, RunState, type Run } from "./status.tsx";

const views = [
  { view: "", label: "All", input: {} },
  { view: "open", label: "Open", input: { state: "open" } },
  { view: "sign-off", label: "Awaiting sign-off", input: { state: "awaiting_signoff" } },
  { view: "closed", label: "Closed", input: { state: "closed" } },
  { view: "ci", label: "From CI", input: { source: "ci" } },
  { view: "mine", label: "Assigned to me", input: {} },
] as const;

function Figures({ run: { progress, tests } }: { run: Run }) {
  const counts = tests ? { ...tests, untested: 0, inProgress: 0, blocked: 0 } : progress;
  const { total, untested, inProgress, failed } = counts;
  return (
    <div className="run-figures">
      <Progress of={counts} />
      <span className="muted small">
        {number(total - untested - inProgress)} of {number(total)}
        {failed > 0 && <span className="bad"> · {number(failed)} failed</span>}
      </span>
    </div>
  );
}

interface RunTableProps {
  query: Query<{ runs: Run[] }[]> & Paging;
  isFiltered: boolean;
}

export function RunTable({ query, isFiltered }: RunTableProps) {
  const { to } = usePlace();
  return (
    <PagedTable
      label="Runs"
      query={query}
      rowsOf={({ runs }) => runs}
      rowKey={({ key }) => key}
      empty={
        <Empty icon={ListChecks} title={isFiltered ? "No such runs" : "No runs yet"}>
          Start one here, ask an agent to, or send a CI report with{" "}
          <code>proctor upload-results</code>.
        </Empty>
      }
      columns={[
        {
          header: "Key",
          kind: "fit",
          wideOnly: true,
          cell: ({ key }) => <span className="key">{key}</span>,
        },
        {
          header: "Run",
          cell: ({ key, title, environment, author }) => (
            <>
              <Link className="row-link" to={to(`runs/${key}`)}>
                {title}
              </Link>
              <div className="muted small">
                {[environment, nameOf(author)].filter(Boolean).join(" · ")}
              </div>
            </>
          ),
        },
        { header: "State", kind: "fit", wideOnly: true, cell: (run) => <RunState run={run} /> },
        { header: "Progress", kind: "fit", cell: (run) => <Figures run={run} /> },
        timeColumn("Started", "createdAt", { wideOnly: true }),
      ]}
    />
  );
}

export function RunList() {
  const { to } = usePlace();
  const { tester } = useRoles();
  const [filters] = useFilters<"view">();
  const current = views.find(({ view }) => view === filters.view) ?? views[0];
  const isMine = current.view === "mine";
  const all = usePages("list_runs", current.input, { enabled: !isMine });
  const mine = usePages("list_assignments", {});
  const assigned = useAllRows("list_assignments", {}, ({ runs }) => runs);
  return (
    <Page
      title="Runs"
      about="A run pins the version of each case. People, agents and CI report into it."
      actions={
        tester && (
          <LinkButton variant="primary" icon={Plus} to={to("runs/new")}>
            New run
          </LinkButton>
        )
      }
    >
      <Tabs
        label="Runs"
        tabs={views.map(({ view, label }) => ({
          to: to(view ? `runs?view=${view}` : "runs"),
          label,
          current: view === current.view,
          count: view === "mine" ? assigned.length : undefined,
        }))}
      />
      <RunTable query={isMine ? mine : all} isFiltered={current.view !== ""} />
    </Page>
  );
}
