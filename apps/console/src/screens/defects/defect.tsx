import { Pencil } from "lucide-react";
import { usePages, useRead } from "../../api/hooks.ts";
import { Author } from "../../components/author.tsx";
import { DialogButton } from "../../components/dialog.tsx";
import { plural } from "../../components/format.ts";
import { Keys } from "../../components/keys.tsx";
import { Loaded } from "../../components/loaded.tsx";
import { Markdown } from "../../components/markdown.tsx";
import { Facts, Page, Section } from "../../components/page.tsx";
import { Pager } from "../../components/pager.tsx";
import { Table } from "../../components/table.tsx";
import { Time } from "../../components/time.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import { Cause, causeName, SeverityBadge } from "../diagnosis/cause.tsx";
import { Attachments } from "../runs/attachments.tsx";
import { Tickets } from "../runs/tickets.tsx";
import { DefectForm } from "./defect-form.tsx";
import { DefectState, type Defect } from "./states.tsx";

function EditButton({ defect }: { defect: Defect }) {
  return (
    <DialogButton icon={Pencil} dialog={(close) => <DefectForm defect={defect} onClose={close} />}>
      Edit
    </DialogButton>
  );
}

function About({ defect }: { defect: Defect }) {
  const { foundIn, recurrenceOf, updatedAt } = defect;
  const fixes = useRead("list_fixes", { defect: defect.key }).data?.fixes ?? [];
  return (
    <Facts
      facts={{
        Severity: <SeverityBadge severity={defect.severity} />,
        State: (
          <>
            <DefectState state={defect.state} /> {defect.resolution}
          </>
        ),
        "Found in": foundIn && <Keys page="runs" keys={[foundIn]} />,
        "Recurrence of": recurrenceOf && <Keys page="defects" keys={[recurrenceOf]} />,
        Fixes: fixes.length > 0 && <Keys page="fixes" keys={fixes.map(({ key }) => key)} />,
        Opened: (
          <>
            <Author author={defect.author} />, <Time at={defect.createdAt} />
          </>
        ),
        Changed: updatedAt && (
          <>
            {defect.updatedBy}, <Time at={updatedAt} />
          </>
        ),
      }}
    />
  );
}

export function DefectPage({ defectKey }: { defectKey: string }) {
  const { to } = usePlace();
  const { tester } = useRoles();
  const query = usePages("get_defect", { key: defectKey });
  const [defect] = query.data ?? [];
  return (
    <Page
      title={defect ? `${defect.key} ${defect.title}` : defectKey}
      back={{ to: to("defects"), label: "Defects" }}
      actions={defect && tester && <EditButton defect={defect} />}
    >
      <Loaded query={query}>
        {(pages) =>
          defect && (
            <>
              <About defect={defect} />
              <div className="row">
                <Tickets of={defect.key} />
                <Attachments of={defect.key} />
              </div>
              {defect.description && <Markdown>{defect.description}</Markdown>}
              {defect.diagnosis && (
                <Section title="Diagnosis" about={causeName(defect.diagnosis)}>
                  <Cause diagnosis={defect.diagnosis} />
                </Section>
              )}
              {defect.failureCount > 0 && (
                <Section title={plural(defect.failureCount, "failure")}>
                  <Table
                    label="Failures"
                    rows={pages.flatMap(({ failures }) => failures)}
                    rowKey={(_, index) => index}
                    columns={[
                      {
                        header: "Run",
                        kind: "fit",
                        cell: ({ run }) => <Keys page="runs" keys={[run]} />,
                      },
                      {
                        header: "Case",
                        kind: "fit",
                        cell: ({ run, cases }) => <Keys page={`runs/${run}`} keys={cases} />,
                      },
                      { header: "Test", cell: ({ title }) => title },
                    ]}
                  />
                  <Pager query={query} />
                </Section>
              )}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
