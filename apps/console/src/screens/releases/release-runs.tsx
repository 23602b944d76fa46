import { Plus } from "lucide-react";
import { useState } from "react";
import { useApi, usePages, useRead } from "../../api/hooks.ts";
import { LinkButton } from "../../components/button.tsx";
import { DialogButton, FormDialog } from "../../components/dialog.tsx";
import { Select } from "../../components/fields.tsx";
import { Loaded } from "../../components/loaded.tsx";
import { Section } from "../../components/page.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import { RunTable } from "../runs/list.tsx";

function AddRun({ release, onClose }: { release: string; onClose(): void }) {
  const api = useApi();
  const query = useRead("list_runs", { state: "open" });
  const free = query.data?.runs.filter((run) => !run.release) ?? [];
  const [picked, setPicked] = useState<string>();
  const key = picked ?? free[0]?.key ?? "";
  return (
    <FormDialog
      title="Add an open run"
      submit="Add"
      disabled={!key}
      onSubmit={() => api.write("update_run", { key, release })}
      onClose={onClose}
    >
      <Loaded query={query}>
        {() =>
          key ? (
            <Select
              label="Run"
              value={key}
              onChange={setPicked}
              options={free.map((run) => [run.key, `${run.key} ${run.title}`] as const)}
            />
          ) : (
            <p>No recent open run is without a release. Start a new one.</p>
          )
        }
      </Loaded>
    </FormDialog>
  );
}

export function ReleaseRuns({ release }: { release: string }) {
  const { to } = usePlace();
  const { tester } = useRoles();
  const query = usePages("list_runs", { release });
  const actions = (
    <>
      <DialogButton dialog={(onClose) => <AddRun {...{ release, onClose }} />}>
        Add a run
      </DialogButton>
      <LinkButton icon={Plus} to={to(`runs/new?release=${release}`)}>
        New run
      </LinkButton>
    </>
  );
  return (
    <Section title="Runs" actions={tester && actions}>
      <RunTable query={query} isFiltered={false} />
    </Section>
  );
}
