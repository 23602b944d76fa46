import { Plus, Trash2 } from "lucide-react";
import { useApi, useRead } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Button } from "../../components/button.tsx";
import { Checkbox, ListField, Select, TextField } from "../../components/fields.tsx";
import { Loaded } from "../../components/loaded.tsx";
import { SettingForm } from "./setting-form.tsx";

type Field = Output<"get_project">["fields"][number];

const types = [
  ["text", "Text"],
  ["number", "Number"],
  ["boolean", "Yes or no"],
  ["date", "Date"],
  ["choice", "One choice"],
  ["choices", "Several choices"],
] as const;

interface FieldProps {
  field: Field;
  onChange(field: Field): void;
  onRemove(): void;
}

function FieldRow({ field, onChange, onRemove }: FieldProps) {
  const change = (changes: Partial<Field>) => onChange({ ...field, ...changes });
  const retype = (type: Field["type"]) =>
    change({ type, options: type.startsWith("choice") ? (field.options ?? []) : undefined });
  return (
    <fieldset className="card stack tight" aria-label={field.name || "New field"}>
      <div className="columns">
        <TextField label="Name" required value={field.name} onChange={(name) => change({ name })} />
        <Select label="Type" options={types} value={field.type} onChange={retype} />
        <TextField
          label="Hint"
          value={field.description ?? ""}
          onChange={(text) => change({ description: text || undefined })}
        />
      </div>
      {field.options && (
        <ListField
          label="Choices"
          value={field.options}
          onChange={(options) => change({ options })}
        />
      )}
      <div className="row spread">
        <div className="row">
          <Checkbox
            label="Required"
            value={!!field.required}
            onChange={(required) => change({ required })}
          />
          <Checkbox
            label="Only people set it"
            value={!!field.peopleOnly}
            onChange={(peopleOnly) => change({ peopleOnly })}
          />
        </div>
        <Button variant="quiet" icon={Trash2} label="Remove the field" onClick={onRemove} />
      </div>
    </fieldset>
  );
}

export default function Fields() {
  const api = useApi();
  const query = useRead("get_project", {});
  return (
    <Loaded query={query}>
      {(project) => (
        <>
          <SettingForm
            title="Priorities"
            about="Agents must pick one of these."
            stored={project.priorities}
            save={(priorities) => api.write("set_vocabulary", { priorities })}
          >
            {(priorities, set) => (
              <ListField label="From lowest to highest" value={priorities} onChange={set} />
            )}
          </SettingForm>
          <SettingForm
            title="Custom fields"
            about="They appear in the editor and in agents' tools. Stored cases keep the values that they have."
            stored={project.fields}
            save={(fields) => api.write("set_vocabulary", { fields })}
          >
            {(fields, set) => (
              <>
                {fields.map((field, at) => (
                  <FieldRow
                    key={at}
                    field={field}
                    onChange={(next) => set(fields.with(at, next))}
                    onRemove={() => set(fields.toSpliced(at, 1))}
                  />
                ))}
                <div>
                  <Button icon={Plus} onClick={() => set([...fields, { name: "", type: "text" }])}>
                    Add field
                  </Button>
                </div>
              </>
            )}
          </SettingForm>
        </>
      )}
    </Loaded>
  );
}
