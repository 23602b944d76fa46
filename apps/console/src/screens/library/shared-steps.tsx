import { ListOrdered } from "lucide-react";
import { Link } from "wouter";
import { useApi, usePages } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Badge } from "../../components/badge.tsx";
import { DialogButton } from "../../components/dialog.tsx";
import { Empty } from "../../components/empty.tsx";
import { number } from "../../components/format.ts";
import { Loaded } from "../../components/loaded.tsx";
import { Page, Section } from "../../components/page.tsx";
import { PagedTable } from "../../components/paged-table.tsx";
import { Pager } from "../../components/pager.tsx";
import { RemoveButton } from "../../components/remove-button.tsx";
import { Table } from "../../components/table.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import { Steps } from "../cases/content.tsx";
import { caseColumn } from "./case-column.tsx";
import { SharedStepsForm } from "./shared-steps-form.tsx";

export function SharedStepsList() {
  const { to } = usePlace();
  const query = usePages("list_shared_steps", {});
  return (
    <PagedTable
      label="Shared steps"
      query={query}
      rowsOf={({ sharedSteps }) => sharedSteps}
      rowKey={({ key }) => key}
      empty={
        <Empty icon={ListOrdered} title="No shared steps yet">
          Write steps such as signing in once, then insert them from any case&apos;s page. A change
          here reaches every case.
        </Empty>
      }
      columns={[
        {
          header: "Title",
          cell: ({ key, title }) => (
            <Link className="row-link" to={to(`library/shared-steps/${key}`)}>
              {title}
            </Link>
          ),
        },
        { header: "Steps", kind: "number", cell: ({ steps }) => steps.length },
        { header: "Cases", kind: "number", cell: ({ caseCount }) => number(caseCount) },
      ]}
    />
  );
}

function Actions({ of }: { of: Output<"get_shared_steps"> }) {
  const api = useApi();

  const remove = () => api.call("delete_shared_steps", { key: of.key });

  return (
    <>
      <RemoveButton verb="Delete" name={of.title} remove={remove} leaveFor="library/shared-steps">
        Cases keep their copies as steps of their own.
      </RemoveButton>
      <DialogButton dialog={(close) => <SharedStepsForm of={of} onClose={close} />}>
        Edit
      </DialogButton>
    </>
  );
}

export function SharedStepsPage({ reference }: { reference: string }) {
  const { to } = usePlace();
  const { lead } = useRoles();
  const query = usePages("get_shared_steps", { key: reference });
  return (
    <Loaded query={{ data: query.data?.[0], error: query.error }}>
      {(shared) => (
        <Page
          title={shared.title}
          back={{ to: to("library/shared-steps"), label: "Shared steps" }}
          about={`${shared.key} · version ${shared.version}`}
          actions={lead && <Actions of={shared} />}
        >
          <Steps steps={shared.steps} />
          <Section title="Cases that use them">
            <Table
              label="Cases that use them"
              rows={query.data?.flatMap(({ cases }) => cases) ?? []}
              rowKey={({ key }) => key}
              empty={
                <p className="card muted">None yet. Open a case, and choose Insert shared steps.</p>
              }
              columns={[
                caseColumn,
                {
                  header: "From step",
                  kind: "number",
                  cell: ({ at }) => at.join(", ") || <Badge tone="warn">Edited by hand</Badge>,
                },
              ]}
            />
            <Pager query={query} />
          </Section>
        </Page>
      )}
    </Loaded>
  );
}
