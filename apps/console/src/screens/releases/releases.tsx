import { Plus, Rocket } from "lucide-react";
import { Link } from "wouter";
import { usePages } from "../../api/hooks.ts";
import { DialogButton } from "../../components/dialog.tsx";
import { Empty } from "../../components/empty.tsx";
import { Page } from "../../components/page.tsx";
import { PagedTable } from "../../components/paged-table.tsx";
import { Time } from "../../components/time.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import { Passed } from "../runs/passed.tsx";
import { ReleaseForm } from "./release-form.tsx";
import { ReleasePage } from "./release.tsx";
import { Day, ReleaseState } from "./standing.tsx";

function ReleaseList() {
  const { to } = usePlace();
  const { lead } = useRoles();
  const query = usePages("list_releases", { readiness: true });
  return (
    <Page
      title="Releases"
      about="A release gathers runs, and says what still stands between them and shipping."
      actions={
        lead && (
          <DialogButton
            variant="primary"
            icon={Plus}
            dialog={(close) => <ReleaseForm onClose={close} />}
          >
            New release
          </DialogButton>
        )
      }
    >
      <PagedTable
        label="Releases"
        query={query}
        rowsOf={({ releases }) => releases}
        rowKey={({ key }) => key}
        empty={
          <Empty icon={Rocket} title="No releases yet">
            {lead ? "Create one" : "Ask a lead to create one"}, then name it in runs and in uploads
            from CI.
          </Empty>
        }
        columns={[
          {
            header: "Release",
            cell: ({ key, name, dueOn, releasedAt }) => (
              <>
                <Link className="row-link" to={to(`releases/${key}`)}>
                  {name}
                </Link>
                <div className="muted small">
                  {key}
                  {releasedAt && (
                    <>
                      {" · released "}
                      <Time at={releasedAt} />
                    </>
                  )}
                  {!releasedAt && dueOn && (
                    <>
                      {" · due "}
                      <Day on={dueOn} />
                    </>
                  )}
                </div>
              </>
            ),
          },
          {
            header: "Cases",
            kind: "fit",
            cell: ({ progress }) => progress && <Passed of={progress} />,
          },
          { header: "State", kind: "fit", cell: (release) => <ReleaseState of={release} /> },
        ]}
      />
    </Page>
  );
}

export default function Releases() {
  const [key] = usePlace().rest;
  return key ? <ReleasePage key={key} reference={key} /> : <ReleaseList />;
}
