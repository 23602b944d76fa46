import { Pencil } from "lucide-react";
import { Link, Redirect, useLocation } from "wouter";
import { useApi, useRead } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Author } from "../../components/author.tsx";
import { Button } from "../../components/button.tsx";
import { words } from "../../components/format.ts";
import { Loaded } from "../../components/loaded.tsx";
import { Notice } from "../../components/notice.tsx";
import { Facts, Page } from "../../components/page.tsx";
import { Tabs } from "../../components/tabs.tsx";
import { Time } from "../../components/time.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import { CaseSharedSteps } from "../library/case-shared-steps.tsx";
import { Attachments } from "../runs/attachments.tsx";
import { itemPage } from "../runs/status.tsx";
import { Tickets } from "../runs/tickets.tsx";
import { ArchiveButton } from "./arrange.tsx";
import { CaseContent, Labels } from "./content.tsx";
import { EditCase } from "./editor.tsx";
import { History } from "./history.tsx";
import { Results } from "./results.tsx";
import { suiteTrail } from "./suite-tree.tsx";

type Case = Output<"get_case">;

function Overview({ stored }: { stored: Case }) {
  const { to } = usePlace();
  const { key, lastResult: last, fromDraft } = stored;
  return (
    <div className="with-aside">
      <div className="stack">
        <CaseContent of={stored} />
      </div>
      <div className="stack">
        <Labels of={stored} />
        <Facts
          facts={{
            Version: (
              <>
                {stored.version}, <Time at={stored.writtenAt} />
              </>
            ),
            "Written by": <Author author={stored.author} />,
            "From draft": fromDraft && <Link to={to(`review/${fromDraft}`)}>{fromDraft}</Link>,
            Reviewer: stored.reviewer,
            "Also called": stored.aliases.join(", "),
            "Last result": last && (
              <Link to={to(itemPage(last.run, { ...last, case: key }))}>
                {words(last.status)} in {last.run}
              </Link>
            ),
          }}
        />
        <div>
          <Attachments of={key} />
          <Tickets of={key} />
          <CaseSharedSteps of={stored} />
        </div>
      </div>
    </div>
  );
}

function Actions({ stored: { key, archived } }: { stored: Case }) {
  const api = useApi();
  const { to } = usePlace();
  const { tester, lead } = useRoles();
  const [, navigate] = useLocation();
  const keys = [key];
  if (archived)
    return (
      lead && <Button onClick={() => api.write("unarchive_cases", { keys })}>Bring back</Button>
    );
  return (
    <>
      {lead && <ArchiveButton keys={keys} />}
      {tester && (
        <Button icon={Pencil} shortcut="e" onClick={() => navigate(to(`cases/${key}/edit`))}>
          Edit
        </Button>
      )}
    </>
  );
}

const views = { "": "Steps", history: "History", results: "Results" };

function Shown({ stored, view }: { stored: Case; view: string }) {
  const { to } = usePlace();
  const { key, suite } = stored;
  if (stored.draft) return <Redirect to={to(`review/${key}`)} replace />;
  if (view === "edit") return <EditCase stored={stored} />;
  return (
    <Page
      title={stored.title}
      back={{ to: to(`cases?${new URLSearchParams({ suite })}`), label: suiteTrail(suite) }}
      about={<span className="key">{key}</span>}
      actions={<Actions stored={stored} />}
    >
      {stored.archived && (
        <Notice tone="neutral">
          This case is archived.
          {stored.mergedInto && (
            <>
              {" "}
              It was merged into{" "}
              <Link to={to(`cases/${stored.mergedInto}`)}>{stored.mergedInto}</Link>.
            </>
          )}
        </Notice>
      )}
      <Tabs
        label="Case"
        tabs={Object.entries(views).map(([path, label]) => ({
          to: to(`cases/${key}/${path}`),
          label,
          current: path === view,
        }))}
      />
      {view === "history" && <History stored={stored} />}
      {view === "results" && <Results of={key} />}
      {view === "" && <Overview stored={stored} />}
    </Page>
  );
}

export function CasePage({ reference, view = "" }: { reference: string; view?: string }) {
  const query = useRead("get_case", { key: reference });
  return <Loaded query={query}>{(stored) => <Shown stored={stored} view={view} />}</Loaded>;
}
