import { usePages } from "../../api/hooks.ts";
import { timeColumn } from "../../components/columns.tsx";
import { Section } from "../../components/page.tsx";
import { PagedTable } from "../../components/paged-table.tsx";

export function Problems() {
  const query = usePages("list_testrail_problems", {});
  return (
    <Section title="Not carried over" about="The rest of the sync goes on without these.">
      <PagedTable
        label="Not carried over"
        query={query}
        rowsOf={({ problems }) => problems}
        rowKey={({ subject }) => subject}
        columns={[
          { header: "What", kind: "fit", cell: ({ subject }) => subject },
          { header: "Why", cell: ({ message }) => message },
          timeColumn("Last tried", "at", { wideOnly: true }),
        ]}
      />
    </Section>
  );
}
