CREATE INDEX "run_items_changed" ON "run_items" USING btree ("changed_in","project_id");--> statement-breakpoint
ALTER TABLE "postings"
	ADD COLUMN "bytes" integer GENERATED ALWAYS AS (octet_length(entries)) STORED,
	DROP CONSTRAINT "postings_term_project_id_shelf_block_pk",
	ADD CONSTRAINT "postings_term_project_id_shelf_block_pk" PRIMARY KEY ("term","project_id","shelf","block") INCLUDE ("bytes");
