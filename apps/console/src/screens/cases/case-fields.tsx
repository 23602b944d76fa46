import "./cases.css";
import { ArrowDown, ArrowUp, Plus, Trash2 } from "lucide-react";
import { useId } from "react";
import { useRead } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Button } from "../../components/button.tsx";
import { Checkboxes } from "../../components/choices.tsx";
import { ListField, Select, TextArea, TextField } from "../../components/fields.tsx";
import { useSuites } from "./suite-tree.tsx";
import type { FieldValue, Step, Values } from "./values.ts";

interface Bound<T> {
  value: T;
  onChange(value: T): void;
}

export function SuiteField(props: Bound<string> & { label: string; required?: boolean }) {
  const id = useId();
  const suites = useSuites();
  return (
    <div>
      <TextField {...props} list={id} placeholder="Checkout > Payments" autoComplete="off" />
      <datalist id={id}>
        {suites.map(({ key, path }) => (
          <option key={key} value={path} />
        ))}
      </datalist>
    </div>
  );
}

/** The choices, led by none, and with a stored value that the project no longer offers. */
function choices(offered: string[], current: string) {
  return [["", "None"] as const, ...new Set([...offered, current].filter(Boolean))];
}

type Definition = Output<"get_project">["fields"][number];

function CustomField({
  field,
  value,
  onChange,
}: Bound<FieldValue | undefined> & { field: Definition }) {
  const { name: label, description: hint, type, options = [] } = field;
  const text = String(value ?? "");
  const shared = {
    label,
    hint,
    value: text,
    onChange: (next: string) => onChange(next || undefined),
  };
  switch (type) {
    case "boolean":
      return (
        <Select
          {...shared}
          options={[
            ["", "None"],
            ["true", "Yes"],
            ["false", "No"],
          ]}
          onChange={(next) => onChange(next ? next === "true" : undefined)}
        />
      );
    case "choice":
      return <Select {...shared} options={choices(options, text)} />;
    case "choices": {
      const picked = Array.isArray(value) ? value : [];
      const offered = [...new Set([...options, ...picked])].map((option) => ({ value: option }));
      return <Checkboxes legend={label} options={offered} value={picked} onChange={onChange} />;
    }
    case "number":
      return (
        <TextField
          {...shared}
          type="number"
          step="any"
          onChange={(next) => onChange(next ? Number(next) : undefined)}
        />
      );
    case "date":
      return <TextField {...shared} type="date" />;
    case "text":
      return <TextArea {...shared} />;
  }
}

export function StepFields({ value: steps, onChange }: Bound<Step[]>) {
  const change = (at: number, step: Step) => onChange(steps.with(at, step));
  const move = (step: Step, from: number, to: number) =>
    onChange(steps.toSpliced(from, 1).toSpliced(to, 0, step));
  return (
    <fieldset className="stack tight">
      <legend>Steps</legend>
      {steps.length > 0 && (
        <ol className="steps">
          {steps.map((step, at) => (
            <li key={at}>
              <div className="step-texts">
                <TextArea
                  label={`Step ${at + 1}: action`}
                  hideLabel
                  placeholder="Action"
                  value={step.action}
                  onChange={(action) => change(at, { ...step, action })}
                />
                <TextArea
                  label={`Step ${at + 1}: expected result`}
                  hideLabel
                  placeholder="Expected result"
                  value={step.expected}
                  onChange={(expected) => change(at, { ...step, expected })}
                />
              </div>
              {step.data !== undefined && (
                <TextArea
                  label={`Step ${at + 1}: data`}
                  hideLabel
                  placeholder="Test data"
                  value={step.data}
                  onChange={(data) => change(at, { ...step, data })}
                />
              )}
              <div className="row step-tools">
                {step.data === undefined && (
                  <Button variant="quiet" onClick={() => change(at, { ...step, data: "" })}>
                    Add data
                  </Button>
                )}
                <Button
                  variant="quiet"
                  icon={ArrowUp}
                  label={`Move step ${at + 1} up`}
                  disabled={at === 0}
                  onClick={() => move(step, at, at - 1)}
                />
                <Button
                  variant="quiet"
                  icon={ArrowDown}
                  label={`Move step ${at + 1} down`}
                  disabled={at === steps.length - 1}
                  onClick={() => move(step, at, at + 1)}
                />
                <Button
                  variant="quiet"
                  icon={Trash2}
                  label={`Remove step ${at + 1}`}
                  onClick={() => onChange(steps.toSpliced(at, 1))}
                />
              </div>
            </li>
          ))}
        </ol>
      )}
      <div>
        <Button icon={Plus} onClick={() => onChange([...steps, { action: "", expected: "" }])}>
          Add step
        </Button>
      </div>
    </fieldset>
  );
}

export function CaseFields({ value: values, onChange }: Bound<Values>) {
  const project = useRead("get_project", {}).data;
  const bind = <K extends keyof Values>(name: K): Bound<Values[K]> => ({
    value: values[name],
    onChange: (value) => onChange({ ...values, [name]: value }),
  });

  function setField(name: string, value: FieldValue | undefined) {
    const { [name]: _was, ...others } = values.fields;
    onChange({ ...values, fields: value === undefined ? others : { ...others, [name]: value } });
  }

  return (
    <>
      <TextField label="Title" {...bind("title")} required autoFocus />
      <div className="columns">
        <SuiteField label="Suite" {...bind("suite")} required />
        <Select
          label="Priority"
          {...bind("priority")}
          options={choices(project?.priorities ?? [], values.priority)}
        />
      </div>
      <TextArea label="Description" {...bind("description")} />
      <TextArea label="Preconditions" {...bind("preconditions")} />
      <StepFields {...bind("steps")} />
      <div className="columns">
        <ListField label="Tags" {...bind("tags")} />
        <ListField label="Requirements" {...bind("requirements")} />
        {project?.fields.map((field) => (
          <CustomField
            key={field.name}
            field={field}
            value={values.fields[field.name]}
            onChange={(value) => setField(field.name, value)}
          />
        ))}
      </div>
    </>
  );
}
