import { Wrench } from "lucide-react";
import { usePages } from "../../api/hooks.ts";
import { keyAndTitle, timeColumn } from "../../components/columns.tsx";
import { Empty } from "../../components/empty.tsx";
import { Keys } from "../../components/keys.tsx";
import { Page } from "../../components/page.tsx";
import { PagedTable } from "../../components/paged-table.tsx";
import { usePlace } from "../../shell/place.ts";
import { FixPage } from "./fix.tsx";
import { FixBadge } from "./states.tsx";

function FixList() {
  const { to } = usePlace();
  const query = usePages("list_fixes", {});
  return (
    <Page
      title="Fixes"
      about="Code changes that agents propose. Proctor applies none that a lead has not approved."
    >
      <PagedTable
        label="Fixes"
        query={query}
        rowsOf={({ fixes }) => fixes}
        rowKey={({ key }) => key}
        empty={
          <Empty icon={Wrench} title="No fix has been proposed">
            Ask an agent to diagnose a failed run and call propose_fix.
          </Empty>
        }
        columns={[
          ...keyAndTitle((key) => to(`fixes/${key}`)),
          { header: "State", kind: "fit", cell: ({ state }) => <FixBadge of={state} /> },
          {
            header: "Retest",
            kind: "fit",
            cell: ({ verification }) => verification && <FixBadge of={verification.outcome} />,
          },
          {
            header: "Defect",
            kind: "fit",
            wideOnly: true,
            cell: ({ defect }) => defect && <Keys page="defects" keys={[defect]} />,
          },
          timeColumn("Proposed", "createdAt", { wideOnly: true }),
        ]}
      />
    </Page>
  );
}

export default function Fixes() {
  const [key] = usePlace().rest;
  return key ? <FixPage fixKey={key} /> : <FixList />;
}
