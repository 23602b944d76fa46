import { KeyRound } from "lucide-react";
import { useApi, usePages } from "../../api/hooks.ts";
import { Badge } from "../../components/badge.tsx";
import { timeColumn } from "../../components/columns.tsx";
import { ConfirmButton } from "../../components/dialog.tsx";
import { Empty } from "../../components/empty.tsx";
import { Select } from "../../components/fields.tsx";
import { inWords } from "../../components/format.ts";
import { Section } from "../../components/page.tsx";
import { PagedTable } from "../../components/paged-table.tsx";
import { Time } from "../../components/time.tsx";
import { toast } from "../../components/toast.tsx";
import { useFilters } from "../../shell/place.ts";

const states = ["active", "expired", "revoked"] as const;

export function RevokeButton({ grant: { id, label } }: { grant: { id: string; label: string } }) {
  const api = useApi();

  async function revoke() {
    await api.write("revoke_token", { id });
    toast(`Revoked ${label}`);
  }

  return (
    <ConfirmButton verb="Revoke" title={`Revoke ${label}?`} danger onSubmit={revoke}>
      <p>Its next call is refused. What it has written stays.</p>
    </ConfirmButton>
  );
}

export function Grants() {
  const [filters, setFilters] = useFilters<"state">();
  const state = states.find((one) => one === filters.state) ?? "active";
  const query = usePages("list_tokens", { state });
  return (
    <Section
      title="Grants"
      about="Tokens, and clients that someone has signed in."
      actions={
        <Select
          label="State"
          hideLabel
          value={state}
          onChange={(next) => setFilters({ state: next })}
          options={inWords(states)}
        />
      }
    >
      <PagedTable
        label="Grants"
        query={query}
        rowsOf={({ tokens }) => tokens}
        rowKey={({ id }) => id}
        empty={
          <Empty icon={KeyRound} title={`No ${state} grants`}>
            {state === "active" && "Set a client up as above, and it appears here."}
          </Empty>
        }
        columns={[
          {
            header: "Grant",
            cell: ({ label, person }) => (
              <>
                <span className="prewrap">{label}</span>
                <div className="muted small">{person}</div>
              </>
            ),
          },
          {
            header: "Scopes",
            cell: ({ scopes, tools }) => (
              <span className="row" title={tools?.join(", ")}>
                {scopes.map((scope) => (
                  <Badge key={scope} tone={scope === "critical" ? "warn" : "neutral"}>
                    {scope}
                  </Badge>
                ))}
                {tools && <span className="muted small">some tools only</span>}
              </span>
            ),
          },
          {
            header: "Last used",
            kind: "fit",
            wideOnly: true,
            cell: ({ lastUsedAt }) => (lastUsedAt ? <Time at={lastUsedAt} /> : "Never"),
          },
          timeColumn("Expires", "expiresAt", { wideOnly: true }),
          {
            header: "Actions",
            kind: "actions",
            cell: (grant) => grant.state === "active" && <RevokeButton grant={grant} />,
          },
        ]}
      />
    </Section>
  );
}
