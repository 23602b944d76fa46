import type { MouseEvent, ReactNode } from "react";

export interface Column<Row> {
  header: string;
  cell(row: Row): ReactNode;
  /** `fit` hugs its content, `number` also aligns right, `actions` also hides its header. */
  kind?: "fit" | "number" | "actions";
  /** Left out at phone width. */
  wideOnly?: boolean;
}

export interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  rowKey(row: Row, index: number): string | number;
  columns: Column<NoInfer<Row>>[];
  /** Shown in place of a table with no rows. */
  empty?: ReactNode;
}

/** A click anywhere on a row presses its `row-link`, which is what the keyboard reaches. */
function followRow({ target, currentTarget }: MouseEvent<HTMLElement>) {
  const isControl =
    target instanceof Element && target.closest("a, button, label, input, select, dialog");
  if (isControl || getSelection()?.isCollapsed === false) return;
  currentTarget.querySelector<HTMLElement>(".row-link")?.click();
}

export function Table<Row>({ label, rows, rowKey, columns, empty }: TableProps<Row>) {
  if (rows.length === 0 && empty) return empty;
  const classOf = ({ kind, wideOnly }: Column<Row>) =>
    [kind, wideOnly && "wide-only"].filter(Boolean).join(" ");
  return (
    <div className="table" role="group" aria-label={label} tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.header} scope="col" className={classOf(column)}>
                <span className={column.kind === "actions" ? "unseen" : ""}>{column.header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey(row, index)} onClick={followRow}>
              {columns.map((column) => (
                <td key={column.header} className={classOf(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
