import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { usePages } from "../../api/hooks.ts";
import { Code } from "../../components/code.tsx";
import { Empty } from "../../components/empty.tsx";
import { Checkbox } from "../../components/fields.tsx";
import { toggled } from "../../components/lists.ts";
import { PagedTable } from "../../components/paged-table.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import { DraftUnmatched } from "../automation/draft-unmatched.tsx";
import { Marks, Status } from "./status.tsx";

export const testViews = {
  failed: { status: "failed" },
  flaky: { flaky: true },
  unmatched: { unmatched: true },
  all: {},
} as const;

export function CiTests({ run, view }: { run: string; view: keyof typeof testViews }) {
  const query = usePages("list_ci_tests", { run, ...testViews[view] });
  const { to } = usePlace();
  const { tester } = useRoles();
  const [ticked, setTicked] = useState<string[]>([]);
  const tests = query.data?.flatMap((page) => page.tests) ?? [];
  const isUnmatched = view === "unmatched";
  const tick = ({ id, name }: (typeof tests)[number]) => (
    <Checkbox
      label={`Select ${name}`}
      hideLabel
      value={ticked.includes(id)}
      onChange={(isIn) => setTicked(toggled(ticked, [id], isIn))}
    />
  );
  const caseLinks = ({ cases }: (typeof tests)[number]) =>
    cases.map((key) => (
      <div key={key}>
        <Link to={to(`cases/${key}`)}>{key}</Link>
      </div>
    ));
  return (
    <>
      {isUnmatched && tests.length > 0 && <DraftUnmatched run={run} tests={ticked} />}
      <PagedTable
        label="Automated tests"
        query={query}
        rowsOf={(page) => page.tests}
        rowKey={({ id }) => id}
        empty={
          <Empty icon={CircleCheck} title={view === "all" ? "No tests" : `No ${view} tests`} />
        }
        columns={[
          ...(isUnmatched && tester
            ? [{ header: "Select", kind: "actions" as const, cell: tick }]
            : []),
          {
            header: "Test",
            cell: ({ name, suite, message, stack, output }) => (
              <div className="stack tight">
                <span className="prewrap">
                  <strong>{name}</strong> <span className="muted">{suite}</span>
                </span>
                {message && <span className="prewrap bad">{message}</span>}
                {(stack ?? output) && (
                  <details>
                    <summary>Stack and output</summary>
                    <Code label="stack and output">
                      {[stack, output].filter(Boolean).join("\n\n")}
                    </Code>
                  </details>
                )}
              </div>
            ),
          },
          ...(isUnmatched ? [] : [{ header: "Cases", kind: "fit" as const, cell: caseLinks }]),
          {
            header: "Status",
            kind: "fit",
            cell: (test) => (
              <>
                <Status of={{ status: test.status, outcome: test.status }} /> <Marks of={test} />
              </>
            ),
          },
        ]}
      />
    </>
  );
}
