import { Bug, Plus } from "lucide-react";
import { usePages } from "../../api/hooks.ts";
import { keyAndTitle, timeColumn } from "../../components/columns.tsx";
import { DialogButton } from "../../components/dialog.tsx";
import { Empty } from "../../components/empty.tsx";
import { Select } from "../../components/fields.tsx";
import { number } from "../../components/format.ts";
import { Page } from "../../components/page.tsx";
import { PagedTable } from "../../components/paged-table.tsx";
import { useRoles } from "../../shell/me.ts";
import { useFilters, usePlace } from "../../shell/place.ts";
import { SeverityBadge, severityOptions } from "../diagnosis/cause.tsx";
import { DefectForm } from "./defect-form.tsx";
import { DefectPage } from "./defect.tsx";
import { DefectState, stateOptions } from "./states.tsx";

function DefectList() {
  const { to } = usePlace();
  const { tester } = useRoles();
  const [filters, setFilters] = useFilters<"state" | "severity">();
  const state = stateOptions.find(([name]) => name === filters.state)?.[0];
  const severity = severityOptions.find(([name]) => name === filters.severity)?.[0];
  const query = usePages("list_defects", { state, severity }, { keepPrevious: true });
  const add = tester && (
    <DialogButton variant="primary" icon={Plus} dialog={(close) => <DefectForm onClose={close} />}>
      New defect
    </DialogButton>
  );
  return (
    <Page title="Defects" actions={add}>
      <div className="row">
        <Select
          label="State"
          hideLabel
          options={[["", "Any state"], ...stateOptions]}
          value={state ?? ""}
          onChange={(chosen) => setFilters({ state: chosen })}
        />
        <Select
          label="Severity"
          hideLabel
          options={[["", "Any severity"], ...severityOptions]}
          value={severity ?? ""}
          onChange={(chosen) => setFilters({ severity: chosen })}
        />
      </div>
      <PagedTable
        label="Defects"
        query={query}
        rowsOf={({ defects }) => defects}
        rowKey={({ key }) => key}
        empty={
          <Empty icon={Bug} title="No defects here">
            Triage a cause of failure on a run, and its defect appears here.
          </Empty>
        }
        columns={[
          ...keyAndTitle((key) => to(`defects/${key}`)),
          {
            header: "Severity",
            kind: "fit",
            cell: (defect) => <SeverityBadge severity={defect.severity} />,
          },
          {
            header: "State",
            kind: "fit",
            cell: (defect) => <DefectState state={defect.state} />,
          },
          {
            header: "Failures",
            kind: "number",
            wideOnly: true,
            cell: ({ failureCount }) => number(failureCount),
          },
          timeColumn("Opened", "createdAt", { wideOnly: true }),
        ]}
      />
    </Page>
  );
}

export default function Defects() {
  const [key] = usePlace().rest;
  return key ? <DefectPage defectKey={key} /> : <DefectList />;
}
