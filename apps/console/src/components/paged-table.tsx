import { Loaded, type Query } from "./loaded.tsx";
import { Pager, type Paging } from "./pager.tsx";
import { Table, type TableProps } from "./table.tsx";

interface PagedTableProps<Page, Row> extends Omit<TableProps<Row>, "rows"> {
  /** From `usePages`. */
  query: Query<Page[]> & Paging;
  rowsOf(page: Page): Row[];
}

export function PagedTable<Page, Row>({ query, rowsOf, ...table }: PagedTableProps<Page, Row>) {
  return (
    <>
      <Loaded query={query}>{(pages) => <Table {...table} rows={pages.flatMap(rowsOf)} />}</Loaded>
      <Pager query={query} />
    </>
  );
}
