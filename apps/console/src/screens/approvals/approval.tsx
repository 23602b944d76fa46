import { Check } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useApi, useRead } from "../../api/hooks.ts";
import { Button } from "../../components/button.tsx";
import { Code } from "../../components/code.tsx";
import { ConfirmButton } from "../../components/dialog.tsx";
import { TextArea } from "../../components/fields.tsx";
import { revealed } from "../../components/hidden-characters.ts";
import { Loaded } from "../../components/loaded.tsx";
import { Notice } from "../../components/notice.tsx";
import { Facts, Page, Section } from "../../components/page.tsx";
import { Time } from "../../components/time.tsx";
import { toast } from "../../components/toast.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import { Changes } from "./changes.tsx";
import { ApprovalState, WHILE_WAITING_MS, type Approval } from "./standing.tsx";

function Decision({ id, state }: Pick<Approval, "id" | "state">) {
  const api = useApi();
  const [comment, setComment] = useState("");

  async function approve() {
    await api.write("decide_approval", { id, verdict: "approve" });
    toast("Approved. Tell the agent to send its call again.");
  }

  const reject = () =>
    api.write("decide_approval", { id, verdict: "reject", comment: comment.trim() || undefined });

  return (
    <>
      <ConfirmButton verb="Reject" title="Reject this call" danger onSubmit={reject}>
        <TextArea label="Why" hint="The agent reads this." value={comment} onChange={setComment} />
      </ConfirmButton>
      {state === "pending" && (
        <Button variant="primary" icon={Check} onClick={approve}>
          Approve once
        </Button>
      )}
    </>
  );
}

function Shown({ approval }: { approval: Approval }) {
  const { to } = usePlace();
  const { lead } = useRoles();
  const { state, grant, session, changes } = approval;
  const isOpen = state === "pending" || state === "approved";
  return (
    <Page
      title={approval.summary}
      back={{ to: to("approvals"), label: "Approvals" }}
      about={<ApprovalState state={state} />}
      actions={lead && isOpen && <Decision {...approval} />}
    >
      {state === "pending" && (
        <Notice tone="warn">
          {approval.reason} Nothing has run yet.{!lead && " Send this page to a lead."}
        </Notice>
      )}
      {state === "superseded" && (
        <Notice>What it would change was edited meanwhile, so the agent had to ask again.</Notice>
      )}
      <Facts
        facts={{
          Agent: session ? <Link to={to(`agents/${session}`)}>{grant.label}</Link> : grant.label,
          For: approval.person,
          Tool: `${approval.tool} (${approval.tier})`,
          Asked: <Time at={approval.requestedAt} />,
          Expires: isOpen && <Time at={approval.expiresAt} />,
          "Decided by": approval.decidedBy,
          Comment: approval.comment,
        }}
      />
      {changes.length > 0 && (
        <Section
          title="What it would change"
          about="It runs only if all of this is still the same."
        >
          <Changes changes={changes} />
        </Section>
      )}
      <Section title="Arguments" about="As the agent sent them, with secrets hidden.">
        <Code label="arguments">{revealed(JSON.stringify(approval.arguments, null, 2))}</Code>
      </Section>
    </Page>
  );
}

export function ApprovalPage({ id }: { id: string }) {
  const query = useRead("get_approval", { id }, { everyMs: WHILE_WAITING_MS });
  return <Loaded query={query}>{(approval) => <Shown approval={approval} />}</Loaded>;
}
