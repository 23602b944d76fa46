import { useId, useState } from "react";
import { Link } from "wouter";
import { useApi } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Checkboxes } from "../../components/choices.tsx";
import { ConfirmButton, DialogButton, FormDialog } from "../../components/dialog.tsx";
import { Checkbox } from "../../components/fields.tsx";
import { number, plural } from "../../components/format.ts";
import { Section } from "../../components/page.tsx";
import { TextDiff } from "../../components/text-diff.tsx";
import { toast } from "../../components/toast.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import { suiteTrail } from "../cases/suite-tree.tsx";

type Group = Output<"list_duplicates">["groups"][number];
type Member = Group["cases"][number];

/** All that a merge would lose, so that every difference shows. */
function textOf({ description, preconditions, steps }: Member): string {
  const numbered = steps.map(({ action, data, expected }, index) =>
    [`${index + 1}. ${action}`, data && `Data: ${data}`, expected && `→ ${expected}`]
      .filter(Boolean)
      .join("\n"),
  );
  return [description, preconditions, ...numbered].filter(Boolean).join("\n") || "No steps.";
}

const isCopyOf = (kept: Member) => (other: Member) =>
  other.title === kept.title && textOf(other) === textOf(kept);

interface MergeProps {
  kept: Member;
  others: Member[];
  onClose(): void;
}

function Merge({ kept, others, onClose }: MergeProps) {
  const api = useApi();
  // A group can join look-alike tests of different things, so only exact copies start ticked.

  const ticked = others.length === 1 ? others : others.filter(isCopyOf(kept));
  const [duplicates, setDuplicates] = useState(ticked.map(({ key }) => key));

  async function merge() {
    const { archived } = await api.write("merge_cases", { keep: kept.key, duplicates });
    toast(`Merged ${plural(archived.length, "case")} into ${kept.key}`);
  }

  return (
    <FormDialog
      title={`Merge into ${kept.key}?`}
      submit="Merge"
      disabled={duplicates.length === 0}
      onSubmit={merge}
      onClose={onClose}
    >
      <p>
        {kept.key} keeps its own text, and gains their tags and requirements. They are archived with
        their history and results.
      </p>
      <Checkboxes
        legend="Cases to archive"
        options={others.map(({ key, title, suite }) => ({
          value: key,
          label: `${key} ${title}`,
          hint: suiteTrail(suite),
        }))}
        value={duplicates}
        onChange={setDuplicates}
      />
    </FormDialog>
  );
}

export function DuplicateGroup({ group: { cases, more } }: { group: Group }) {
  const api = useApi();
  const { to } = usePlace();
  const { lead } = useRoles();
  const radios = useId();
  const [keptKey, setKeptKey] = useState<string>();
  const kept = cases.find(({ key }) => key === keptKey) ?? cases[0];
  if (!kept) return null;
  const others = cases.filter((member) => member !== kept);
  const isIdentical = others.every(isCopyOf(kept));
  const keys = cases.map(({ key }) => key);

  const actions = (
    <>
      <ConfirmButton
        verb="Not duplicates"
        title="Do these all test different things?"
        onSubmit={() => api.write("dismiss_duplicates", { keys })}
      >
        <p>{keys.join(", ")} will never be grouped again.</p>
      </ConfirmButton>
      <DialogButton dialog={(onClose) => <Merge {...{ kept, others, onClose }} />}>
        Merge into {kept.key}
      </DialogButton>
    </>
  );
  return (
    <Section
      title={`${number(cases.length)} ${isIdentical ? "identical" : "similar"} cases`}
      about={
        <>
          {!isIdentical && `Marked where they differ from ${kept.key}. `}
          {more && `${number(more)} more show once these are merged.`}
        </>
      }
      actions={lead && actions}
    >
      <div className="duplicate-cases">
        {cases.map((member) => (
          <div key={member.key} className="card stack tight" data-kept={member === kept}>
            <div className="row spread">
              <Link className="key" to={to(`cases/${member.key}`)}>
                {member.key}
              </Link>
              <span className="grow clipped muted small" title={member.suite}>
                {suiteTrail(member.suite)}
              </span>
              {lead && (
                <Checkbox
                  type="radio"
                  name={radios}
                  label="Keep"
                  aria-label={`Keep ${member.key}`}
                  value={member === kept}
                  onChange={() => setKeptKey(member.key)}
                />
              )}
            </div>
            <strong>
              <TextDiff before={kept.title} after={member.title} />
            </strong>
            <div className="duplicate-text" role="group" aria-label={member.key} tabIndex={0}>
              <TextDiff before={textOf(kept)} after={textOf(member)} />
            </div>
          </div>
        ))}
      </div>
    </Section>
  );
}
