import { useState } from "react";
import { useApi, useRead } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Checkboxes, Radios } from "../../components/choices.tsx";
import { FormDialog } from "../../components/dialog.tsx";
import { Select, TextField } from "../../components/fields.tsx";
import { useRoles } from "../../shell/me.ts";
import { lifetimes, presets } from "./token-terms.ts";

export type Token = Output<"create_token">;

interface NewTokenProps {
  client: string;
  onIssued(token: Token): void;
  onClose(): void;
}

export function NewToken({ client, onIssued, onClose }: NewTokenProps) {
  const api = useApi();
  const { tester } = useRoles();
  const [preset, setPreset] = useState(tester ? "read draft" : "read");
  const [typedLabel, setLabel] = useState<string>();
  const [days, setDays] = useState("7");
  const [upstreamScopes, setUpstreamScopes] = useState<string[]>([]);
  const isCi = preset === "ci";
  const label = typedLabel ?? (isCi ? "CI" : client);
  const upstreams = useRead("list_upstreams", {}, { enabled: tester }).data?.upstreams ?? [];

  async function issue() {
    const scopes = [...preset.split(" "), ...(isCi ? [] : upstreamScopes)];
    onIssued(await api.write("create_token", { label, scopes, expiresInDays: Number(days) }));
  }

  return (
    <FormDialog title="Issue a token" submit="Issue token" onSubmit={issue} onClose={onClose}>
      <TextField
        label="Label"
        hint="It names the token in sessions and in the audit log."
        value={label}
        onChange={setLabel}
        required
      />
      <Radios
        legend="What it may do, acting for you"
        options={tester ? presets : presets.slice(0, 1)}
        value={preset}
        onChange={setPreset}
      />
      {!isCi && upstreams.length > 0 && (
        <Checkboxes
          legend="Upstreams whose approved tools it may call"
          options={upstreams.map(({ name, scope }) => ({ value: scope, label: name }))}
          value={upstreamScopes}
          onChange={setUpstreamScopes}
        />
      )}
      <Select label="Expires after" value={days} onChange={setDays} options={lifetimes} />
    </FormDialog>
  );
}
