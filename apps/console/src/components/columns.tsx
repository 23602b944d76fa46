import { Link } from "wouter";
import type { Column } from "./table.tsx";
import { Time } from "./time.tsx";

type Keyed = { key: string; title: string };

/** A list's first two columns: the key, and the title as a link to the row's own page. */
export function keyAndTitle<Row extends Keyed>(pageOf: (key: string) => string) {
  return [
    {
      header: "Key",
      kind: "fit" as const,
      cell: ({ key }: Row) => <span className="key">{key}</span>,
    },
    {
      header: "Title",
      cell: ({ key, title }: Row) => (
        <Link className="row-link" to={pageOf(key)}>
          {title}
        </Link>
      ),
    },
  ];
}

export function timeColumn<Field extends string>(
  header: string,
  field: Field,
  look?: { wideOnly: boolean },
): Column<Record<Field, string>> {
  return { header, kind: "fit", ...look, cell: (row) => <Time at={row[field]} /> };
}
