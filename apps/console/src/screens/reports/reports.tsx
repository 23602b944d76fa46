import { FileText } from "lucide-react";
import { usePages } from "../../api/hooks.ts";
import { keyAndTitle, timeColumn } from "../../components/columns.tsx";
import { Empty } from "../../components/empty.tsx";
import { number } from "../../components/format.ts";
import { Page } from "../../components/page.tsx";
import { PagedTable } from "../../components/paged-table.tsx";
import { usePlace } from "../../shell/place.ts";
import { ReportButton } from "./new-report.tsx";
import { ReportPage, SignOffBadge } from "./report.tsx";
import { DecisionBadge } from "./verdict.tsx";

function ReportList() {
  const { to } = usePlace();
  const query = usePages("list_reports", {});
  return (
    <Page
      title="Reports"
      about="Test summaries of a run or a release, as it stood, for sign-off."
      actions={<ReportButton />}
    >
      <PagedTable
        label="Reports"
        query={query}
        rowsOf={({ reports }) => reports}
        rowKey={({ key }) => key}
        empty={
          <Empty icon={FileText} title="No reports yet">
            A report gives a verdict with its reasons, as HTML, PDF and JSON.
          </Empty>
        }
        columns={[
          ...keyAndTitle((key) => to(`reports/${key}`)),
          {
            header: "Verdict",
            kind: "fit",
            cell: ({ verdict }) => <DecisionBadge {...verdict} />,
          },
          {
            header: "Passed",
            kind: "number",
            wideOnly: true,
            cell: ({ totals }) => `${number(totals.passed)} of ${number(totals.total)}`,
          },
          {
            header: "Last sign-off",
            kind: "fit",
            wideOnly: true,
            cell: ({ signOffs }) => <SignOffBadge of={signOffs.at(-1)} />,
          },
          timeColumn("Made", "createdAt", { wideOnly: true }),
        ]}
      />
    </Page>
  );
}

export default function Reports() {
  const [key] = usePlace().rest;
  return key ? <ReportPage reportKey={key} /> : <ReportList />;
}
