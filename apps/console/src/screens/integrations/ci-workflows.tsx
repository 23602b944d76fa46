import { Plus, Workflow as WorkflowIcon } from "lucide-react";
import { useState } from "react";
import { useApi, useOrgApi, useRead } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Button } from "../../components/button.tsx";
import { ConfirmButton, DialogButton, FormDialog } from "../../components/dialog.tsx";
import { Empty } from "../../components/empty.tsx";
import { Select, TextArea, TextField } from "../../components/fields.tsx";
import { Loaded } from "../../components/loaded.tsx";
import { Section } from "../../components/page.tsx";
import { Table } from "../../components/table.tsx";
import { toast } from "../../components/toast.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";

type Workflow = Output<"list_ci_workflows">["workflows"][number];

const services = { github: "GitHub Actions", gitlab: "GitLab CI" };

const linesOf = (text: string) => text.split("\n").flatMap((line) => line.trim() || []);

function inputsIn(text: string): Workflow["inputs"] {
  const inputs = new Map<string, string[]>();
  for (const line of linesOf(text)) {
    const [name = "", ...value] = line.split("=");
    inputs.set(name.trim(), [...(inputs.get(name.trim()) ?? []), value.join("=").trim()]);
  }
  return Object.fromEntries(inputs);
}

function WorkflowForm({ present, onClose }: { present?: Workflow; onClose(): void }) {
  const api = useOrgApi();
  const { project } = usePlace();
  const [provider, setProvider] = useState(present?.provider ?? "github");
  const [typed, setTyped] = useState({
    name: present?.name ?? "",
    repository: present?.repository ?? "",
    file: present?.file ?? "",
    refs: present?.refs.join("\n") ?? "main",
    inputs: Object.entries(present?.inputs ?? {})
      .flatMap(([name, values]) => values.map((value) => `${name}=${value}`))
      .join("\n"),
    apiUrl: present?.apiUrl ?? "",
    token: "",
  });
  const field = (name: keyof typeof typed) => ({
    value: typed[name],
    onChange: (value: string) => setTyped({ ...typed, [name]: value }),
  });

  async function save() {
    await api.write("save_ci_workflow", {
      ...typed,
      project,
      provider,
      file: provider === "github" ? typed.file : undefined,
      refs: linesOf(typed.refs),
      inputs: inputsIn(typed.inputs),
      apiUrl: typed.apiUrl || undefined,
      token: typed.token || undefined,
    });
  }

  return (
    <FormDialog title="CI workflow" submit="Save workflow" onSubmit={save} onClose={onClose}>
      <TextField
        label="Name"
        hint="What agents call it, such as e2e."
        {...field("name")}
        readOnly={!!present}
        required
      />
      <Select<Workflow["provider"]>
        label="Service"
        value={provider}
        onChange={setProvider}
        disabled={!!present}
        options={[
          ["github", services.github],
          ["gitlab", services.gitlab],
        ]}
      />
      <TextField label="Repository" placeholder="acme/shop" {...field("repository")} required />
      {provider === "github" && (
        <TextField label="Workflow file" placeholder="e2e.yml" {...field("file")} required />
      )}
      <TextArea
        label="Branches and tags"
        hint="One a line, such as main or release/*."
        rows={2}
        {...field("refs")}
        required
      />
      <TextArea
        label="Inputs"
        hint="One allowed value a line, such as browser=firefox."
        rows={2}
        {...field("inputs")}
      />
      <TextField label="API address" hint="Only for a server of your own." {...field("apiUrl")} />
      <TextField
        label="Token"
        type="password"
        autoComplete="off"
        hint={present && "Leave it empty to keep the present one."}
        {...field("token")}
        required={!present}
      />
    </FormDialog>
  );
}

function Actions({ workflow }: { workflow: Workflow }) {
  const [api, orgApi] = [useApi(), useOrgApi()];
  const { project } = usePlace();
  const { admin } = useRoles();
  const { name, refs } = workflow;

  async function check() {
    const { run } = await api.call("get_ci_status", {
      workflow: name,
      ref: refs[0]?.replaceAll("*", "x"),
    });
    toast(run ? `Latest run on ${run.ref}: ${run.state}` : "The service answers, with no run yet");
  }

  return (
    <div className="row">
      <Button onClick={check}>Check</Button>
      {admin && (
        <>
          <DialogButton dialog={(close) => <WorkflowForm present={workflow} onClose={close} />}>
            Edit
          </DialogButton>
          <ConfirmButton
            verb="Remove"
            title={`Remove ${name}?`}
            danger
            onSubmit={() => orgApi.write("remove_ci_workflow", { project, name })}
          >
            Agents can no longer start it, and its token is forgotten.
          </ConfirmButton>
        </>
      )}
    </div>
  );
}

export function CiWorkflows() {
  const query = useRead("list_ci_workflows", {});
  const { admin } = useRoles();
  return (
    <Section
      title="CI workflows"
      about="What agents may start. By default a lead approves each start."
      actions={
        admin && (
          <DialogButton icon={Plus} dialog={(close) => <WorkflowForm onClose={close} />}>
            Add workflow
          </DialogButton>
        )
      }
    >
      <Loaded query={query}>
        {({ workflows }) => (
          <Table
            label="CI workflows"
            rows={workflows}
            rowKey={({ name }) => name}
            empty={
              <Empty icon={WorkflowIcon} title="No workflows yet">
                An admin can list those of GitHub Actions and GitLab CI.
              </Empty>
            }
            columns={[
              { header: "Name", cell: ({ name }) => <span className="key">{name}</span> },
              { header: "Service", wideOnly: true, cell: ({ provider }) => services[provider] },
              { header: "Runs", cell: ({ repository, file }) => `${repository} ${file ?? ""}` },
              { header: "On", wideOnly: true, cell: ({ refs }) => refs.join(", ") },
              { header: "Actions", kind: "actions", cell: (row) => <Actions workflow={row} /> },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}
