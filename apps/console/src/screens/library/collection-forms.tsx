import { useState } from "react";
import { useAllRows, useApi } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Checkboxes } from "../../components/choices.tsx";
import { FormDialog } from "../../components/dialog.tsx";
import { ListField, Select, TextArea, TextField } from "../../components/fields.tsx";
import { plural } from "../../components/format.ts";
import { toast } from "../../components/toast.tsx";

type Collection = Output<"create_collection">;

const useCollections = () => useAllRows("list_collections", {}, (page) => page.collections);

/** Edits the collection or, without one, makes one. */
export function CollectionForm({ of, onClose }: { of?: Collection; onClose(): void }) {
  const api = useApi();
  const [name, setName] = useState(of?.name ?? "");
  const [description, setDescription] = useState(of?.description ?? "");
  const [cases, setCases] = useState<string[]>([]);
  const save = () =>
    of
      ? api.write("update_collection", { key: of.key, name, description, addCases: cases })
      : api.write("create_collection", { name, description, cases });
  return (
    <FormDialog
      title={of ? `Edit ${of.key}` : "New collection"}
      submit="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <TextField label="Name" placeholder="Smoke" value={name} onChange={setName} required />
      <TextArea label="Description (optional)" value={description} onChange={setDescription} />
      <ListField
        label="Add cases"
        hint="By key, such as TC-12. You can also select them under Cases."
        value={cases}
        onChange={setCases}
      />
    </FormDialog>
  );
}

export function AddToCollection({ cases, onClose }: { cases: string[]; onClose(): void }) {
  const api = useApi();
  const collections = useCollections();
  const [picked, setPicked] = useState<string>();
  const [name, setName] = useState("");
  const key = picked ?? collections[0]?.key ?? "";

  async function add() {
    const saved = await (key
      ? api.write("update_collection", { key, addCases: cases })
      : api.write("create_collection", { name, cases }));
    toast(`${saved.name} has ${plural(saved.caseCount, "case")}`);
  }

  return (
    <FormDialog
      title={`Add ${plural(cases.length, "case")} to a collection`}
      submit="Add"
      onSubmit={add}
      onClose={onClose}
    >
      <Select
        label="Collection"
        value={key}
        onChange={setPicked}
        options={[...collections.map((one) => [one.key, one.name] as const), ["", "A new one"]]}
      />
      {!key && <TextField label="Its name" value={name} onChange={setName} required />}
    </FormDialog>
  );
}

interface PickerProps {
  value: string[];
  onChange(keys: string[]): void;
}

/** It shows nothing in a project without collections. */
export function CollectionPicker({ value, onChange }: PickerProps) {
  const collections = useCollections();
  if (collections.length === 0) return null;
  return (
    <Checkboxes
      legend="Collections"
      options={collections.map(({ key, name, caseCount }) => ({
        value: key,
        label: `${name} (${plural(caseCount, "case")})`,
      }))}
      value={value}
      onChange={onChange}
    />
  );
}
