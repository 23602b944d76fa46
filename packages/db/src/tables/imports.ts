import { index, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { caseKey } from "./cases.ts";
import { projectId, projectPolicy } from "./columns.ts";

/** What an import last wrote to a case, so that the next one can find it and see later edits. */
export const caseImports = pgTable(
  "case_imports",
  {
    projectId: projectId(),
    caseNumber: integer("case_number").notNull(),
    /** The record's own id, among the case's aliases. */
    id: text("id"),
    file: text("file").notNull(),
    /** A digest of what identifies the record where no id does. */
    identity: text("identity").notNull(),
    /** A digest of the suite and content as imported. */
    state: text("state").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.caseNumber] }),
    // For a small import, whose records may have moved or lost their ids.
    index("case_imports_identity").on(table.projectId, table.identity),
    index("case_imports_state").on(table.projectId, table.state),
    caseKey("case_imports_case", table),
    projectPolicy(),
  ],
);
