import { Download } from "lucide-react";
import { useApi, useRead } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Author } from "../../components/author.tsx";
import { Badge } from "../../components/badge.tsx";
import { Button } from "../../components/button.tsx";
import { timeColumn } from "../../components/columns.tsx";
import { CommentButton } from "../../components/comment-button.tsx";
import { number, words } from "../../components/format.ts";
import { Keys } from "../../components/keys.tsx";
import { Loaded } from "../../components/loaded.tsx";
import { Facts, Page, Section, Stats } from "../../components/page.tsx";
import { Table } from "../../components/table.tsx";
import { Time } from "../../components/time.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import { VerdictNotice } from "./verdict.tsx";

type Report = Output<"get_report">;

const counted = ["total", "passed", "failed", "blocked", "skipped", "untested"] as const;

export function SignOffBadge({ of }: { of?: Report["signOffs"][number] }) {
  if (!of) return null;
  return of.decision === "accept" ? (
    <Badge tone="good">Accepted</Badge>
  ) : (
    <Badge tone="bad">Rejected</Badge>
  );
}

function Downloads({ report: { key, urls } }: { report: Report }) {
  const api = useApi();
  const formats = (["html", "pdf", "json"] as const).filter((format) => urls[format]);
  // A link expires, so each press asks for a new one.
  const download = async (format: keyof typeof urls) =>
    location.assign((await api.call("get_report", { key })).urls[format] ?? "");
  return formats.map((format) => (
    <Button key={format} icon={Download} onClick={() => download(format)}>
      {format.toUpperCase()}
    </Button>
  ));
}

function SignOffs({ report: { key, verdict, signOffs } }: { report: Report }) {
  const api = useApi();
  const { lead } = useRoles();
  const sign = (decision: "accept" | "reject") => (comment?: string) =>
    api.write("sign_report", { key, decision, comment });
  const actions = lead && (
    <>
      <CommentButton verb="Reject" title={`Reject ${key}`} onDecide={sign("reject")} />
      <CommentButton
        primary
        verb="Accept"
        title={`Accept ${key}`}
        needsComment={verdict.decision !== "go"}
        onDecide={sign("accept")}
      >
        Your signature stays on the report, and does not change its verdict.
      </CommentButton>
    </>
  );
  return (
    <Section title="Sign-off" actions={actions}>
      <Table
        label="Signatures"
        rows={signOffs}
        rowKey={(_, index) => index}
        empty={<p className="muted">Nobody has signed this report.</p>}
        columns={[
          { header: "Lead", kind: "fit", cell: ({ person }) => person },
          { header: "Decision", kind: "fit", cell: (signOff) => <SignOffBadge of={signOff} /> },
          { header: "Comment", cell: ({ comment }) => comment },
          timeColumn("Signed", "time"),
        ]}
      />
    </Section>
  );
}

export function ReportPage({ reportKey }: { reportKey: string }) {
  const { to } = usePlace();
  const query = useRead("get_report", { key: reportKey });
  const { data } = query;
  return (
    <Page
      title={data ? `${data.key} ${data.title}` : reportKey}
      back={{ to: to("reports"), label: "Reports" }}
      actions={data && <Downloads report={data} />}
    >
      <Loaded query={query}>
        {(report) => (
          <>
            <VerdictNotice {...report.verdict} />
            <Stats
              stats={Object.fromEntries(
                counted.map((name) => [words(name), number(report.totals[name])]),
              )}
            />
            <Facts
              facts={{
                Subject: (
                  <Keys
                    page={report.subject.startsWith("REL-") ? "releases" : "runs"}
                    keys={[report.subject]}
                  />
                ),
                "Results as of": <Time exact at={report.createdAt} />,
                "Prepared by": <Author author={report.author} />,
              }}
            />
            <SignOffs report={report} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
