import { foreignKey, integer, pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { bytea, projectId, projectPolicy, time } from "./columns.ts";
import { ownerProject } from "./identity.ts";

/** A file on its way to an operation. Only the grant that sent it can use it. */
export const uploads = pgTable(
  "uploads",
  {
    projectId: ownerProject(),
    id: uuid("id").notNull().defaultRandom(),
    grantId: uuid("grant_id").notNull(),
    personId: uuid("person_id").notNull(),
    name: text("name").notNull(),
    size: integer("size").notNull(),
    received: integer("received").notNull().default(0),
    expiresAt: time("expires_at").notNull(),
  },
  (table) => [primaryKey({ columns: [table.projectId, table.id] }), projectPolicy()],
);

export const uploadPieces = pgTable(
  "upload_pieces",
  {
    projectId: projectId(),
    upload: uuid("upload").notNull(),
    /** Where in the file its first byte is. */
    position: integer("position").notNull(),
    /** A migration stores these uncompressed, so that a part can be read by itself. */
    bytes: bytea("bytes").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.upload, table.position] }),
    foreignKey({
      name: "upload_pieces_upload",
      columns: [table.projectId, table.upload],
      foreignColumns: [uploads.projectId, uploads.id],
    }).onDelete("cascade"),
    projectPolicy(),
  ],
);
