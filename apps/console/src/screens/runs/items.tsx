import { SearchX } from "lucide-react";
import { memo, useState } from "react";
import { Link, useLocation } from "wouter";
import { Badge } from "../../components/badge.tsx";
import { Empty } from "../../components/empty.tsx";
import { SearchField, Select } from "../../components/fields.tsx";
import { inWords } from "../../components/format.ts";
import { Pager } from "../../components/pager.tsx";
import { useShortcuts } from "../../components/shortcuts.ts";
import { Split } from "../../components/split.tsx";
import { useMe } from "../../shell/me.ts";
import { useFilters, usePlace } from "../../shell/place.ts";
import { RunItem } from "./item.tsx";
import { itemPage, Marks, outcomeTones, Status, type Row, type Run } from "./status.tsx";

const DRAWN_AT_ONCE = 200;
const outcomes = Object.keys(outcomeTones);

type Filters = Partial<Record<"query" | "show" | "order" | "view", string>>;

function arranged(rows: Row[], { query = "", show, order }: Filters, me: string): Row[] {
  const sought = query.trim().toLowerCase();
  const rank = (row: Row) => (order ? 0 : outcomes.indexOf(row.outcome));
  return rows
    .filter((row) => !show || (show === "mine" ? row.assignee === me : row.outcome === show))
    .filter((row) => `${row.case} ${row.title} ${row.suite}`.toLowerCase().includes(sought))
    .sort((one, other) => rank(one) - rank(other) || one.position - other.position);
}

const ItemRow = memo(function ItemRow({
  row,
  to,
  isCurrent,
}: {
  row: Row;
  to: string;
  isCurrent: boolean;
}) {
  return (
    <li className="split-row run-row">
      <Link to={to} aria-current={isCurrent ? "true" : undefined}>
        <span className="clipped">{row.title}</span>
        <span className="row">
          <span className="key">{row.case}</span>
          <Status of={row} />
          <Marks of={row.last} />
          {row.configuration && <Badge>{row.configuration}</Badge>}
        </span>
      </Link>
    </li>
  );
});

export function Items({ run, rows, wanted }: { run: Run; rows: Row[]; wanted?: string }) {
  const { to } = usePlace();
  const { email } = useMe();
  const [, navigate] = useLocation();
  const [{ configuration, ...filters }, setFilters] = useFilters<keyof Filters | "configuration">();
  const [drawn, setDrawn] = useState(DRAWN_AT_ONCE);
  const shown = arranged(rows, filters, email);

  // Results reorder the list as they land; the case under someone's hands must stay the same.
  const [opening] = useState(shown[0]?.position);
  const current = wanted
    ? rows.find(
        (row) => row.case === wanted && (!configuration || row.configuration === configuration),
      )
    : (rows.find(({ position }) => position === opening) ?? shown[0]);
  const at = current ? shown.indexOf(current) : -1;
  const visible = shown.slice(0, Math.max(drawn, at + 2));

  const linkTo = (row: Row) => to(itemPage(run.key, row, filters));
  const show = (row?: Row) => row && navigate(linkTo(row), { replace: true });
  useShortcuts({ j: () => show(shown[at + 1]), k: () => show(shown[at - 1]) });
  const showNextUntested = () =>
    show(
      [...shown.slice(at + 1), ...shown].find(
        (row) => row !== current && row.outcome === "untested",
      ),
    );

  const list = (
    <>
      <div className="split-head run-filters">
        <SearchField
          label="Find a case"
          value={filters.query ?? ""}
          onChange={(query) => setFilters({ query })}
        />
        <Select
          label="Show"
          hideLabel
          value={filters.show ?? ""}
          onChange={(next) => setFilters({ show: next })}
          options={[["", "All cases"], ["mine", "Assigned to me"], ...inWords(outcomes)]}
        />
        <Select
          label="Order"
          hideLabel
          value={filters.order ?? ""}
          onChange={(order) => setFilters({ order })}
          options={[
            ["", "Failures first"],
            ["suite", "Suite order"],
          ]}
        />
      </div>
      <ul aria-label="Cases in the run">
        {visible.map((row) => (
          <ItemRow key={row.position} row={row} to={linkTo(row)} isCurrent={row === current} />
        ))}
      </ul>
      {shown.length === 0 && <p className="pager muted">No case matches.</p>}
      <Pager
        query={{
          hasNextPage: visible.length < shown.length,
          fetchNextPage: async () => setDrawn(visible.length + DRAWN_AT_ONCE),
        }}
        shown={visible.length}
        total={shown.length}
      />
    </>
  );
  const back = { to: to(`runs/${run.key}?${new URLSearchParams(filters)}`), label: run.key };
  return (
    <Split list={list} current={String(current?.position)} back={wanted ? back : undefined}>
      {current ? (
        <RunItem run={run} row={current} onDone={showNextUntested} />
      ) : (
        <Empty icon={SearchX} title={wanted ? `${wanted} is not in this run` : "No case to show"} />
      )}
    </Split>
  );
}
