import { Undo2 } from "lucide-react";
import { useState } from "react";
import { useApi } from "../../api/hooks.ts";
import type { Input, Output } from "../../api/types.ts";
import { Button } from "../../components/button.tsx";
import { timeColumn } from "../../components/columns.tsx";
import { FormDialog } from "../../components/dialog.tsx";
import { Select } from "../../components/fields.tsx";
import { plural, words } from "../../components/format.ts";
import { Section } from "../../components/page.tsx";
import { Table, type Column } from "../../components/table.tsx";
import { toast, toastError } from "../../components/toast.tsx";

type Outcome = Output<"undo_session">;
type Entry = Outcome["undone"][number];

const spans = [
  ["", "The whole session"],
  ["5", "Its last 5 minutes"],
  ["30", "Its last 30 minutes"],
  ["120", "Its last 2 hours"],
] as const;

const what: Column<Entry>[] = [
  { header: "What", kind: "fit", cell: ({ key }) => <span className="key">{key}</span> },
  { header: "Change", cell: ({ kind }) => words(kind) },
];

function Preview({ undone, kept }: Outcome) {
  return (
    <>
      {kept.length > 0 && (
        <Section title="Will be kept">
          <Table<Outcome["kept"][number]>
            label="Kept"
            rows={kept}
            rowKey={(_entry, index) => index}
            columns={[...what, { header: "Why", cell: ({ why }) => why }]}
          />
        </Section>
      )}
      <Section title="Will be undone" about="The history stays, and the undo is audited.">
        <Table
          label="Undone"
          rows={undone}
          rowKey={(_entry, index) => index}
          empty={<p className="muted">Nothing is left to undo.</p>}
          columns={[...what, timeColumn("When", "time")]}
        />
      </Section>
    </>
  );
}

export function UndoButton({ id, lastSeenAt }: { id: string; lastSeenAt: string }) {
  const api = useApi();
  const [shown, setShown] = useState<{
    minutes: string;
    input: Input<"undo_session">;
    outcome: Outcome;
  }>();

  async function preview(minutes: string) {
    const from = new Date(Date.parse(lastSeenAt) - Number(minutes) * 60_000);
    const input = { id, since: minutes ? from.toISOString() : undefined };
    setShown({
      minutes,
      input,
      outcome: await api.call("undo_session", { ...input, dryRun: true }),
    });
  }

  async function undo(input: Input<"undo_session">, previewed: Entry[]) {
    // An agent that is still at work may have done more than was shown.
    const newest = previewed.reduce((latest, { time }) => Math.max(latest, Date.parse(time)), 0);
    const until = new Date(newest + 1).toISOString();
    const { undone } = await api.write("undo_session", { ...input, until });
    toast(`Undid ${plural(undone.length, "change")}`);
  }

  return (
    <>
      <Button icon={Undo2} onClick={() => preview("")}>
        Undo…
      </Button>
      {shown && (
        <FormDialog
          title="Undo this session"
          wide
          danger
          submit={`Undo ${plural(shown.outcome.undone.length, "change")}`}
          disabled={shown.outcome.undone.length === 0}
          onSubmit={() => undo(shown.input, shown.outcome.undone)}
          onClose={() => setShown(undefined)}
        >
          <Select
            label="How much"
            value={shown.minutes}
            options={spans}
            onChange={(minutes) => void preview(minutes).catch(toastError)}
          />
          <Preview {...shown.outcome} />
        </FormDialog>
      )}
    </>
  );
}
