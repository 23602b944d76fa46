import { Download, ShieldCheck } from "lucide-react";
import { useState } from "react";
import { useOrgApi, useOrgRead } from "../../api/hooks.ts";
import type { Input, Output } from "../../api/types.ts";
import { Button } from "../../components/button.tsx";
import { Code } from "../../components/code.tsx";
import { Dialog, DialogButton, FormDialog } from "../../components/dialog.tsx";
import { Select } from "../../components/fields.tsx";
import { plural } from "../../components/format.ts";
import { Notice } from "../../components/notice.tsx";
import { Section } from "../../components/page.tsx";
import { useEventFilter } from "./filters.tsx";

function Verdict({ verdict }: { verdict: Output<"verify_audit"> }) {
  const { ok, events, problems, unlistedProblems, removedByRetention, checkpoint } = verdict;
  if (!ok) {
    return (
      <Notice tone="bad">
        The log is not as it was sealed.
        <ul>
          {problems.map(({ message, event }, index) => (
            <li key={index}>
              {message} {event && <span className="key">{event}</span>}
            </li>
          ))}
          {unlistedProblems > 0 && <li>And {plural(unlistedProblems, "more problem")}.</li>}
        </ul>
      </Notice>
    );
  }
  return (
    <>
      <Notice tone="good">
        The chain is whole: {plural(events, "event")} checked.
        {removedByRetention > 0 &&
          ` Retention has removed ${plural(removedByRetention, "older one")}.`}
      </Notice>
      {!verdict.endWitnessed && (
        <Notice tone="warn">
          No copy of the chain's end was found outside the database, so a cut-off end would not
          show.
        </Notice>
      )}
      {checkpoint && (
        <Section
          title="Checkpoint"
          about="Keep it elsewhere. Given to verify_audit later, it proves that nothing up to here was cut."
        >
          <Code label="checkpoint">{JSON.stringify({ checkpoint })}</Code>
        </Section>
      )}
    </>
  );
}

export function VerifyButton() {
  const api = useOrgApi();
  const [verdict, setVerdict] = useState<Output<"verify_audit">>();

  async function verify(cursor?: string): Promise<void> {
    const answer = await api.call("verify_audit", { cursor });
    return answer.cursor ? verify(answer.cursor) : setVerdict(answer);
  }

  return (
    <>
      <Button icon={ShieldCheck} onClick={() => verify()}>
        Verify
      </Button>
      {verdict && (
        <Dialog title="Verification" wide onClose={() => setVerdict(undefined)}>
          <Verdict verdict={verdict} />
        </Dialog>
      )}
    </>
  );
}

function ExportDialog({ onClose }: { onClose(): void }) {
  const api = useOrgApi();
  // The screen hides page views only to be readable. An export that lacked them could not be verified.
  const [{ pageViews: _pageViews, ...filter }] = useEventFilter();
  const [format, setFormat] = useState<NonNullable<Input<"export_audit">["format"]>>("jsonl");
  const { data } = useOrgRead("get_audit_status", {});
  const isFiltered = Object.keys(filter).length > 0;

  async function download() {
    const { url } = await api.call("export_audit", { ...filter, format });
    location.assign(new URL(url).pathname);
  }

  return (
    <FormDialog
      title="Export the audit log"
      submit="Download"
      onSubmit={download}
      onClose={onClose}
    >
      <Select<typeof format>
        label="Format"
        hint={
          isFiltered ? "Only the calls that match your filters." : "The whole log, oldest first."
        }
        value={format}
        onChange={setFormat}
        options={[
          ["jsonl", "JSON Lines"],
          ["csv", "CSV"],
          ["ocsf", "OCSF"],
        ]}
      />
      {format === "jsonl" && !isFiltered && data ? (
        <>
          <p>Anyone can check the file, with no access to this server:</p>
          <Code label="command">{`proctor check-audit FILE \\\n  --public-key ${data.publicKey}`}</Code>
        </>
      ) : (
        <p className="muted">Only JSON Lines with no filter can be verified offline.</p>
      )}
    </FormDialog>
  );
}

export function ExportButton() {
  return (
    <DialogButton icon={Download} dialog={(close) => <ExportDialog onClose={close} />}>
      Export
    </DialogButton>
  );
}
