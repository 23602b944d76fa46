import { useState } from "react";
import { call } from "../../api/client.ts";
import { FormDialog } from "../../components/dialog.tsx";
import { Select, TextField } from "../../components/fields.tsx";
import { toast } from "../../components/toast.tsx";
import { usePlace } from "../../shell/place.ts";
import { presets } from "../connect/token-terms.ts";

interface OfferProps {
  email: string;
  projects: string[];
  onClose(): void;
}

export function OfferToken({ email, projects, onClose }: OfferProps) {
  const { org } = usePlace();
  const [project, setProject] = useState(projects[0] ?? "");
  const [label, setLabel] = useState("");
  const [preset, setPreset] = useState("read");
  const [days, setDays] = useState("30");

  async function offer() {
    const terms = { label, scopes: preset.split(" "), expiresInDays: Number(days) };
    await call(`${org}/${project}`, "offer_token", { member: email, ...terms });
    toast(`${email} can now collect it`);
  }

  return (
    <FormDialog title="Issue a token" submit="Issue token" onSubmit={offer} onClose={onClose}>
      <p>You never see it. {email} is notified, and collects it from their account page.</p>
      <TextField label="Label" value={label} onChange={setLabel} required />
      <Select label="Project" options={projects} value={project} onChange={setProject} />
      <Select
        label="May do"
        options={presets.map(({ value, label }) => [value, label] as const)}
        value={preset}
        onChange={setPreset}
      />
      <TextField
        label="Days that it lasts"
        type="number"
        min={1}
        max={90}
        value={days}
        onChange={setDays}
        required
      />
    </FormDialog>
  );
}
