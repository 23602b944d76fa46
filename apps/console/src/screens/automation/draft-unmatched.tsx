import { useState } from "react";
import { Link } from "wouter";
import { useApi } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { DialogButton, FormDialog } from "../../components/dialog.tsx";
import { number, plural } from "../../components/format.ts";
import { ifAny } from "../../components/lists.ts";
import { Notice } from "../../components/notice.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import { SuiteField } from "../cases/case-fields.tsx";

type Drafted = Output<"draft_unmatched_tests">;

function Outcome({ drafted: { drafts, left } }: { drafted: Drafted }) {
  const { to } = usePlace();
  const [first] = drafts;
  if (!first) return "These tests have been drafted already.";
  return (
    <>
      <Link to={to(`review/${first.key}`)}>Review {plural(drafts.length, "new draft")}</Link>.
      {left > 0 && ` Tests still without one: ${number(left)}.`}
    </>
  );
}

/** Drafts cases for the unmatched tests of a run, or for those whose ids are given. */
export function DraftUnmatched({ run, tests }: { run: string; tests: string[] }) {
  const api = useApi();
  const { tester } = useRoles();
  const [suite, setSuite] = useState("");
  const [drafted, setDrafted] = useState<Drafted>();
  const chosen = ifAny(tests);

  async function draft() {
    const input = { run, suite, newSuite: true, tests: chosen };
    setDrafted(await api.write("draft_unmatched_tests", input));
  }

  const dialog = (close: () => void) => (
    <FormDialog title="Draft cases from tests" submit="Draft" onSubmit={draft} onClose={close}>
      <p>Each test becomes a draft with its name as the title, up to 100 at a time.</p>
      <SuiteField label="Suite, new or existing" value={suite} onChange={setSuite} required />
    </FormDialog>
  );
  return (
    <Notice tone={drafted ? "good" : "info"}>
      <div className="row spread">
        <span role="status">
          {drafted ? (
            <Outcome drafted={drafted} />
          ) : (
            "These tests name no case. Once its draft is promoted, a test matches in later uploads."
          )}
        </span>
        {tester && (
          <DialogButton dialog={dialog}>
            {chosen ? `Draft ${plural(chosen.length, "case")}` : "Draft cases"}
          </DialogButton>
        )}
      </div>
    </Notice>
  );
}
