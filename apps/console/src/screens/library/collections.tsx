import { Layers, Play, X } from "lucide-react";
import { Link } from "wouter";
import { useApi, usePages } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Button, LinkButton } from "../../components/button.tsx";
import { DialogButton } from "../../components/dialog.tsx";
import { Empty } from "../../components/empty.tsx";
import { number, plural } from "../../components/format.ts";
import { Loaded } from "../../components/loaded.tsx";
import { Page } from "../../components/page.tsx";
import { PagedTable } from "../../components/paged-table.tsx";
import { Pager } from "../../components/pager.tsx";
import { RemoveButton } from "../../components/remove-button.tsx";
import { Table } from "../../components/table.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import { caseColumn } from "./case-column.tsx";
import { CollectionForm } from "./collection-forms.tsx";

export function CollectionList() {
  const { to } = usePlace();
  const query = usePages("list_collections", {});
  return (
    <PagedTable
      label="Collections"
      query={query}
      rowsOf={({ collections }) => collections}
      rowKey={({ key }) => key}
      empty={
        <Empty
          icon={Layers}
          title="No collections yet"
          action={<LinkButton to={to("cases")}>Select cases</LinkButton>}
        >
          Gather cases from any suites, such as your smoke tests, and start runs from them.
        </Empty>
      }
      columns={[
        {
          header: "Collection",
          cell: ({ key, name, description }) => (
            <>
              <Link className="row-link" to={to(`library/collections/${key}`)}>
                {name}
              </Link>
              <div className="muted small two-lines prewrap">{description}</div>
            </>
          ),
        },
        { header: "Cases", kind: "number", cell: ({ caseCount }) => number(caseCount) },
      ]}
    />
  );
}

function Actions({ of }: { of: Output<"get_collection"> }) {
  const api = useApi();
  const { to } = usePlace();
  const { lead } = useRoles();

  const remove = () => api.call("delete_collection", { key: of.key });

  return (
    <>
      {lead && (
        <RemoveButton verb="Delete" name={of.name} remove={remove} leaveFor="library/collections">
          Its cases, and the runs made from it, stay.
        </RemoveButton>
      )}
      <DialogButton dialog={(close) => <CollectionForm of={of} onClose={close} />}>
        Edit
      </DialogButton>
      {of.caseCount > 0 && (
        <LinkButton variant="primary" icon={Play} to={to(`runs/new?collections=${of.key}`)}>
          Run
        </LinkButton>
      )}
    </>
  );
}

export function CollectionPage({ reference }: { reference: string }) {
  const api = useApi();
  const { to } = usePlace();
  const { tester } = useRoles();
  const query = usePages("get_collection", { key: reference });
  const cases = query.data?.flatMap((page) => page.cases) ?? [];
  const removal = ({ key }: { key: string }) =>
    tester && (
      <Button
        variant="quiet"
        icon={X}
        label={`Take out ${key}`}
        onClick={() => api.write("update_collection", { key: reference, removeCases: [key] })}
      />
    );
  return (
    <Loaded query={{ data: query.data?.[0], error: query.error }}>
      {(collection) => (
        <Page
          title={collection.name}
          back={{ to: to("library/collections"), label: "Collections" }}
          about={`${collection.key} · ${plural(collection.caseCount, "case")}`}
          actions={tester && <Actions of={collection} />}
        >
          {collection.description && <p className="prewrap">{collection.description}</p>}
          <Table
            label="Cases"
            rows={cases}
            rowKey={({ key }) => key}
            empty={
              <Empty
                icon={Layers}
                title="No cases in it yet"
                action={<LinkButton to={to("cases")}>Select cases</LinkButton>}
              >
                Select some under Cases, and choose Collect.
              </Empty>
            }
            columns={[caseColumn, { header: "Take out", kind: "actions", cell: removal }]}
          />
          <Pager query={query} shown={cases.length} total={collection.caseCount} />
        </Page>
      )}
    </Loaded>
  );
}
