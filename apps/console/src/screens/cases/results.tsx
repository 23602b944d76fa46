import { ListChecks } from "lucide-react";
import { Link } from "wouter";
import { usePages } from "../../api/hooks.ts";
import { Author } from "../../components/author.tsx";
import { Badge } from "../../components/badge.tsx";
import { timeColumn } from "../../components/columns.tsx";
import { Empty } from "../../components/empty.tsx";
import { PagedTable } from "../../components/paged-table.tsx";
import { usePlace } from "../../shell/place.ts";
import { itemPage, Marks, Status } from "../runs/status.tsx";

export function Results({ of }: { of: string }) {
  const { to } = usePlace();
  const query = usePages("list_results", { case: of });
  return (
    <PagedTable
      label="Results"
      query={query}
      rowsOf={({ results }) => results.filter(({ retracts }) => !retracts)}
      rowKey={({ key }) => key}
      empty={
        <Empty icon={ListChecks} title="No results yet">
          Put this case in a run, and its results gather here.
        </Empty>
      }
      columns={[
        {
          header: "Run",
          cell: (result) => (
            <Link className="row-link" to={to(itemPage(result.run, { ...result, case: of }))}>
              <span className="key">{result.run}</span> {result.runTitle}
            </Link>
          ),
        },
        {
          header: "Status",
          cell: (result) => (
            <span className="row">
              <Status of={result} />
              <Marks of={result} />
              {!result.stands && <Badge>{result.retracted ? "Retracted" : "Replaced"}</Badge>}
            </span>
          ),
        },
        {
          header: "Reported by",
          wideOnly: true,
          cell: ({ author }) => <Author author={author} />,
        },
        { header: "Version", kind: "number", wideOnly: true, cell: ({ version }) => version },
        timeColumn("When", "time"),
      ]}
    />
  );
}
