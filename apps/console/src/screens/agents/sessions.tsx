import { Bot } from "lucide-react";
import { Link } from "wouter";
import { usePages } from "../../api/hooks.ts";
import { LinkButton } from "../../components/button.tsx";
import { timeColumn } from "../../components/columns.tsx";
import { Empty } from "../../components/empty.tsx";
import { words } from "../../components/format.ts";
import { Page } from "../../components/page.tsx";
import { PagedTable } from "../../components/paged-table.tsx";
import type { Column } from "../../components/table.tsx";
import { Tabs } from "../../components/tabs.tsx";
import { useFilters, usePlace } from "../../shell/place.ts";
import { PauseButton, Pauses } from "./pause.tsx";
import { Budget, budgets, SessionState, type Session } from "./standing.tsx";

const states = [undefined, "active", "stopped", "ended"] as const;
const EVERY_MS = 15_000;

export function Sessions() {
  const { to } = usePlace();
  const [filters] = useFilters<"state">();
  const state = states.find((one) => one === filters.state);
  const query = usePages("list_sessions", { state }, { everyMs: EVERY_MS });

  const columns: Column<Session>[] = [
    {
      header: "Agent",
      cell: ({ id, grant, person, client }) => (
        <>
          <Link className="row-link" to={to(`agents/${id}`)}>
            {grant.label}
          </Link>
          <div className="muted small">{client ? `${client} for ${person}` : person}</div>
        </>
      ),
    },
    { header: "State", kind: "fit", cell: (session) => <SessionState session={session} /> },
    ...budgets.map((name): Column<Session> => ({
      header: words(name),
      kind: "fit",
      wideOnly: true,
      cell: (session) => <Budget session={session} name={name} />,
    })),
    timeColumn("Last call", "lastSeenAt"),
  ];

  const empty = state ? (
    <Empty icon={Bot} title={`No ${state} sessions`} />
  ) : (
    <Empty
      icon={Bot}
      title="No agent has called yet"
      action={<LinkButton to={to("connect")}>Connect an agent</LinkButton>}
    >
      An agent's first call opens a session, with budgets that it cannot raise.
    </Empty>
  );

  return (
    <Page
      title="Sessions"
      about="What each agent has done, for whom, and how much it has left."
      actions={<PauseButton />}
    >
      <Pauses />
      <Tabs
        label="Sessions"
        tabs={states.map((one) => ({
          to: to(one ? `agents?state=${one}` : "agents"),
          label: words(one ?? "all"),
          current: one === state,
        }))}
      />
      <PagedTable
        label="Sessions"
        query={query}
        rowsOf={({ sessions }) => sessions}
        rowKey={({ id }) => id}
        {...{ columns, empty }}
      />
    </Page>
  );
}
