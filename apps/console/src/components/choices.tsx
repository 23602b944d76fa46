import { useId } from "react";
import { Checkbox } from "./fields.tsx";
import { toggled } from "./lists.ts";

interface GroupProps<Option extends string, Value> {
  legend: string;
  /** An option without a label shows its value. */
  options: readonly { value: Option; label?: string; hint?: string }[];
  value: Value;
  onChange(value: Value): void;
}

export function Checkboxes({
  legend,
  options,
  value: chosen,
  onChange,
}: GroupProps<string, string[]>) {
  return (
    <fieldset className="stack tight">
      <legend>{legend}</legend>
      {options.map(({ value, label = value, hint }) => (
        <Checkbox
          key={value}
          {...{ label, hint }}
          value={chosen.includes(value)}
          onChange={(isIn) => onChange(toggled(chosen, [value], isIn))}
        />
      ))}
    </fieldset>
  );
}

export function Radios<Option extends string>(props: GroupProps<Option, Option>) {
  const name = useId();
  return (
    <fieldset className="stack tight">
      <legend>{props.legend}</legend>
      {props.options.map(({ value, label = value, hint }) => (
        <Checkbox
          key={value}
          type="radio"
          {...{ name, label, hint }}
          value={value === props.value}
          onChange={() => props.onChange(value)}
        />
      ))}
    </fieldset>
  );
}
