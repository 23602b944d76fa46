import { FileQuestion, Play } from "lucide-react";
import { Link } from "wouter";
import { useApi, usePages, useRead } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { LinkButton } from "../../components/button.tsx";
import { DialogButton } from "../../components/dialog.tsx";
import { Empty } from "../../components/empty.tsx";
import { Loaded } from "../../components/loaded.tsx";
import { OutsideLink } from "../../components/markdown.tsx";
import { Page } from "../../components/page.tsx";
import { Pager } from "../../components/pager.tsx";
import { RemoveButton } from "../../components/remove-button.tsx";
import { Table } from "../../components/table.tsx";
import { Time } from "../../components/time.tsx";
import { useRoles } from "../../shell/me.ts";
import { useFilters, usePlace } from "../../shell/place.ts";
import { caseColumn } from "../library/case-column.tsx";
import { itemPage, Marks, Status } from "../runs/status.tsx";
import { Coverage, ReleaseFilter, requirementsPage, type Requirement } from "./coverage.tsx";
import { RequirementForm } from "./requirement-form.tsx";

type Covering = Output<"get_requirement">["cases"][number];

function When({ of, result }: { of: Covering; result: Covering["lastPass"] }) {
  const { to } = usePlace();
  if (!result) return <span className="muted">Never</span>;
  return (
    <div className="small">
      <Link to={to(itemPage(result.run, { ...result, case: of.key }))}>{result.run}</Link>,{" "}
      <Time at={result.time} />
      {result.version < of.version && <div className="warn">Edited since</div>}
    </div>
  );
}

function CoveringCases({ cases }: { cases: Covering[] }) {
  const statuses = useRead("get_project", {}).data?.statuses;
  const outcomeOf = (status: string) =>
    statuses?.find(({ name }) => name === status)?.countsAs ?? "untested";
  return (
    <Table
      label="Covering cases"
      rows={cases}
      rowKey={({ key }) => key}
      empty={
        <Empty icon={FileQuestion} title="No case covers this">
          Add its key to a case&apos;s requirements, or ask an agent to draft cases for it.
        </Empty>
      }
      columns={[
        caseColumn,
        {
          header: "Last verdict",
          kind: "fit",
          cell({ lastResult }) {
            const status = lastResult?.status ?? "untested";
            return (
              <>
                <Status of={{ status, outcome: outcomeOf(status) }} /> <Marks of={lastResult} />
              </>
            );
          },
        },
        {
          header: "Last run",
          kind: "fit",
          wideOnly: true,
          cell: (row) => <When of={row} result={row.lastResult} />,
        },
        {
          header: "Last pass",
          kind: "fit",
          cell: (row) => <When of={row} result={row.lastPass} />,
        },
      ]}
    />
  );
}

function Actions({ of, cases }: { of: Requirement; cases: Covering[] }) {
  const api = useApi();
  const { to } = usePlace();
  const [{ release = "" }] = useFilters<"release">();
  const selection = new URLSearchParams({ cases: cases.map(({ key }) => key).join(), release });

  const forget = () => api.call("remove_requirement", { key: of.key });

  return (
    <>
      {of.title && (
        <RemoveButton
          verb="Forget"
          name={of.key}
          remove={forget}
          leaveFor={requirementsPage({ release })}
        >
          Its title and address go. It stays in the matrix while a case names it.
        </RemoveButton>
      )}
      <DialogButton dialog={(close) => <RequirementForm of={of} onClose={close} />}>
        Edit
      </DialogButton>
      {cases.length > 0 && cases.length === of.progress.total && (
        <LinkButton variant="primary" icon={Play} to={to(`runs/new?${selection}`)}>
          Run its cases
        </LinkButton>
      )}
    </>
  );
}

export function RequirementPage({ reference }: { reference: string }) {
  const { to } = usePlace();
  const { tester } = useRoles();
  const [{ release }] = useFilters<"release">();
  const query = usePages("get_requirement", { key: reference, release }, { keepPrevious: true });
  const cases = query.data?.flatMap((page) => page.cases) ?? [];
  return (
    <Loaded query={{ data: query.data?.[0], error: query.error }}>
      {(requirement) => (
        <Page
          title={requirement.title ?? requirement.key}
          back={{ to: to(requirementsPage({ release })), label: "Requirements" }}
          about={
            <div className="row">
              {requirement.title && (
                <span className="prewrap">
                  <OutsideLink href={requirement.url}>{requirement.key}</OutsideLink>
                </span>
              )}
              <Coverage of={requirement} />
            </div>
          }
          actions={
            <>
              <ReleaseFilter />
              {tester && <Actions of={requirement} cases={cases} />}
            </>
          }
        >
          <CoveringCases cases={cases} />
          <Pager query={query} shown={cases.length} total={requirement.progress.total} />
        </Page>
      )}
    </Loaded>
  );
}
