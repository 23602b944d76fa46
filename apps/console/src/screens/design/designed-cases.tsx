import { useState } from "react";
import { Link } from "wouter";
import { useApi, usePages } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Badge } from "../../components/badge.tsx";
import { DialogButton, FormDialog } from "../../components/dialog.tsx";
import { Checkbox, TextField } from "../../components/fields.tsx";
import { listOf, number, plural, words } from "../../components/format.ts";
import { toggled } from "../../components/lists.ts";
import { Loaded } from "../../components/loaded.tsx";
import { Notice } from "../../components/notice.tsx";
import { Section } from "../../components/page.tsx";
import { Pager } from "../../components/pager.tsx";
import { Table } from "../../components/table.tsx";
import { toast } from "../../components/toast.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import type { Facts } from "./facts.ts";

type Designed = Output<"design_tests">["cases"][number];

function Steps({ designed: { title, rationale, steps } }: { designed: Designed }) {
  return (
    <details>
      <summary>{title}</summary>
      <p className="muted">{rationale}</p>
      <ol className="designed-steps">
        {steps.map(({ action, data, expected }, index) => (
          <li key={index}>
            {action} {data && <code>{data}</code>}
            <div className="muted">Expect: {expected}</div>
          </li>
        ))}
      </ol>
    </details>
  );
}

function Coverage({ designed: { coveredBy, resembles } }: { designed: Designed }) {
  const { to } = usePlace();
  const key = coveredBy ?? resembles?.key;
  if (!key) return <span className="muted">New</span>;
  return (
    <Link to={to(`${key.startsWith("D-") ? "review" : "cases"}/${key}`)} title={resembles?.title}>
      {coveredBy ? "Covered by" : "Resembles"} {key}
    </Link>
  );
}

function DraftForm({ facts, ids, onClose }: { facts: Facts; ids: string[]; onClose(): void }) {
  const api = useApi();
  const [suite, setSuite] = useState(facts.feature);
  const [requirements, setRequirements] = useState("");
  async function file() {
    const each = { requirements: listOf(requirements) };
    const { drafts, skipped } = await api.write("draft_design", {
      ...facts,
      ids,
      suite,
      newSuite: true,
      each,
    });
    const left = skipped[0] ? `. ${number(skipped.length)} left out: ${skipped[0].why}` : "";
    toast(`Sent ${plural(drafts.length, "draft")} to review${left}`);
  }
  return (
    <FormDialog
      title={`Draft ${plural(ids.length, "case")}`}
      submit="Send to review"
      onSubmit={file}
      onClose={onClose}
    >
      <TextField
        label="Suite"
        hint="A path, such as Checkout > Payments. A new one is made on promotion."
        required
        value={suite}
        onChange={setSuite}
      />
      <TextField
        label="Requirements"
        hint="Their keys, with commas."
        value={requirements}
        onChange={setRequirements}
      />
    </FormDialog>
  );
}

export function DesignedCases({ facts }: { facts: Facts }) {
  const { tester } = useRoles();
  const query = usePages("design_tests", facts);
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const cases = query.data?.flatMap((page) => page.cases) ?? [];
  const ids = cases
    .filter(({ id, coveredBy }) => !coveredBy && !leftOut.includes(id))
    .map(({ id }) => id);
  const choose = (id: string, isChosen: boolean) => setLeftOut(toggled(leftOut, [id], !isChosen));
  const draft = tester && (
    <DialogButton
      variant="primary"
      disabled={ids.length === 0}
      dialog={(close) => <DraftForm facts={facts} ids={ids} onClose={close} />}
    >
      Draft {plural(ids.length, "case")}
    </DialogButton>
  );
  return (
    <Loaded query={query}>
      {([first]) =>
        first && (
          <Section
            title={`${plural(first.total, "case")} for ${facts.feature}`}
            about={`${number(first.covered)} already covered`}
            actions={draft}
          >
            {first.notes.map((note) => (
              <Notice key={note} tone="warn">
                {note}
              </Notice>
            ))}
            <Table
              label="Designed cases"
              rows={cases}
              rowKey={({ id }) => id}
              columns={[
                {
                  header: "Draft",
                  kind: "actions",
                  cell: ({ id, title, coveredBy }) => (
                    <Checkbox
                      label={`Draft ${title}`}
                      hideLabel
                      disabled={!!coveredBy}
                      value={ids.includes(id)}
                      onChange={(isChosen) => choose(id, isChosen)}
                    />
                  ),
                },
                { header: "Case", cell: (designed) => <Steps designed={designed} /> },
                {
                  header: "Category",
                  kind: "fit",
                  wideOnly: true,
                  cell: ({ category }) => (category === "ux" ? "Interface" : words(category)),
                },
                {
                  header: "Polarity",
                  kind: "fit",
                  wideOnly: true,
                  cell: ({ polarity }) => (
                    <Badge tone={polarity === "positive" ? "good" : "warn"}>
                      {words(polarity)}
                    </Badge>
                  ),
                },
                {
                  header: "In the suite",
                  kind: "fit",
                  cell: (designed) => <Coverage designed={designed} />,
                },
              ]}
            />
            <Pager query={query} shown={cases.length} total={first.total} />
          </Section>
        )
      }
    </Loaded>
  );
}
