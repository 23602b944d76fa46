import { Link } from "wouter";
import { useApi, usePages, useRead } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Author } from "../../components/author.tsx";
import { Badge } from "../../components/badge.tsx";
import { timeColumn } from "../../components/columns.tsx";
import { ConfirmButton } from "../../components/dialog.tsx";
import { words } from "../../components/format.ts";
import { Loaded } from "../../components/loaded.tsx";
import { Section } from "../../components/page.tsx";
import { PagedTable } from "../../components/paged-table.tsx";
import { toast } from "../../components/toast.tsx";
import { useRoles } from "../../shell/me.ts";
import { useFilters, usePlace } from "../../shell/place.ts";
import { Changes } from "./changes.tsx";
import { CaseContent } from "./content.tsx";

export function VersionChanges({ of, from, to }: { of: string; from: number; to: number }) {
  const query = useRead("diff_case", { key: of, from, to });
  return <Loaded query={query}>{({ changes }) => <Changes changes={changes} />}</Loaded>;
}

function FirstVersion({ of }: { of: string }) {
  const query = useRead("get_case", { key: of, version: 1 });
  return (
    <Loaded query={query}>
      {(first) => (
        <>
          <strong>{first.title}</strong>
          <CaseContent of={first} />
        </>
      )}
    </Loaded>
  );
}

export function History({ stored }: { stored: Output<"get_case"> }) {
  const { key } = stored;
  const api = useApi();
  const { to } = usePlace();
  const { tester } = useRoles();
  const [filters, setFilters] = useFilters<"version">();
  const query = usePages("get_case_history", { key });
  const shown = Number(filters.version) || stored.version;

  async function restore() {
    const saved = await api.write("restore_case", {
      key,
      version: shown,
      expectedVersion: stored.version,
    });
    toast(`Restored version ${shown} as version ${saved.version}`);
    setFilters({ version: "" });
  }

  return (
    <>
      <PagedTable
        label="Versions"
        query={query}
        rowsOf={({ versions }) => versions}
        rowKey={({ version }) => version}
        columns={[
          {
            header: "Version",
            kind: "fit",
            cell: ({ version }) => (
              <button
                className="row-link"
                aria-current={version === shown}
                onClick={() => setFilters({ version: String(version) })}
              >
                Version {version}
              </button>
            ),
          },
          { header: "Written by", cell: ({ author }) => <Author author={author} /> },
          {
            header: "How",
            wideOnly: true,
            cell: ({ source, fromDraft, reviewer }) =>
              fromDraft ? (
                <>
                  <Link to={to(`review/${fromDraft}`)}>{fromDraft}</Link>
                  {reviewer && `, promoted by ${reviewer}`}
                </>
              ) : (
                <Badge>{words(source)}</Badge>
              ),
          },
          { header: "Changed", wideOnly: true, cell: ({ changed }) => changed.join(", ") },
          timeColumn("When", "writtenAt"),
        ]}
      />
      <Section
        title={shown === 1 ? "The first version" : `What version ${shown} changed`}
        actions={
          tester &&
          !stored.archived &&
          shown !== stored.version && (
            <ConfirmButton verb="Restore" title={`Restore version ${shown}?`} onSubmit={restore}>
              <p>It becomes a new version, with these changes. The history keeps every other.</p>
              <VersionChanges of={key} from={stored.version} to={shown} />
            </ConfirmButton>
          )
        }
      >
        {shown === 1 ? (
          <FirstVersion of={key} />
        ) : (
          <VersionChanges of={key} from={shown - 1} to={shown} />
        )}
      </Section>
    </>
  );
}
