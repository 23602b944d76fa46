import { Wrench } from "lucide-react";
import { useState } from "react";
import { useApi } from "../../api/hooks.ts";
import { Badge, type Tone } from "../../components/badge.tsx";
import { Button } from "../../components/button.tsx";
import { DialogButton } from "../../components/dialog.tsx";
import { Empty } from "../../components/empty.tsx";
import { Checkbox } from "../../components/fields.tsx";
import { plural } from "../../components/format.ts";
import { revealed } from "../../components/hidden-characters.ts";
import { toggled } from "../../components/lists.ts";
import { Section } from "../../components/page.tsx";
import { Table, type Column } from "../../components/table.tsx";
import { toast } from "../../components/toast.tsx";
import { useRoles } from "../../shell/me.ts";
import { ReviewTool } from "./review-tool.tsx";
import { sendingWords, termsOf, type Tool, type Upstream } from "./terms.ts";

/** In the order in which they need a lead's attention. */
const TONES: Record<Tool["state"], Tone> = {
  changed: "bad",
  pending: "warn",
  approved: "good",
  gone: "neutral",
};
const urgency = ({ state }: Tool) => Object.keys(TONES).indexOf(state);

const facts: Column<Tool>[] = [
  {
    header: "Tool",
    cell: ({ name, definition }) => (
      <>
        <span className="key">{name}</span>
        <div className="muted small tool-description">{revealed(definition.description ?? "")}</div>
      </>
    ),
  },
  { header: "State", kind: "fit", cell: ({ state }) => <Badge tone={TONES[state]}>{state}</Badge> },
  {
    header: "Tier",
    kind: "fit",
    cell: (tool) => (
      <>
        {termsOf(tool).tier}
        {!tool.terms && <div className="muted small">says the {tool.suggested.by}</div>}
      </>
    ),
  },
  {
    header: "Sends data out",
    wideOnly: true,
    cell: (tool) => sendingWords(termsOf(tool).sendsOut),
  },
];

export function Tools({ upstream: { name: upstream, tools, connected } }: { upstream: Upstream }) {
  const api = useApi();
  const { lead } = useRoles();
  // By fingerprint, so that a tool that changes meanwhile drops out of the choice.
  const [chosenPrints, setChosen] = useState<string[]>([]);
  const pending = tools.filter(({ state }) => state === "pending");
  const chosen = pending.filter(({ fingerprint }) => chosenPrints.includes(fingerprint));
  const everyday = pending.filter(
    ({ suggested }) => suggested.by === "preset" && suggested.terms.tier !== "critical",
  );

  async function approveChosen() {
    const approvals = chosen.map((tool) => ({
      name: tool.name,
      fingerprint: tool.fingerprint,
      ...termsOf(tool),
    }));
    await api.write("approve_upstream_tools", { upstream, tools: approvals });
    toast(`Approved ${plural(approvals.length, "tool")}`);
    setChosen([]);
  }

  const choice: Column<Tool> = {
    header: "Choose",
    kind: "actions",
    cell: ({ name, state, fingerprint }) =>
      state === "pending" && (
        <Checkbox
          hideLabel
          label={`Choose ${name}`}
          value={chosenPrints.includes(fingerprint)}
          onChange={(isOn) => setChosen(toggled(chosenPrints, [fingerprint], isOn))}
        />
      ),
  };
  const actions: Column<Tool> = {
    header: "Actions",
    kind: "actions",
    cell: (tool) => (
      <>
        {tool.state === "approved" && (
          <Button
            variant="quiet"
            onClick={() => api.write("withdraw_upstream_tools", { upstream, tools: [tool.name] })}
          >
            Withdraw
          </Button>
        )}
        {tool.state !== "gone" && (
          <DialogButton dialog={(close) => <ReviewTool {...{ upstream, tool }} onClose={close} />}>
            Review
          </DialogButton>
        )}
      </>
    ),
  };

  return (
    <Section
      title="Tools"
      about="Agents see only approved tools, as they were defined at approval."
      actions={
        lead &&
        pending.length > 0 && (
          <>
            {everyday.length > 0 && (
              <Button onClick={() => setChosen(everyday.map(({ fingerprint }) => fingerprint))}>
                Choose all but critical ones
              </Button>
            )}
            <Button variant="primary" disabled={chosen.length === 0} onClick={approveChosen}>
              Approve {chosen.length} chosen
            </Button>
          </>
        )
      }
    >
      <Table
        label="Tools"
        rows={tools.toSorted((a, b) => urgency(a) - urgency(b))}
        rowKey={({ name }) => name}
        columns={lead ? [choice, ...facts, actions] : facts}
        empty={
          <Empty icon={Wrench} title="No tools">
            {connected === false
              ? "They are listed once someone has connected an account."
              : "The server lists none."}
          </Empty>
        }
      />
    </Section>
  );
}
