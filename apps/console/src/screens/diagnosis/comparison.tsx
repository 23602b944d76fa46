import { GitCompare } from "lucide-react";
import { usePages, useRead } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Badge } from "../../components/badge.tsx";
import { Empty } from "../../components/empty.tsx";
import { Select } from "../../components/fields.tsx";
import { number } from "../../components/format.ts";
import { Keys } from "../../components/keys.tsx";
import { Loaded } from "../../components/loaded.tsx";
import { Stats } from "../../components/page.tsx";
import { Pager } from "../../components/pager.tsx";
import { Table } from "../../components/table.tsx";
import { useFilters } from "../../shell/place.ts";

const changes = {
  newlyFailing: { name: "Newly failing", tone: "bad" },
  stillFailing: { name: "Still failing", tone: "warn" },
  flaky: { name: "Flaky", tone: "info" },
  notRetested: { name: "Not retested", tone: "neutral" },
  fixed: { name: "Fixed", tone: "good" },
} as const;

export function ChangeCounts({ counts }: Pick<Output<"compare_runs">, "counts">) {
  const kinds = Object.keys(changes) as (keyof typeof changes)[];
  return (
    <Stats
      stats={Object.fromEntries(kinds.map((kind) => [changes[kind].name, number(counts[kind])]))}
    />
  );
}

function Changes({ baseline, run }: { baseline: string; run: string }) {
  const query = usePages("compare_runs", { baseline, run });
  return (
    <Loaded query={query}>
      {(pages) => (
        <>
          {pages[0] && <ChangeCounts counts={pages[0].counts} />}
          <Table
            label="Changes"
            rows={pages.flatMap((page) => page.changes)}
            rowKey={(_, index) => index}
            empty={<p className="muted">Nothing failed in either run.</p>}
            columns={[
              {
                header: "Change",
                kind: "fit",
                cell: ({ change }) => (
                  <Badge tone={changes[change].tone}>{changes[change].name}</Badge>
                ),
              },
              {
                header: "Case",
                kind: "fit",
                cell: (row) => row.case && <Keys page="cases" keys={[row.case]} />,
              },
              {
                header: "Test",
                cell: ({ title, configuration }) =>
                  [title, configuration].filter(Boolean).join(", "),
              },
              {
                header: "Note",
                kind: "fit",
                cell: ({ changedCause }) => changedCause && "For another reason",
              },
            ]}
          />
          <Pager query={query} />
        </>
      )}
    </Loaded>
  );
}

/** A run against another: by default, the one before it. */
export function Comparison({ run }: { run: string }) {
  const [filters, setFilters] = useFilters<"baseline">();
  const query = useRead("list_runs", {});
  return (
    <Loaded query={query}>
      {({ runs }) => {
        const others = runs.filter(({ key }) => key !== run);
        const previous = others.find(
          ({ key }) => key.localeCompare(run, "en", { numeric: true }) < 0,
        );
        const baseline = filters.baseline ?? (previous ?? others[0])?.key;
        if (!baseline)
          return <Empty icon={GitCompare} title="There is no other run to compare with" />;
        const options = new Map([[baseline, baseline]]);
        for (const { key, title } of others) options.set(key, `${key} ${title}`);
        return (
          <div className="stack">
            <div className="row">
              <Select
                label="Baseline"
                value={baseline}
                options={[...options]}
                onChange={(chosen) => setFilters({ baseline: chosen })}
              />
            </div>
            <Changes baseline={baseline} run={run} />
          </div>
        );
      }}
    </Loaded>
  );
}
