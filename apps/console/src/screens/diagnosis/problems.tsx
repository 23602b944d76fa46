import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { useApi, usePages } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Button } from "../../components/button.tsx";
import { Dialog, DialogButton } from "../../components/dialog.tsx";
import { Empty } from "../../components/empty.tsx";
import { plural } from "../../components/format.ts";
import { Keys } from "../../components/keys.tsx";
import { Loaded } from "../../components/loaded.tsx";
import { Notice } from "../../components/notice.tsx";
import { PagedTable } from "../../components/paged-table.tsx";
import { Pager } from "../../components/pager.tsx";
import { toast } from "../../components/toast.tsx";
import { useRoles } from "../../shell/me.ts";
import { Cause, causeName, SeverityBadge } from "./cause.tsx";

type Problem = Output<"list_problems">["problems"][number];

function Failures({ run, signature }: { run: string; signature: string }) {
  const query = usePages("list_failures", { run, signature });
  return (
    <PagedTable
      label="Failures"
      query={query}
      rowsOf={({ failures }) => failures}
      rowKey={({ key }) => key}
      columns={[
        {
          header: "Case",
          kind: "fit",
          cell: ({ cases }) => <Keys page={`runs/${run}`} keys={cases} />,
        },
        {
          header: "Test",
          cell: ({ title, configuration }) => [title, configuration].filter(Boolean).join(", "),
        },
        {
          header: "Evidence",
          wideOnly: true,
          cell: ({ diagnosis }) => (
            <span className="small muted">{diagnosis?.evidence[0]?.text}</span>
          ),
        },
        {
          header: "Defect",
          kind: "fit",
          cell: ({ defect }) => defect && <Keys page="defects" keys={[defect]} />,
        },
      ]}
    />
  );
}

function ProblemCard({ run, problem }: { run: string; problem: Problem }) {
  const api = useApi();
  const { tester } = useRoles();
  const { signature, count, examples } = problem;
  async function triage() {
    const { key, created, linked } = await api.write("triage_failure", { run, failure: signature });
    toast(`${created ? "Opened" : "Found"} ${key}, and linked ${plural(linked, "failure")}`);
  }
  const more = count > examples.length ? ", …" : "";
  return (
    <article className="card stack tight">
      <div className="row spread">
        <div className="row">
          <h2>{causeName(problem)}</h2>
          <SeverityBadge severity={problem.severity} />
          <Keys page="defects" keys={problem.defects} />
        </div>
        <div className="row">
          <DialogButton
            dialog={(close) => (
              <Dialog wide title={causeName(problem)} onClose={close}>
                <Failures run={run} signature={signature} />
              </Dialog>
            )}
          >
            {plural(count, "failure")}
          </DialogButton>
          {tester && problem.untriaged > 0 && (
            <Button variant="primary" onClick={triage}>
              Triage
            </Button>
          )}
        </div>
      </div>
      <p className="muted clipped">{examples.map(({ title }) => title).join(", ") + more}</p>
      <Cause diagnosis={problem} />
    </article>
  );
}

const CATCH_UP_MS = 500;

/** A run's failures, by cause. */
export function Problems({ run }: { run: string }) {
  const [isPending, setPending] = useState(false);
  const query = usePages("list_problems", { run }, { everyMs: isPending && CATCH_UP_MS });
  const { pending = 0, failures = 0, total = 0 } = query.data?.[0] ?? {};
  if (isPending !== pending > 0) setPending(pending > 0);
  return (
    <Loaded query={query}>
      {(pages) =>
        failures === 0 ? (
          <Empty icon={CircleCheck} title="Nothing has failed">
            Failures are diagnosed as they arrive, and grouped here by cause.
          </Empty>
        ) : (
          <div className="stack">
            {isPending && <Notice>Still diagnosing {plural(pending, "failure")}.</Notice>}
            <p className="muted">
              {plural(failures, "failure")}, with {plural(total, "cause")}.
            </p>
            {pages
              .flatMap(({ problems }) => problems)
              .map((problem) => (
                <ProblemCard key={problem.signature} run={run} problem={problem} />
              ))}
            <Pager query={query} />
          </div>
        )
      }
    </Loaded>
  );
}
