import { ShieldCheck } from "lucide-react";
import { Link } from "wouter";
import { usePages } from "../../api/hooks.ts";
import { timeColumn } from "../../components/columns.tsx";
import { Empty } from "../../components/empty.tsx";
import { Page } from "../../components/page.tsx";
import { PagedTable } from "../../components/paged-table.tsx";
import type { Column } from "../../components/table.tsx";
import { Tabs } from "../../components/tabs.tsx";
import { useFilters, usePlace } from "../../shell/place.ts";
import { ApprovalPage } from "./approval.tsx";
import { ApprovalState, WHILE_WAITING_MS, type Approval } from "./standing.tsx";

function Requests() {
  const { to } = usePlace();
  const showsAll = useFilters<"show">()[0].show === "all";
  const state = showsAll ? undefined : "pending";
  const query = usePages("list_approvals", { state }, { everyMs: WHILE_WAITING_MS });
  const columns: Column<Approval>[] = [
    {
      header: "Request",
      cell: ({ id, summary, grant, person }) => (
        <>
          <Link className="row-link" to={to(`approvals/${id}`)}>
            {summary}
          </Link>
          <div className="muted small">
            {grant.label} for {person}
          </div>
        </>
      ),
    },
    { header: "State", kind: "fit", cell: ({ state }) => <ApprovalState state={state} /> },
    timeColumn("Asked", "requestedAt", { wideOnly: true }),
  ];
  return (
    <Page
      title="Approvals"
      about="Calls that an agent may make only when a lead says so, each once."
    >
      <Tabs
        label="Approvals"
        tabs={[
          { to: to("approvals"), label: "Waiting", current: !showsAll },
          { to: to("approvals?show=all"), label: "All", current: showsAll },
        ]}
      />
      <PagedTable
        label="Approvals"
        query={query}
        rowsOf={({ approvals }) => approvals}
        rowKey={({ id }) => id}
        columns={columns}
        empty={
          <Empty icon={ShieldCheck} title="No agent is asking">
            The tool policy in Settings says which tools have to ask a person.
          </Empty>
        }
      />
    </Page>
  );
}

export default function Approvals() {
  const [id] = usePlace().rest;
  return id ? <ApprovalPage id={id} /> : <Requests />;
}
