import { BookOpen, Plus } from "lucide-react";
import { useAllRows, useApi, usePages, useRead } from "../../api/hooks.ts";
import { Author } from "../../components/author.tsx";
import { Badge } from "../../components/badge.tsx";
import { Button } from "../../components/button.tsx";
import { CommentButton } from "../../components/comment-button.tsx";
import { DialogButton } from "../../components/dialog.tsx";
import { Empty } from "../../components/empty.tsx";
import { words } from "../../components/format.ts";
import { revealedInProse } from "../../components/hidden-characters.ts";
import { Loaded } from "../../components/loaded.tsx";
import { Facts, Page } from "../../components/page.tsx";
import { Pager } from "../../components/pager.tsx";
import { Table } from "../../components/table.tsx";
import { Tabs } from "../../components/tabs.tsx";
import { Time } from "../../components/time.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import { EntryForm, kinds, type Entry } from "./entry-form.tsx";

const states = ["approved", "proposed", "rejected", "retired"] as const;

function Actions({ entry }: { entry: Entry }) {
  const api = useApi();
  const { tester, lead } = useRoles();
  const { key, state } = entry;
  const decide = (verdict: "approve" | "reject" | "retire") => (comment?: string) =>
    api.write("review_knowledge", { key, verdict, comment });
  return (
    <div className="row">
      {state === "proposed" && lead && (
        <>
          <CommentButton verb="Reject" title={`Reject ${key}`} onDecide={decide("reject")} />
          <Button variant="primary" onClick={() => decide("approve")()}>
            Approve
          </Button>
        </>
      )}
      {state === "approved" && tester && (
        <DialogButton dialog={(close) => <EntryForm replaces={entry} onClose={close} />}>
          Replace
        </DialogButton>
      )}
      {state === "approved" && lead && (
        <CommentButton verb="Retire" title={`Retire ${key}`} onDecide={decide("retire")} />
      )}
    </div>
  );
}

/** As plain text: Markdown could hide from the reviewer what an agent would read. */
function EntryCard({ entry }: { entry: Entry }) {
  const { match } = entry;
  return (
    <article className="card stack tight">
      <div className="row spread">
        <div className="row">
          <span className="key">{entry.key}</span>
          <h2>{revealedInProse(entry.title)}</h2>
          <Badge>{words(entry.kind)}</Badge>
        </div>
        <Actions entry={entry} />
      </div>
      <p className="prewrap">{revealedInProse(entry.text)}</p>
      <Facts
        facts={{
          Pattern: match && <code>{revealedInProse(match.pattern)}</code>,
          Class: match && [words(match.class), match.severity].filter(Boolean).join(", "),
          "Suggested fix": revealedInProse(match?.suggestedFix ?? ""),
          Replaces: entry.replaces,
          "If approved": entry.state === "proposed" && kinds[entry.kind],
          Proposed: (
            <>
              <Author author={entry.author} />, <Time at={entry.createdAt} />
            </>
          ),
          Reviewed: entry.reviewedAt && (
            <>
              {entry.reviewer}, <Time at={entry.reviewedAt} />
            </>
          ),
          Comment: entry.comment,
        }}
      />
    </article>
  );
}

function Entries({ state }: { state: Entry["state"] }) {
  const query = usePages("list_knowledge", { state });
  return (
    <Loaded query={query}>
      {(pages) => (
        <div className="stack">
          {pages
            .flatMap(({ entries }) => entries)
            .map((entry) => (
              <EntryCard key={entry.key} entry={entry} />
            ))}
          {pages[0]?.entries.length === 0 && (
            <Empty icon={BookOpen} title={`Nothing is ${state}`}>
              Agents propose rules, conventions, failure patterns and decisions. A lead approves
              them.
            </Empty>
          )}
          <Pager query={query} />
        </div>
      )}
    </Loaded>
  );
}

function Reference() {
  return (
    <Loaded query={useRead("explain_testing", {})}>
      {({ concepts }) => (
        <Table
          label="Testing concepts"
          rows={concepts}
          rowKey={({ name }) => name}
          columns={[
            { header: "Concept", kind: "fit", cell: ({ name }) => <strong>{words(name)}</strong> },
            { header: "Group", kind: "fit", wideOnly: true, cell: ({ group }) => words(group) },
            { header: "Meaning", cell: ({ meaning }) => meaning },
            { header: "Advice", wideOnly: true, cell: ({ advice }) => advice },
          ]}
        />
      )}
    </Loaded>
  );
}

export default function Knowledge() {
  const { to, rest } = usePlace();
  const { tester } = useRoles();
  const [shown = "approved"] = rest;
  const state = states.find((name) => name === shown);
  const waiting = useAllRows(
    "list_knowledge",
    { state: "proposed" },
    (page) => page.entries,
  ).length;
  const tabs = [...states, "reference"].map((name) => ({
    to: to(`knowledge/${name}`),
    label: words(name),
    current: name === shown,
    count: name === "proposed" ? waiting : undefined,
  }));
  const add = tester && (
    <DialogButton variant="primary" icon={Plus} dialog={(close) => <EntryForm onClose={close} />}>
      New entry
    </DialogButton>
  );
  return (
    <Page
      title="Knowledge"
      about="What this project has learnt, and tells its agents."
      actions={add}
    >
      <Tabs label="Knowledge" tabs={tabs} />
      {state ? <Entries state={state} /> : <Reference />}
    </Page>
  );
}
