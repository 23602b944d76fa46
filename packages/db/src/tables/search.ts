import { sql } from "drizzle-orm";
import { bigint, customType, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { bytea, projectPolicy } from "./columns.ts";
import { ownerProject } from "./identity.ts";

/** The parts of a project's index. Each is searched only when it is asked for. */
export const shelves = ["cases", "drafts", "archive"] as const;
export type Shelf = (typeof shelves)[number];

/** Sorted by bytes, so that the terms with a prefix lie together under any database locale. */
const term = customType<{ data: string }>({ dataType: () => 'text collate "C"' });

/** Where one term occurs in one block of consecutive cases or drafts. */
export const postings = pgTable(
  "postings",
  {
    projectId: ownerProject(),
    term: term("term").notNull(),
    shelf: text("shelf", { enum: shelves }).notNull(),
    block: integer("block").notNull(),
    /** A migration stores these uncompressed: packing them took most of the time of an edit. */
    entries: bytea("entries").notNull(),
    /** A migration includes this in the key's index, so that counting a term reads no row. */
    bytes: integer("bytes").generatedAlwaysAs(sql`octet_length(entries)`),
  },
  (table) => [
    // The term leads, or a tenant without statistics may be scanned whole for a few terms.
    primaryKey({ columns: [table.term, table.projectId, table.shelf, table.block] }),
    projectPolicy(),
  ],
);

export const shelfTotals = pgTable(
  "shelf_totals",
  {
    projectId: ownerProject(),
    shelf: text("shelf", { enum: shelves }).notNull(),
    documents: integer("documents").notNull(),
    length: bigint("length", { mode: "number" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.projectId, table.shelf] }), projectPolicy()],
);
