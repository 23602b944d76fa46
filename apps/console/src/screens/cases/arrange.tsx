import { useState } from "react";
import { useApi, useRead } from "../../api/hooks.ts";
import { Button } from "../../components/button.tsx";
import { ConfirmButton, FormDialog } from "../../components/dialog.tsx";
import { ListField, Select, TextField } from "../../components/fields.tsx";
import { plural } from "../../components/format.ts";
import { toast } from "../../components/toast.tsx";
import { SuiteField } from "./case-fields.tsx";

interface SuiteDialogProps {
  /** The suite to rename or move. Without it, one is made. */
  suite?: string;
  onDone(path: string): void;
  onClose(): void;
}

export function SuiteDialog({ suite, onDone, onClose }: SuiteDialogProps) {
  const api = useApi();
  const [path, setPath] = useState(suite ?? "");

  // The list moves on before it is read again, since the old path then names nothing.
  function finish(next: string) {
    onDone(next);
    onClose();
    void api.refresh();
  }

  async function save() {
    const saved = await (suite
      ? api.call("move_suite", { suite, path })
      : api.call("create_suite", { path }));
    finish(saved.path);
  }

  return (
    <FormDialog
      title={suite ? "Rename or move the suite" : "New suite"}
      submit={suite ? "Save" : "Create suite"}
      onSubmit={save}
      onClose={onClose}
    >
      <TextField
        label="Path"
        hint="Put > between a suite and the one inside it: Checkout > Payments."
        value={path}
        onChange={setPath}
        required
      />
      {suite && (
        <div>
          <Button onClick={() => api.call("delete_suite", { suite }).then(() => finish(""))}>
            Delete, if it never held a case
          </Button>
        </div>
      )}
    </FormDialog>
  );
}

export function ArchiveButton({ keys }: { keys: string[] }) {
  const api = useApi();
  return (
    <ConfirmButton
      verb="Archive"
      title={`Archive ${keys.length === 1 ? keys[0] : plural(keys.length, "case")}?`}
      onSubmit={() => api.write("archive_cases", { keys })}
    >
      <p>
        An archived case leaves search and new runs. Its history and results stay, and you can bring
        it back.
      </p>
    </ConfirmButton>
  );
}

export function BulkDialog({ keys, onClose }: { keys: string[]; onClose(): void }) {
  const api = useApi();
  const priorities = useRead("get_project", {}).data?.priorities ?? [];
  const [suite, setSuite] = useState("");
  const [priority, setPriority] = useState("");
  const [addTags, setAddTags] = useState<string[]>([]);
  const [removeTags, setRemoveTags] = useState<string[]>([]);

  async function change() {
    const changes = {
      suite: suite || undefined,
      priority: priority || undefined,
      addTags,
      removeTags,
    };
    const { updated } = await api.write("bulk_update_cases", { keys, ...changes });
    toast(`Changed ${plural(updated.length, "case")}`);
  }

  return (
    <FormDialog
      title={`Change ${plural(keys.length, "case")}`}
      submit="Change"
      onSubmit={change}
      onClose={onClose}
    >
      <SuiteField label="Move to suite" value={suite} onChange={setSuite} />
      <Select
        label="Priority"
        value={priority}
        onChange={setPriority}
        options={[["", "Leave as it is"], ...priorities]}
      />
      <ListField label="Add tags" value={addTags} onChange={setAddTags} />
      <ListField label="Remove tags" value={removeTags} onChange={setRemoveTags} />
    </FormDialog>
  );
}
