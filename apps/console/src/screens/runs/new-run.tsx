import { useState } from "react";
import { useLocation } from "wouter";
import { useApi, useRead } from "../../api/hooks.ts";
import { Checkboxes } from "../../components/choices.tsx";
import { Checkbox, ListField, TextField } from "../../components/fields.tsx";
import { Form } from "../../components/form.tsx";
import { listOf, plural } from "../../components/format.ts";
import { ifAny, toggled } from "../../components/lists.ts";
import { Page } from "../../components/page.tsx";
import { useFilters, usePlace } from "../../shell/place.ts";
import { isUnder, suiteName, SuiteTree, useSuites } from "../cases/suite-tree.tsx";
import { CollectionPicker } from "../library/collection-forms.tsx";
import { ReleaseSelect } from "../releases/release-select.tsx";

function SuitePicker({ value, onChange }: { value: string[]; onChange(paths: string[]): void }) {
  const suites = useSuites();
  const count = suites.reduce(
    (sum, { path, cases }) => sum + (value.includes(path) ? cases : 0),
    0,
  );
  const pick = (path: string, isIn: boolean) =>
    onChange(
      toggled(
        value.filter((other) => !isUnder(other, path)),
        [path],
        isIn,
      ),
    );
  return (
    <fieldset>
      <legend>
        Suites {value.length > 0 && <span className="muted">· {plural(count, "case")}</span>}
      </legend>
      <div className="card tree-box">
        <SuiteTree suites={suites}>
          {({ path }) => {
            const isImplied = value.some((other) => isUnder(path, other));
            return (
              <Checkbox
                label={suiteName(path)}
                value={isImplied || value.includes(path)}
                disabled={isImplied}
                onChange={(isIn) => pick(path, isIn)}
              />
            );
          }}
        </SuiteTree>
        {suites.length === 0 && <span className="muted">No suites yet.</span>}
      </div>
    </fieldset>
  );
}

export function NewRun() {
  const api = useApi();
  const { to } = usePlace();
  const [, navigate] = useLocation();
  const [filters] = useFilters<"cases" | "collections" | "release">();
  const offered = useRead("list_configurations", {}).data?.configurations ?? [];
  const [title, setTitle] = useState("");
  const [environment, setEnvironment] = useState("");
  const [release, setRelease] = useState(filters.release ?? "");
  const [collections, setCollections] = useState(listOf(filters.collections ?? ""));
  const [suites, setSuites] = useState<string[]>([]);
  const [tags, setTags] = useState<string[]>([]);
  const [cases, setCases] = useState(listOf(filters.cases ?? ""));
  const [assignees, setAssignees] = useState<string[]>([]);
  const [configurations, setConfigurations] = useState<string[]>([]);

  async function create() {
    const { key } = await api.write("create_run", {
      title,
      environment: environment.trim() || undefined,
      release: release || undefined,
      suites: ifAny(suites),
      collections: ifAny(collections),
      tags: ifAny(tags),
      cases: ifAny(cases),
      assignees: ifAny(assignees),
      configurations: ifAny(configurations),
    });
    navigate(to(`runs/${key}`), { replace: true });
  }

  return (
    <Page title="New run" back={{ to: to("runs"), label: "Runs" }} narrow>
      <Form submit="Start run" onSubmit={create} onCancel={() => navigate(to("runs"))}>
        <TextField label="Title" value={title} onChange={setTitle} required autoFocus />
        <SuitePicker value={suites} onChange={setSuites} />
        <CollectionPicker value={collections} onChange={setCollections} />
        <div className="columns">
          <ListField
            label="Tags"
            hint="Only cases with one of these."
            value={tags}
            onChange={setTags}
          />
          <ListField
            label="More cases"
            hint="By key, such as TC-12."
            value={cases}
            onChange={setCases}
          />
        </div>
        <div className="columns">
          <TextField
            label="Environment"
            placeholder="staging"
            value={environment}
            onChange={setEnvironment}
          />
          <ListField
            label="Assignees"
            hint="By e-mail address. They are notified."
            value={assignees}
            onChange={setAssignees}
          />
          <ReleaseSelect none="None" value={release} onChange={setRelease} />
        </div>
        {offered.length > 0 && (
          <Checkboxes
            legend="Repeat each case for"
            options={offered.map(({ name }) => ({ value: name }))}
            value={configurations}
            onChange={setConfigurations}
          />
        )}
      </Form>
    </Page>
  );
}
