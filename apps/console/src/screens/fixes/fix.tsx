import { Fragment } from "react";
import { Link } from "wouter";
import { useApi, useRead } from "../../api/hooks.ts";
import { Author } from "../../components/author.tsx";
import { Code } from "../../components/code.tsx";
import { CommentButton } from "../../components/comment-button.tsx";
import { words } from "../../components/format.ts";
import { Keys } from "../../components/keys.tsx";
import { Loaded } from "../../components/loaded.tsx";
import { Markdown } from "../../components/markdown.tsx";
import { Facts, Page, Section } from "../../components/page.tsx";
import { Time } from "../../components/time.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import { ChangeCounts } from "../diagnosis/comparison.tsx";
import { FixBadge, type Fix } from "./states.tsx";
import "./fixes.css";

const lineTones: Record<string, string> = { "+": "good", "-": "bad" };

function Patch({ path, kind, added, removed, hunks = [] }: Fix["files"][number]) {
  return (
    <div className="patch">
      <header className="row spread">
        <strong>{path}</strong>
        <span className="muted">
          {words(kind)}: +{added} −{removed}
        </span>
      </header>
      {hunks.map(({ oldStart, lines }, hunk) => (
        <Fragment key={hunk}>
          <p data-tone="info">From line {oldStart}</p>
          {lines.map((line, index) => (
            <p key={index} data-tone={lineTones[line.charAt(0)]}>
              {line}
            </p>
          ))}
        </Fragment>
      ))}
    </div>
  );
}

function Review({ fix: { key, state, digest } }: { fix: Fix }) {
  const api = useApi();
  const decide = (verdict: "approve" | "reject") => (comment?: string) =>
    api.write("review_fix", { key, verdict, digest, comment });
  if (state === "rejected" || state === "withdrawn") return null;
  const verb = state === "proposed" ? "Reject" : "Take back approval";
  return (
    <>
      <CommentButton
        verb={verb}
        title={state === "proposed" ? `Reject ${key}` : `Take back the approval of ${key}`}
        onDecide={decide("reject")}
      />
      {state === "proposed" && (
        <CommentButton primary verb="Approve" title={`Approve ${key}`} onDecide={decide("approve")}>
          This code will run on the machine of whoever applies the fix.
        </CommentButton>
      )}
    </>
  );
}

function Retest({ fix, of }: { fix: Fix; of: Fix["verifications"][number] }) {
  const { to } = usePlace();
  const comparison = to(`runs/${of.run}?view=compare&baseline=${fix.baseline}`);
  return (
    <div className="card stack tight">
      <div className="row">
        <FixBadge of={of.outcome} />
        <Author author={of.author} />
        <Time at={of.time} />
        {of.run && (
          <Link to={comparison}>
            Compare {of.run} with {fix.baseline}
          </Link>
        )}
      </div>
      <p className="muted">
        <code>{of.command}</code> ended with {of.exitCode}.
      </p>
      {of.counts && <ChangeCounts counts={of.counts} />}
    </div>
  );
}

function Details({ fix }: { fix: Fix }) {
  return (
    <>
      <Facts
        facts={{
          State: <FixBadge of={fix.state} />,
          Baseline: <Keys page="runs" keys={[fix.baseline]} />,
          Defect: fix.defect && <Keys page="defects" keys={[fix.defect]} />,
          Proposed: (
            <>
              <Author author={fix.author} />, <Time at={fix.createdAt} />
            </>
          ),
          Reviewed: fix.reviewedAt && (
            <>
              {fix.reviewer}, <Time at={fix.reviewedAt} />
            </>
          ),
          Comment: fix.comment,
        }}
      />
      <Markdown>{fix.rationale}</Markdown>
      <Section title="Changes">
        {fix.files.map((file) => (
          <Patch key={file.path} {...file} />
        ))}
      </Section>
      {fix.state === "approved" && (
        <Section
          title="Apply it"
          about="In the checkout's root, with your own test command and the file that it writes."
        >
          <Code label="command">{`proctor apply-fix ${fix.key} --results junit.xml -- npm test`}</Code>
        </Section>
      )}
      {fix.verifications.length > 0 && (
        <Section title="Retests">
          {fix.verifications.toReversed().map((one) => (
            <Retest key={one.id} fix={fix} of={one} />
          ))}
        </Section>
      )}
    </>
  );
}

export function FixPage({ fixKey }: { fixKey: string }) {
  const { to } = usePlace();
  const { lead } = useRoles();
  const query = useRead("get_fix", { key: fixKey });
  const { data } = query;
  return (
    <Page
      title={data ? `${data.key} ${data.title}` : fixKey}
      back={{ to: to("fixes"), label: "Fixes" }}
      actions={data && lead && <Review fix={data} />}
    >
      <Loaded query={query}>{(fix) => <Details fix={fix} />}</Loaded>
    </Page>
  );
}
