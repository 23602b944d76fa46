import { Play } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { Output } from "../../api/types.ts";
import { LinkButton } from "../../components/button.tsx";
import { DialogButton } from "../../components/dialog.tsx";
import { Checkbox } from "../../components/fields.tsx";
import { plural } from "../../components/format.ts";
import { toggled } from "../../components/lists.ts";
import { Table, type Column } from "../../components/table.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import { AddToCollection } from "../library/collection-forms.tsx";
import { ArchiveButton, BulkDialog } from "./arrange.tsx";
import { suiteTrail } from "./suite-tree.tsx";

type Row = Output<"browse_cases">["cases"][number];

function BulkActions({ keys }: { keys: string[] }) {
  const { to } = usePlace();
  const { lead } = useRoles();
  return (
    <div className="row">
      <LinkButton icon={Play} to={to(`runs/new?cases=${keys.join()}`)}>
        Run {plural(keys.length, "case")}
      </LinkButton>
      <DialogButton dialog={(close) => <AddToCollection cases={keys} onClose={close} />}>
        Collect
      </DialogButton>
      {lead && (
        <>
          <DialogButton dialog={(close) => <BulkDialog keys={keys} onClose={close} />}>
            Change
          </DialogButton>
          <ArchiveButton keys={keys} />
        </>
      )}
    </div>
  );
}

export function CaseTable({ rows, total }: { rows: Row[]; total: number }) {
  const { to } = usePlace();
  const { tester } = useRoles();
  const [ticked, setTicked] = useState<string[]>([]);
  const all = rows.map(({ key }) => key);
  const selected = all.filter((key) => ticked.includes(key));
  const canSelect = tester && !rows[0]?.archived;

  const columns: Column<Row>[] = [
    {
      header: "Key",
      kind: "fit",
      cell: ({ key }) => (
        <span className="case-key">
          {canSelect && (
            <Checkbox
              label={`Select ${key}`}
              hideLabel
              value={selected.includes(key)}
              onChange={(isIn) => setTicked(toggled(selected, [key], isIn))}
            />
          )}
          <span className="key">{key}</span>
        </span>
      ),
    },
    {
      header: "Title",
      cell: ({ key, title, suite, tags = [] }) => (
        <>
          <Link className="row-link two-lines" to={to(`cases/${key}`)}>
            {title}
          </Link>
          <div className="muted small">
            {[suiteTrail(suite), ...tags.map((tag) => `#${tag}`)].join(" · ")}
          </div>
        </>
      ),
    },
    { header: "Priority", kind: "fit", wideOnly: true, cell: ({ priority }) => priority },
    { header: "Steps", kind: "number", wideOnly: true, cell: ({ stepCount }) => stepCount },
  ];

  return (
    <div className="stack tight">
      <div className="row spread case-count">
        {canSelect ? (
          <Checkbox
            label={selected.length > 0 ? `${selected.length} selected` : plural(total, "case")}
            title="Select all that are shown"
            value={selected.length === all.length}
            onChange={(isIn) => setTicked(isIn ? all : [])}
          />
        ) : (
          plural(total, "case")
        )}
        {selected.length > 0 && <BulkActions keys={selected} />}
      </div>
      <Table label="Cases" rows={rows} rowKey={({ key }) => key} columns={columns} />
    </div>
  );
}
