import { Search } from "lucide-react";
import { useEffect, useEffectEvent, useId, useRef, useState } from "react";
import type { ComponentProps, ReactNode } from "react";
import { listOf } from "./format.ts";
import { useShortcuts } from "./shortcuts.ts";

interface Labelled {
  label: string;
  hint?: ReactNode;
  /** For toolbars and table cells. Screen readers still get the label. */
  hideLabel?: boolean;
}

type Control<Tag extends "input" | "textarea" | "select", Value = string> = Labelled &
  Omit<ComponentProps<Tag>, "value" | "onChange"> & { value: Value; onChange(value: Value): void };

interface FieldProps extends Labelled {
  children(link: { id: string; "aria-describedby"?: string }): ReactNode;
}

export function Field({ label, hint, hideLabel, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id} className={hideLabel ? "unseen" : undefined}>
        {label}
      </label>
      {children({ id, "aria-describedby": hint ? `${id}hint` : undefined })}
      {hint && <small id={`${id}hint`}>{hint}</small>}
    </div>
  );
}

export function TextField({ label, hint, hideLabel, onChange, ...rest }: Control<"input">) {
  return (
    <Field {...{ label, hint, hideLabel }}>
      {(link) => <input {...link} {...rest} onChange={({ target }) => onChange(target.value)} />}
    </Field>
  );
}

/** A list, typed with commas. The box keeps a half-typed entry's comma and spaces. */
export function ListField({
  value,
  onChange,
  ...field
}: Labelled & { value: string[]; onChange(value: string[]): void }) {
  const [typed, setTyped] = useState("");
  return (
    <TextField
      {...field}
      placeholder="Separate with commas"
      value={listOf(typed).join() === value.join() ? typed : value.join(", ")}
      onChange={(next) => {
        setTyped(next);
        onChange(listOf(next));
      }}
    />
  );
}

export function TextArea({ label, hint, hideLabel, onChange, ...rest }: Control<"textarea">) {
  return (
    <Field {...{ label, hint, hideLabel }}>
      {(link) => <textarea {...link} {...rest} onChange={({ target }) => onChange(target.value)} />}
    </Field>
  );
}

type SelectProps<Value extends string> = Control<"select", Value> & {
  options: readonly (Value | readonly [value: Value, label: string])[];
};

export function Select<Value extends string>(props: SelectProps<Value>) {
  const { label, hint, hideLabel, options, onChange, ...rest } = props;
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  return (
    <Field {...{ label, hint, hideLabel }}>
      {(link) => (
        <select {...link} {...rest} onChange={({ target }) => onChange(target.value as Value)}>
          {pairs.map(([value, words]) => (
            <option key={value} value={value}>
              {words}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

/** With `type="radio"` and a shared `name`, one of a group. */
export function Checkbox(props: Control<"input", boolean>) {
  const { label, hint, hideLabel, value, onChange, ...rest } = props;
  return (
    <label className="check">
      <input
        type="checkbox"
        {...rest}
        checked={value}
        onChange={({ target }) => onChange(target.checked)}
      />
      <span className={hideLabel ? "unseen" : undefined}>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

const TYPING_PAUSE_MS = 200;

interface SearchProps {
  /** A narrow box for one filter, beside the page's main search. */
  minor?: boolean;
  label: string;
  value: string;
  onChange(value: string): void;
}

/** Reports when typing pauses. The `/` key moves to it. */
export function SearchField({ label, minor, value, onChange }: SearchProps) {
  const [typed, setTyped] = useState<string>();
  const input = useRef<HTMLInputElement>(null);
  useShortcuts(minor ? {} : { "/": () => input.current?.select() });
  const report = useEffectEvent((words: string) => {
    onChange(words);
    setTyped(undefined);
  });
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => report(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <div className={minor ? "search minor" : "search"}>
      {!minor && <Search />}
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        value={typed ?? value}
        onChange={({ target }) => setTyped(target.value)}
      />
    </div>
  );
}
