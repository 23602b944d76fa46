import "./review.css";
import { Inbox } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { useApi, usePages, useRead } from "../../api/hooks.ts";
import { LinkButton } from "../../components/button.tsx";
import { Empty } from "../../components/empty.tsx";
import { toggled } from "../../components/lists.ts";
import { Loaded } from "../../components/loaded.tsx";
import { Page } from "../../components/page.tsx";
import { Pager } from "../../components/pager.tsx";
import { useShortcuts } from "../../components/shortcuts.ts";
import { Split } from "../../components/split.tsx";
import { Tabs } from "../../components/tabs.tsx";
import { toast } from "../../components/toast.tsx";
import { useRoles } from "../../shell/me.ts";
import { useFilters, usePlace } from "../../shell/place.ts";
import { EditDraft, named, Verdicts, type Verdict } from "./decide.tsx";
import { DraftView, isPending, type Draft } from "./draft.tsx";
import { groupsOf, SessionDrafts } from "./queue.tsx";

type State = "open" | "changes_requested";

const WHILE_EMPTY_MS = 10_000;
const done = { promote: "Promoted", request_changes: "Sent back", reject: "Rejected" };

/** A draft as it was read. Revised or decided, it is another. */
const stampOf = ({ key, version, state }: Draft) => `${key} ${version} ${state}`;

function NothingWaits({ state }: { state: State }) {
  const { to } = usePlace();
  if (state === "changes_requested") {
    return (
      <Empty icon={Inbox} title="Nothing is sent back">
        A draft that you send back waits here until its agent revises it.
      </Empty>
    );
  }
  return (
    <Empty
      icon={Inbox}
      title="No drafts to review"
      action={<LinkButton to={to("connect")}>Connect an agent</LinkButton>}
    >
      Ask an agent to draft cases for a feature. They wait here, and count for nothing until you
      promote them.
    </Empty>
  );
}

export default function Review() {
  const api = useApi();
  const { to, rest } = usePlace();
  const { tester } = useRoles();
  const [, navigate] = useLocation();
  const [filters] = useFilters<"state" | "session">();
  const state: State = filters.state === "changes_requested" ? filters.state : "open";
  const [ticked, setTicked] = useState<string[]>([]);
  const [editing, setEditing] = useState<string>();
  // Decided drafts leave at once, so that the next key press need not wait for the queue.
  const [decided, setDecided] = useState<string[]>([]);

  const input = { state, session: filters.session };
  const queue = usePages("get_review_queue", input);
  const groups = groupsOf(queue.data ?? [], (draft) => !decided.includes(stampOf(draft)));
  const total = queue.data?.[0]?.total;
  const drafts = groups.flatMap((group) => group.drafts);
  usePages("get_review_queue", input, { everyMs: drafts.length === 0 && WHILE_EMPTY_MS });

  const [wanted] = rest;
  const queued = wanted ? drafts.find(({ key }) => key === wanted) : drafts[0];
  const isElsewhere = !!wanted && !!queue.data && !queued;
  const elsewhere = useRead("get_draft", { key: wanted ?? "" }, { enabled: isElsewhere });
  const current = isElsewhere ? elsewhere.data : queued;
  const at = queued ? drafts.indexOf(queued) : -1;
  const selected = drafts.filter(({ key }) => ticked.includes(key));

  const linkTo = (key?: string) => to(key ? `review/${key}` : "review") + location.search;
  const show = (draft?: Draft) => navigate(linkTo(draft?.key), { replace: true });
  const step = (by: number) => () => drafts[at + by] && show(drafts[at + by]);
  useShortcuts({
    j: step(1),
    k: step(-1),
    x: () =>
      tester && queued && setTicked(toggled(ticked, [queued.key], !selected.includes(queued))),
  });

  async function decide(chosen: Draft[], verdict: Verdict) {
    const decisions = chosen.map(({ key, version, stale }) => ({
      ...verdict,
      draft: key,
      draftVersion: version,
      // Only someone who has the warning in front of them may overwrite a case's newer text.
      caseVersion: key === current?.key ? stale?.caseVersion : undefined,
    }));
    const answer = await api.call("review_drafts", { decisions }).finally(() => void api.refresh());
    const became =
      verdict.verdict === "promote" && chosen.length === 1 && answer.decisions[0]?.case;
    toast(`${done[verdict.verdict]} ${named(chosen)}${became ? ` as ${became}` : ""}`);
    const waits = (draft: Draft) => !chosen.some(({ key }) => key === draft.key);
    setDecided((earlier) => [...earlier, ...chosen.map(stampOf)]);
    setTicked([]);
    show(drafts.slice(Math.max(at, 0)).find(waits) ?? drafts.findLast(waits));
  }

  const list = (
    <>
      {groups.map((group) => (
        <SessionDrafts
          key={group.author.session ?? group.author.person}
          {...{ group, linkTo }}
          current={current?.key}
          selection={tester ? { keys: ticked, set: setTicked } : undefined}
        />
      ))}
      <Pager query={queue} shown={drafts.length} total={total} />
    </>
  );

  const detail = (draft: Draft) =>
    editing === draft.key ? (
      <EditDraft draft={draft} decide={decide} onClose={() => setEditing(undefined)} />
    ) : (
      <>
        <DraftView draft={draft} />
        {tester && (isPending(draft) || selected.length > 0) && (
          <div className={`split-foot row spread${selected.length > 0 ? " for-many" : ""}`}>
            {selected.length > 0 ? (
              <Verdicts drafts={selected} decide={decide} />
            ) : (
              <Verdicts drafts={[draft]} decide={decide} onEdit={() => setEditing(draft.key)} />
            )}
            <span className="muted small wide-only">
              <kbd>j</kbd> <kbd>k</kbd> move · <kbd>x</kbd> select
            </span>
          </div>
        )}
      </>
    );

  const isCurrent = (tabState: State) => tabState === state && !filters.session;
  const ofSession = { to: linkTo(), label: "From one session", current: true, count: total };
  const tab = (label: string, tabState: State) => ({
    to: to(tabState === "open" ? "review" : `review?state=${tabState}`),
    label,
    current: isCurrent(tabState),
    count: isCurrent(tabState) ? total : undefined,
  });

  return (
    <Page title="Review">
      <Tabs
        label="Drafts"
        tabs={[
          tab("Waiting", "open"),
          tab("Sent back", "changes_requested"),
          ...(filters.session ? [ofSession] : []),
        ]}
      />
      <Loaded query={queue}>
        {() =>
          drafts.length === 0 && !wanted ? (
            <NothingWaits state={state} />
          ) : (
            <Split
              list={list}
              current={current?.key}
              back={wanted ? { to: linkTo(), label: "Review" } : undefined}
            >
              <Loaded query={{ data: current, error: isElsewhere ? elsewhere.error : null }}>
                {detail}
              </Loaded>
            </Split>
          )
        }
      </Loaded>
    </Page>
  );
}
