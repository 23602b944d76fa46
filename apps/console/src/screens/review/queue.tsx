import { Link } from "wouter";
import type { Output } from "../../api/types.ts";
import { nameOf } from "../../components/author.tsx";
import { Checkbox } from "../../components/fields.tsx";
import { plural } from "../../components/format.ts";
import { toggled } from "../../components/lists.ts";
import { Time } from "../../components/time.tsx";
import { Flags, type Draft } from "./draft.tsx";

type Group = Output<"get_review_queue">["groups"][number];

/** A session that runs over the end of a page is still one group. */
export function groupsOf(
  pages: { groups: Group[] }[],
  isShown: (draft: Draft) => boolean,
): Group[] {
  const groups = new Map<string, Group>();
  for (const group of pages.flatMap((page) => page.groups)) {
    const id = group.author.session ?? group.author.person;
    const drafts = [...(groups.get(id)?.drafts ?? []), ...group.drafts.filter(isShown)];
    if (drafts.length > 0) groups.set(id, { ...group, drafts });
  }
  return [...groups.values()];
}

interface QueueProps {
  group: Group;
  current?: string;
  /** Absent for someone who cannot decide. */
  selection?: { keys: string[]; set(keys: string[]): void };
  linkTo(key: string): string;
}

export function SessionDrafts({
  group: { author, total, drafts },
  current,
  selection,
  linkTo,
}: QueueProps) {
  const tick = (label: string, keys: string[]) =>
    selection && (
      <Checkbox
        label={label}
        hideLabel
        value={keys.every((key) => selection.keys.includes(key))}
        onChange={(isIn) => selection.set(toggled(selection.keys, keys, isIn))}
      />
    );
  return (
    <div>
      <div className="split-head queue-session">
        {tick(
          `Select the drafts of ${nameOf(author)}`,
          drafts.map(({ key }) => key),
        )}
        <div className="grow">
          <strong className="clipped">{nameOf(author)}</strong>
          <span className="muted">
            {plural(total, "draft")} · {drafts[0] && <Time at={drafts[0].createdAt} />}
          </span>
        </div>
      </div>
      <ul>
        {drafts.map((draft) => (
          <li key={draft.key} className="split-row">
            {tick(`Select ${draft.key}`, [draft.key])}
            <Link to={linkTo(draft.key)} aria-current={draft.key === current ? "true" : undefined}>
              <span className="two-lines">{draft.title}</span>
              <span className="row">
                <span className="key">{draft.key}</span>
                <Flags draft={draft} />
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </div>
  );
}
